import type { Place } from '../../schema/text.ts';
import type { Json } from '../json.ts';
import type { RunFile } from '../run.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { StepName } from './name.ts';

export interface Body {
  /** A stored file, or the transcript. */
  readonly place: Place;
  /** Absent if the body is binary or too large to hold. */
  readonly text: string | undefined;
  /** Of the stored file; absent for a quote. */
  readonly sha256: string | undefined;
  /** Parsed on first use. Of an elided quote, the members that it shows. */
  readonly json: Json | undefined;
  /** A quote that leaves something out. */
  readonly elided: boolean;
}

/** One side's account of a step. */
export interface Exchange {
  /** The HTTP status; 0 if curl got no answer. */
  readonly status: number | undefined;
  readonly exit: number | undefined;
  readonly durationMs: number | undefined;
  /** The final response's headers, with names in lower case. */
  readonly headers: readonly { readonly name: string; readonly value: string; readonly place: Place }[];
  readonly body: Body | undefined;
  readonly place: Place;
}

export interface Step extends StepName {
  /** Such as "05b-create-replay". */
  readonly label: string;
  /** The request or command, as shown after `$`. */
  readonly command: string | undefined;
  /** Epoch milliseconds, if any evidence dates the step. */
  readonly at: number | undefined;
  /** What the step's files hold, and what the transcript says. At least one is present. */
  readonly stored: Exchange | undefined;
  readonly quoted: Exchange | undefined;
  readonly files: readonly RunFile[];
}

/** Every step that the transcript quotes or a file records, in the order of their numbers. */
export function readSteps(_transcript: Transcript | undefined, _files: readonly RunFile[]): Step[] {
  return [];
}
