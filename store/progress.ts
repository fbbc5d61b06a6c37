/** Told how much of some long work is done. */
export type Progress = (done: number, total: number) => void;

export interface ProgressOption {
  readonly onProgress?: Progress | undefined;
}
