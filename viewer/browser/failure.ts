import { type ErrorData, messageOf, ProbesealError } from '../../schema/errors.ts';

/** Why something could not be done, as plain data that can leave a worker. */
export type Failure = Pick<ErrorData, 'message' | 'hint'>;

export const USE_THE_COMMAND = 'Run "probeseal audit" on the bundle instead.';

export const failureOf = (error: unknown): Failure => ({
  message: messageOf(error),
  hint: error instanceof ProbesealError ? error.hint : USE_THE_COMMAND,
});
