import type { Progress } from '../progress.ts';

/** Each is told of every pass over a huge file, which any command may meet. The unit is bytes. */
export const hugeReadWatchers: Progress[] = [];
