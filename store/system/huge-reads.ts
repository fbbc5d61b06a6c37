import { channel } from 'node:diagnostics_channel';

/** Told of each pass over a huge file, which any command may meet: `{ done, total }`, in bytes. */
export const hugeReads = channel('probeseal:huge-read');
