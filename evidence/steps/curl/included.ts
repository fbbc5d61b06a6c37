// Heads as `-D` and `-i` write them, read more loosely than the core reads them.

import { type PlacedText, withoutColour } from '../../../schema/body.ts';
import { toUtf8 } from '../../../schema/bytes.ts';
import type { Exchange } from '../../../schema/exchange.ts';
import { type Head, HeadReader, isStatusLine, linesOf } from '../../../verifiers/core/steps/heads.ts';
import type { Range } from '../derived-text.ts';

/** The statuses on which `--retry` tries again. */
const TRANSIENT = [408, 429, 500, 502, 503, 504, 522, 524];
const NEXT_HEAD = /HTTP\/\d(?:\.\d)? \d{3}(?: .{0,80})?\n[\w-]{1,200}:/g;
const MOST_ATTEMPTS = 100;

export const startsWithHead = (text: string): boolean => isStatusLine(text.slice(0, 200).trimStart());

/** Where the answer starts: at once, or after the request, in a file that keeps both as they went over the wire. */
export function startOfAnswer(text: string): number | undefined {
  if (startsWithHead(text)) return 0;
  const at = /^[A-Z]{3,7} (?:\/|https?:)\S{0,2000}(?: HTTP\/[\d.]+)?\n/.test(text)
    ? text.search(/^HTTP\/[\d.]+ \d{3}/m)
    : -1;
  return at < 0 ? undefined : at;
}

/** A paste may have made its spaces no-break ones. */
export const cleanLine = (line: string): string => withoutColour(line).replaceAll('\xa0', ' ');

export const headerOf = (head: Pick<Exchange, 'headers'> | undefined, wanted: string): string | undefined =>
  head?.headers.find(({ name }) => name === wanted)?.value;

/** The length in bytes of the body that curl printed, if its head tells. */
export function statedLength(head: Pick<Exchange, 'headers'> | undefined): number | undefined {
  const length = headerOf(head, 'content-encoding') ? undefined : headerOf(head, 'content-length');
  return length && /^\d+$/.test(length) ? Number(length) : undefined;
}

/** The heads from `from` on, and where they end. Where no body can follow, a stray line does not end the reading. */
export function readHeads(file: PlacedText, bodyFollows: boolean, from = 0): { heads: Head[]; end: number } {
  const reader = new HeadReader(file);
  for (const [line, start, end] of linesOf(file.text, from))
    if (!reader.take(cleanLine(line), start, end) && bodyFollows) return { heads: reader.finish(), end: start };
  return { heads: reader.finish(), end: file.text.length };
}

/** Where the head of a further attempt starts. It is glued to the body of the one that failed. */
function nextAttempt(text: string, head: Head | undefined, start: number): number | undefined {
  if (!TRANSIENT.includes(head?.status ?? 0)) return undefined;
  NEXT_HEAD.lastIndex = start;
  const found = NEXT_HEAD.exec(text)?.index;
  const length = statedLength(head);
  const isWithinBody =
    length !== undefined && text.length - start <= length && toUtf8(text.slice(start)).length <= length;
  return isWithinBody ? undefined : found;
}

/** curl prints the trailers that a head announced straight after the body. */
function endOfBody(text: string, head: Head | undefined, start: number, end: number): number {
  const names =
    headerOf(head, 'trailer')
      ?.toLowerCase()
      .split(/\s*,\s*/, 20) ?? [];
  const from = Math.max(start, end - 2048);
  const tail = text.slice(from, end).toLowerCase();
  return Math.min(
    end,
    ...names.map((name) => tail.lastIndexOf(`${name}: `)).flatMap((at) => (at < 0 ? [] : from + at)),
  );
}

/** Reads `-i` output, up to `end`: every head, and the body of the last. */
export function readIncluded(file: PlacedText, end: number, first = 0): { heads: Head[]; body: Range } {
  const all: Head[] = [];
  for (let from = first; ; ) {
    const { heads, end: start } = readHeads(file, true, from);
    all.push(...heads);
    const next = all.length < MOST_ATTEMPTS ? nextAttempt(file.text, heads.at(-1), start) : undefined;
    if (next === undefined) return { heads: all, body: [start, endOfBody(file.text, heads.at(-1), start, end)] };
    from = next;
  }
}
