/** Why a command could not do its work. A failed check is no error: it is a finding in a report. */
export type ErrorCode =
  | 'usage'
  | 'not-found'
  | 'ambiguous'
  | 'exists'
  | 'invalid'
  | 'unsupported-version'
  | 'limit'
  | 'io'
  | 'busy'
  | 'changed'
  | 'missing-program'
  | 'network'
  | 'conflict'
  | 'secret'
  | 'damaged'
  | 'untrusted'
  | 'audit-failed';

interface ErrorContext {
  /** The remedy. */
  readonly hint: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  /** One line for each of several faults behind one refusal. */
  readonly details?: readonly string[];
  readonly cause?: unknown;
}

/** An error as plain data. */
export interface ErrorData extends Omit<ErrorContext, 'cause'> {
  readonly code: ErrorCode;
  readonly message: string;
  readonly details: readonly string[];
}

/** The one error that probeseal throws on purpose. Its message names the file and the cause. */
export class ProbesealError extends Error {
  override readonly name = 'ProbesealError';
  readonly code: ErrorCode;
  readonly hint: string;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly details: readonly string[];

  constructor(code: ErrorCode, message: string, context: ErrorContext) {
    super(message, { cause: context.cause });
    this.code = code;
    this.hint = context.hint;
    this.file = context.file;
    this.line = context.line;
    this.details = context.details ?? [];
  }

  /** As `--json` prints it. */
  toJSON(): ErrorData {
    const { code, message, hint, file, line, details } = this;
    return { code, message, hint, file, line, details };
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function unsupportedVersion(what: string, found: unknown, known: number): ProbesealError {
  const message = `${what} has format version ${String(found)}, and this probeseal reads up to version ${known}`;
  return new ProbesealError('unsupported-version', message, { hint: 'Upgrade probeseal.' });
}

export const changedWhileRead = (path: string): ProbesealError =>
  new ProbesealError('changed', `${path} changed while it was being read`, {
    file: path,
    hint: 'Wait until whatever writes it has finished, and run the command again.',
  });

export const usageError = (message: string, hint: string): ProbesealError =>
  new ProbesealError('usage', message, { hint });
