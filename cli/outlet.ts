import { fstatSync, statSync, writeSync } from 'node:fs';
import { showHidden } from '../evidence/hidden.ts';
import { EXIT } from './exit.ts';

function mayBeTerminal(descriptor: number): boolean {
  const stats = fstatSync(descriptor);
  return stats.isCharacterDevice() && stats.rdev !== statSync('/dev/null', { throwIfNoEntry: false })?.rdev;
}

/** Stdout or stderr. Node's stream for a pipe loads its whole network layer, so it is opened only when a plain write fails. */
export class Outlet {
  readonly #descriptor: 1 | 2;
  readonly #onError: (error: NodeJS.ErrnoException) => void;
  #stream: NodeJS.WriteStream | undefined;
  #isTerminal: boolean | undefined;

  constructor(descriptor: 1 | 2, onError: (error: NodeJS.ErrnoException) => void) {
    this.#descriptor = descriptor;
    this.#onError = onError;
  }

  /** Once it is open, everything goes through it, so that nothing overtakes what it has queued. */
  get stream(): NodeJS.WriteStream {
    this.#stream ??= (this.#descriptor === 1 ? process.stdout : process.stderr).on('error', this.#onError);
    return this.#stream;
  }

  get isTerminal(): boolean {
    this.#isTerminal ??= mayBeTerminal(this.#descriptor) && this.stream.isTTY === true;
    return this.#isTerminal;
  }

  /** Whether all that was written has left this process, with no error still to report. */
  get isSettled(): boolean {
    return !this.#stream || (this.#stream.writableLength === 0 && !this.#stream.errored);
  }

  write(text: string): void {
    let rest = Buffer.from(text);
    try {
      if (!this.#stream && !this.isTerminal) rest = rest.subarray(writeSync(this.#descriptor, rest));
    } catch {
      // The stream tries again: it waits for a full pipe, and reports anything else.
    }
    if (rest.length > 0) this.stream.write(rest);
  }
}

export const stderr = new Outlet(2, () => {});

/** A reader that stops early, as `head` does, is no error: the command finishes its work and keeps its exit status. */
export const stdout = new Outlet(1, ({ code, message }) => {
  if (code === 'EPIPE' || code === 'ERR_STREAM_DESTROYED') return;
  stderr.write(
    `error: cannot write the output: ${showHidden(message)}\nhint: Make room for it, or send it elsewhere.\n`,
  );
  process.exit(EXIT.couldNotRun);
});
