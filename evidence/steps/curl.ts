// What curl writes: response heads (-D, -i), a trace (-v), and JSON from -w.

import { withoutColour } from '../../schema/body.ts';
import { isJsonArray, isJsonObject, type Json, JsonNumber } from '../../schema/exact-json.ts';
import type { Header, Measures } from '../../schema/exchange.ts';
import type { Place, TextFile } from '../../schema/text.ts';

export interface Head {
  readonly status: number;
  readonly headers: readonly Header[];
  readonly maybeProxy: boolean;
  readonly place: Place;
  /** Where what follows the head starts. */
  readonly end: number;
}

const STATUS_LINE = /^HTTP\/\d(?:\.\d)? +(\d{3})(?!\S)(.*)/i;
const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]{1,200}):(.*)/s;
const MOST_HEADERS = 1000;

export const startsWithHead = (text: string): boolean => STATUS_LINE.test(text.slice(0, 200).trimStart());

export const isTrace = (text: string): boolean =>
  /^(?:[\d:.]{15} )?(?:< HTTP\/\d|> [A-Z]{3,7} \S+ HTTP\/\d)/m.test(text);

/** A proxy's yes to CONNECT. It comes before the answer, and is not one. */
export const opensTunnel = (reason: string): boolean => /^\s*connection established/i.test(reason);

function* linesOf(text: string): Generator<[line: string, start: number]> {
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    // A paste may have made its spaces no-break ones.
    yield [withoutColour(text.slice(start, end)).replaceAll('\xa0', ' '), start];
    start = end + 1;
  }
}

/** Gathers heads line by line and keeps the last, since tunnels, `100 Continue` and redirects come before the answer. */
class Heads {
  readonly #file: TextFile;
  #last: { status: number; start: number; lines: [name: string, value: string, start: number][] } | undefined;
  /** The latest head is the first, or follows a redirect, so curl may have asked a proxy for a tunnel. */
  #connects = false;
  /** No blank line has ended the latest head. */
  open = false;

  constructor(file: TextFile) {
    this.#file = file;
  }

  /** Returns false for a line that is no part of a head. */
  take(line: string, start: number, answersConnect = false): boolean {
    if (line.trim() === '') {
      this.open = false;
      return true;
    }
    const [, code, reason = ''] = STATUS_LINE.exec(line) ?? [];
    if (code) {
      const unanswered = code.startsWith('2') && (answersConnect || opensTunnel(reason));
      this.#connects = !this.#last || Math.floor(this.#last.status / 100) === 3;
      this.#last = { status: unanswered ? 0 : Number(code), start, lines: [] };
      this.open = true;
      return true;
    }
    const lines = this.#last?.lines;
    if (!this.open || !lines) return false;
    const [, name, value = ''] = HEADER_LINE.exec(line) ?? [];
    const folded = /^[ \t]/.test(line) ? lines.at(-1) : undefined;
    if (folded) folded[1] += ` ${line.trim()}`;
    else if (name && lines.length < MOST_HEADERS) lines.push([name.toLowerCase(), value.trim(), start]);
    return Boolean(folded ?? name);
  }

  finish(end: number): Head | undefined {
    if (!this.#last) return undefined;
    const { status, start, lines } = this.#last;
    const headers =
      status === 0 ? [] : lines.map(([name, value, at]) => ({ name, value, place: this.#file.place(at) }));
    return { status, headers, maybeProxy: this.#connects && status >= 400, place: this.#file.place(start), end };
  }
}

/** The final head of `-D` or `-i` output. Where no body can follow, a stray line does not end the reading. */
export function readHead(file: TextFile, bodyFollows: boolean): Head | undefined {
  const heads = new Heads(file);
  for (const [line, start] of linesOf(file.text))
    if (!heads.take(line, start) && bodyFollows) return heads.finish(start);
  return heads.finish(file.text.length);
}

const TRACE_LINE = /^(?:[\d:.]{15} )?(?:([<>])(?: |$)|\* |[{}] \[\d+ bytes data\]|curl: \(\d+\))/;
const METER = /^ {0,2}\d{1,3} [\d .kMG]{20,60}[\d -]{2}:[\d-]{2}:[\d-]{2} /;
/** curl's closing remark follows a body that has no final line end. */
const LAST_REMARK = /\* (?:Connection #\d+ to host \S+ left intact|Closing connection[ #\d]*)$/;

interface Trace {
  readonly head: Head | undefined;
  /** The last request, such as "GET /v1/key". */
  readonly request: string | undefined;
  /** The span of the body, if stdout went to the same file and came in one piece. */
  readonly output: readonly [start: number, end: number] | undefined;
}

export function readTrace(file: TextFile): Trace {
  const heads = new Heads(file);
  let request: string | undefined;
  let pieces: [number, number][] = [];
  for (const [line, start] of linesOf(file.text)) {
    const [prefix, direction] = TRACE_LINE.exec(line) ?? [];
    const rest = line.slice(prefix?.length);
    if (direction === '>') request = /^([A-Z]{3,7} \S+) HTTP\/\d/.exec(rest)?.[1] ?? request;
    if (direction === '<' && heads.take(rest, start, request?.startsWith('CONNECT '))) pieces = [];
    else if (prefix === undefined && line !== '' && !METER.test(line) && pieces.length < 2) {
      const end = start + line.length - (LAST_REMARK.exec(line.slice(-300))?.[0].length ?? 0);
      const last = pieces.at(-1);
      if (last && file.text.slice(last[1], start).trim() === '') last[1] = end;
      else pieces.push([start, end]);
    }
  }
  const head = heads.finish(file.text.length);
  return { head, request, output: head && pieces.length === 1 ? pieces[0] : undefined };
}

export const numberIn = (value: Json | undefined): number | undefined =>
  value instanceof JsonNumber ? Number(value.text) : undefined;

/** Reads `-w '%{json}'`. */
export function readWriteOut(json: Json | undefined): Measures | undefined {
  if (!isJsonObject(json) || !json.has('curl_version') || !json.has('http_code')) return undefined;
  const seconds = numberIn(json.get('time_total'));
  return {
    status: numberIn(json.get('http_code')),
    exit: numberIn(json.get('exitcode')),
    durationMs: seconds && Number((seconds * 1000).toFixed(3)),
    size: numberIn(json.get('size_download')),
  };
}

/** Reads `-w '%{header_json}'`: every member is a list of strings, named as a header is. */
export function readHeaderJson(json: Json | undefined, place: Place): Header[] | undefined {
  if (!isJsonObject(json) || !(json.has('content-type') || json.has('content-length'))) return undefined;
  const headers: Header[] = [];
  for (const [name, values] of json) {
    for (const value of isJsonArray(values) ? values : [undefined]) {
      if (typeof value !== 'string') return undefined;
      headers.push({ name, value, place });
    }
  }
  return headers;
}
