import type { EntryFile } from './entry.ts';
import type { Transcript } from './transcript/transcript.ts';

export interface Timeline {
  /** Epoch milliseconds of the first sandbox up, else of the start of the stated date. Runs are ordered by it. */
  readonly start: number | undefined;
  /** Of the last sandbox down. */
  readonly end: number | undefined;
}

export function readTimeline(_transcript: Transcript | undefined, _entry: EntryFile | undefined): Timeline {
  return { start: undefined, end: undefined };
}
