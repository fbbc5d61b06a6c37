import { escapeHiddenInJson } from '../evidence/hidden.ts';
import { type Cell, encodeCsv } from '../operations/common/csv.ts';
import type { Chunks } from '../schema/bytes.ts';
import type { JsonOption } from './command.ts';
import { join, type Piece, warning } from './render/text.ts';
import { stderr, stdout } from './streams.ts';

function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && TERM !== 'dumb';
}

function write(stream: NodeJS.WriteStream, lines: readonly Piece[]): void {
  const form = wantsColour(stream) ? 'coloured' : 'plain';
  if (lines.length > 0) stream.write(lines.map((piece) => `${join([piece])[form]}\n`).join(''));
}

/** A command's result, on stdout. Each piece is one line. */
export const printLines = (lines: readonly Piece[]): void => write(stdout, lines);

/** Anything that is not the result, on stderr. */
export const printNotes = (lines: readonly Piece[]): void => write(stderr, lines);

export function printJson(document: unknown): void {
  stdout.write(`${escapeHiddenInJson(JSON.stringify(document, null, 2))}\n`);
}

export function printCsv(rows: readonly (readonly Cell[])[]): void {
  stdout.write(encodeCsv(rows));
}

/** Prints a result in the form that was asked for. */
export function print<T>({ json }: JsonOption, result: T, render: (result: T) => readonly Piece[]): void {
  if (json) printJson(result);
  else printLines(render(result));
}

/** Writes bytes to stdout as they are, no faster than it takes them. */
export async function printBytes(chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    const failure = await new Promise((resolve) => stdout.write(chunk, resolve));
    if (failure) return;
  }
}

export const warn = (message: string): void => printNotes([warning(message)]);
