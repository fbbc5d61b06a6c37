import type { Progress } from '../parallel/progress.ts';

/** Each is told of every pass over a huge file, which any command may meet. The unit is bytes. */
export const hugeReadWatchers: Progress[] = [];
