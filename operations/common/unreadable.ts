import type { ErrorData } from '../../schema/errors.ts';

/** A stored run that could not be read. Work on many runs reports it, and goes on. */
export interface Unreadable {
  readonly run: string;
  readonly error: ErrorData;
}
