import { channel } from 'node:diagnostics_channel';

/** Told how much of some long work is done. */
export type Progress = (done: number, total: number) => void;

export interface ProgressOption {
  readonly onProgress?: Progress | undefined;
}

/** Told of each pass over a huge file, which any command may meet: `{ done, total }`, in bytes. */
export const hugeReads = channel('probeseal:huge-read');
