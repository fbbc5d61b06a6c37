// Response heads, as curl's `-D` writes them. A head is a status line, then `name: value` lines, then a blank line.
// A line that starts with a space or a tab continues a value. Fields after the blank line are trailers, and are not read.

import { type PlacedText, spanOf } from '../../../schema/body.ts';
import type { Header } from '../../../schema/exchange.ts';
import type { Place } from '../../../schema/text.ts';

export interface Head {
  /** 0 for a proxy's yes to CONNECT, which comes before an answer and is not one. */
  readonly status: number;
  readonly headers: readonly Header[];
  readonly place: Place;
  /** It is an error that comes first or after a redirect, where curl may have asked a proxy for a tunnel. */
  readonly maybeProxy: boolean;
}

const STATUS_LINE = /^HTTP\/\d(?:\.\d)? +(\d{3})(?!\S)(.*)/i;
const FIELD = /^([\w!#$%&'*+.^`|~-]{1,200}):(.*)/s;
const MOST_HEADERS = 1000;
const MOST_HEADS = 100;

export const isStatusLine = (line: string): boolean => STATUS_LINE.test(line);

export const opensTunnel = (reason: string): boolean => /^\s*connection established/i.test(reason);

export function* linesOf(text: string, from = 0): Generator<[line: string, start: number, end: number]> {
  for (let start = from; start < text.length; ) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    yield [text.slice(start, end), start, end];
    start = end + 1;
  }
}

interface Field {
  readonly name: string;
  value: string;
  readonly start: number;
  end: number;
}

/** Gathers heads line by line. Of very many it keeps the last ones. */
export class HeadReader {
  readonly #file: PlacedText;
  readonly #heads: { status: number; start: number; fields: Field[] }[] = [];
  #open = false;

  constructor(file: PlacedText) {
    this.#file = file;
  }

  /** Returns false for a line that is no part of a head. `start` and `end` say where it stands in the file's text. */
  take(line: string, start: number, end: number, answersConnect = false): boolean {
    const [, code, reason = ''] = STATUS_LINE.exec(line) ?? [];
    if (code) {
      const isTunnel = code.startsWith('2') && (answersConnect || opensTunnel(reason));
      if (this.#heads.push({ status: isTunnel ? 0 : Number(code), start, fields: [] }) > MOST_HEADS)
        this.#heads.shift();
    }
    if (code || line.trim() === '') {
      this.#open = code !== undefined;
      return true;
    }
    const fields = this.#heads.at(-1)?.fields;
    if (!this.#open || !fields) return false;
    const [, name, value = ''] = FIELD.exec(line) ?? [];
    const folded = /^[ \t]/.test(line) ? fields.at(-1) : undefined;
    if (folded) [folded.value, folded.end] = [`${folded.value} ${line.trim()}`, end];
    else if (name && fields.length < MOST_HEADERS)
      fields.push({ name: name.toLowerCase(), value: value.trim(), start, end });
    return Boolean(folded ?? name);
  }

  /** The last head, whatever it is, and the answers before it: not tunnels, nor interim heads such as `100 Continue`. */
  finish(): Head[] {
    const toHeader = ({ name, value, start, end }: Field) => ({ name, value, place: spanOf(this.#file, start, end) });
    return this.#heads.flatMap(({ status, start, fields }, index, all) => {
      if (status < 200 && index < all.length - 1) return [];
      const maybeProxy = status >= 400 && Math.floor((all[index - 1]?.status ?? 300) / 100) === 3;
      return { status, headers: status === 0 ? [] : fields.map(toHeader), place: this.#file.place(start), maybeProxy };
    });
  }
}

/** The heads of a file that holds nothing else. */
export function readHeaderBlock(file: PlacedText): Head[] | undefined {
  const reader = new HeadReader(file);
  for (const [line, start, end] of linesOf(file.text)) {
    if (!reader.take(line, start, end) && !(isStatusLine(file.text.slice(0, 200)) && FIELD.test(line)))
      return undefined;
  }
  return reader.finish();
}
