import { type ErrorCode, type ErrorData, messageOf, ProbesealError } from '../schema/errors.ts';
import { explainError } from '../store/system/errors.ts';
import { EXIT } from './exit.ts';
import { printJson, printNotes } from './output.ts';
import { line, paint } from './render/text.ts';

/** These errors are findings about the evidence, and exit 1. Any other error means that the command could not run. */
const ANSWERS: readonly ErrorCode[] = ['secret', 'damaged', 'untrusted', 'audit-failed'];

export const exitForError = ({ code }: ErrorData): number => (ANSWERS.includes(code) ? EXIT.found : EXIT.couldNotRun);

export function printError({ message, details, hint }: ErrorData): void {
  printNotes([
    line`${paint('red', 'error')}: ${message}`,
    ...details.map((detail) => line`  ${detail}`),
    line`hint: ${hint}`,
  ]);
}

/** Says what went wrong, with no stack trace unless PROBESEAL_DEBUG is set, and returns the exit status. */
export function reportFailure(thrown: unknown, json: boolean): number {
  if (process.env.PROBESEAL_DEBUG) console.error(thrown);
  const explained = explainError(thrown);
  const error =
    explained instanceof ProbesealError
      ? explained
      : new ProbesealError('io', `unexpected failure: ${messageOf(thrown)}`, {
          hint: 'This is a bug in probeseal. Run the command again with PROBESEAL_DEBUG=1, and report what it prints.',
        });
  if (json) printJson({ error });
  else printError(error);
  return exitForError(error);
}
