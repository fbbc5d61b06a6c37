// What curl writes: response heads (-D, -i), a trace (-v), and JSON from -w.

import { type Span, withoutColour } from '../../schema/body.ts';
import { isJsonArray, isJsonObject, type Json, JsonNumber } from '../../schema/exact-json.ts';
import type { Header, Measures } from '../../schema/exchange.ts';
import type { TextFile } from '../../schema/text.ts';
import { type Head, HeadReader, isStatusLine, linesOf } from '../../verifiers/core/steps/heads.ts';

export const startsWithHead = (text: string): boolean => isStatusLine(text.slice(0, 200).trimStart());

export const isTrace = (text: string): boolean =>
  /^(?:[\d:.]{15} )?(?:< HTTP\/\d|> [A-Z]{3,7} \S+ HTTP\/\d)/m.test(text);

/** A paste may have made its spaces no-break ones. */
const clean = (line: string): string => withoutColour(line).replaceAll('\xa0', ' ');

/** The heads of `-D` or `-i` output, and where they end. Where no body can follow, a stray line does not end the reading. */
export function readHeads(file: TextFile, bodyFollows: boolean): { heads: Head[]; end: number } {
  const reader = new HeadReader(file);
  for (const [line, start, end] of linesOf(file.text))
    if (!reader.take(clean(line), start, end) && bodyFollows) return { heads: reader.finish(), end: start };
  return { heads: reader.finish(), end: file.text.length };
}

const TRACE_LINE = /^(?:[\d:.]{15} )?(?:([<>])(?: |$)|\* |[{}] \[\d+ bytes data\]|curl: \(\d+\))/;
const METER = /^ {0,2}\d{1,3} [\d .kMG]{20,60}[\d -]{2}:[\d-]{2}:[\d-]{2} /;
/** curl's closing remark follows a body that has no final line end. */
const LAST_REMARK = /\* (?:Connection #\d+ to host \S+ left intact|Closing connection[ #\d]*)$/;

interface Trace {
  readonly heads: readonly Head[];
  /** The last request, such as "GET /v1/key". */
  readonly request: string | undefined;
  /** The span of the body, if stdout went to the same file and came in one piece. */
  readonly output: readonly [start: number, end: number] | undefined;
}

export function readTrace(file: TextFile): Trace {
  const reader = new HeadReader(file);
  let request: string | undefined;
  let pieces: [number, number][] = [];
  for (const [raw, start, stop] of linesOf(file.text)) {
    const line = clean(raw);
    const [prefix, direction] = TRACE_LINE.exec(line) ?? [];
    const rest = line.slice(prefix?.length);
    if (direction === '>') request = /^([A-Z]{3,7} \S+) HTTP\/\d/.exec(rest)?.[1] ?? request;
    if (direction === '<' && reader.take(rest, start, stop, request?.startsWith('CONNECT '))) pieces = [];
    else if (prefix === undefined && line !== '' && !METER.test(line) && pieces.length < 2) {
      const end = start + line.length - (LAST_REMARK.exec(line.slice(-300))?.[0].length ?? 0);
      const last = pieces.at(-1);
      if (last && file.text.slice(last[1], start).trim() === '') last[1] = end;
      else pieces.push([start, end]);
    }
  }
  const heads = reader.finish();
  return { heads, request, output: heads.length > 0 && pieces.length === 1 ? pieces[0] : undefined };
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
export function readHeaderJson(json: Json | undefined, place: Span): Header[] | undefined {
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
