import type { Chunks } from '../schema/bytes.ts';
import { escapeHiddenInJson } from '../schema/hidden.ts';
import type { JsonOption } from './command.ts';
import { EXIT } from './exit.ts';
import { join, type Piece } from './render/text.ts';

function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
}

function write(stream: NodeJS.WriteStream, lines: readonly Piece[]): void {
  const form = wantsColour(stream) ? 'coloured' : 'plain';
  if (lines.length > 0) stream.write(lines.map((piece) => `${join([piece])[form]}\n`).join(''));
}

/** A command's result, on stdout. Each piece is one line. */
export const printLines = (lines: readonly Piece[]): void => write(process.stdout, lines);

/** Anything that is not the result, on stderr. */
export const printNotes = (lines: readonly Piece[]): void => write(process.stderr, lines);

export function printJson(document: unknown): void {
  process.stdout.write(`${escapeHiddenInJson(JSON.stringify(document, null, 2))}\n`);
}

/** Prints a result in the form that was asked for. */
export function print<T>({ json }: JsonOption, result: T, render: (result: T) => readonly Piece[]): void {
  if (json) printJson(result);
  else printLines(render(result));
}

/** Writes bytes to stdout as they are, no faster than it takes them. */
export async function printBytes(chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    const failure = await new Promise((resolve) => process.stdout.write(chunk, resolve));
    if (failure) return;
  }
}

/** A reader that stops early, as `head` does, is no error: the command finishes its work and keeps its exit status. */
export function ignoreClosedPipes(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE' || code === 'ERR_STREAM_DESTROYED') return;
    printNotes([`error: cannot write the output: ${message}`, 'hint: Make room for it, or send it elsewhere.']);
    process.exit(EXIT.couldNotRun);
  });
}
