import type { Place } from '../../schema/text.ts';

/** Stored text that decided a test, with what stands around it. */
export interface Citation extends Place {
  readonly before: string;
  readonly text: string;
  readonly after: string;
}

export interface Outcome {
  readonly result: 'true' | 'false' | 'unchecked';
  /** What is stored, or why nothing could be decided. */
  readonly found: string;
  readonly cited?: Citation | undefined;
}

export const unchecked = (found: string): Outcome => ({ result: 'unchecked', found });

export const decided = (holds: boolean, found: string, cited?: Citation): Outcome => ({
  result: holds ? 'true' : 'false',
  found,
  cited,
});

/** Looks for each of `results` in turn, and returns the first outcome that has it. */
export const firstOf = <Each extends Outcome>(
  outcomes: readonly Each[],
  ...results: Outcome['result'][]
): Each | undefined => results.map((result) => outcomes.find((outcome) => outcome.result === result)).find(Boolean);

/** Enough that a secret at its edge can still be recognised and masked, before it is cut to be shown. */
const CONTEXT = 1024;

export const cite = (place: Place, text: string, start: number, end: number): Citation => ({
  file: place.file,
  line: place.line,
  offset: place.offset,
  before: text.slice(Math.max(0, start - CONTEXT), start),
  text: text.slice(start, Math.min(end, start + 4 * CONTEXT)),
  after: text.slice(end, end + CONTEXT),
});
