// What `-w` adds to curl's output: a step line, `%{json}` or `%{header_json}`.

import type { PlacedText, Span } from '../../../schema/body.ts';
import { isJsonArray, isJsonObject, type Json, JsonNumber, parseJson } from '../../../schema/exact-json.ts';
import type { Exchange, Header } from '../../../schema/exchange.ts';
import { labelOf, type StepName } from '../../../schema/step-name.ts';
import type { Part } from '../accounts.ts';
import { findStepLines, type StepLine } from '../line.ts';

/** How far from either end of an output its step line is looked for. */
export const GLANCE = 512;

export const linePart = (file: PlacedText, { measures, start, step }: StepLine): Part => ({
  kind: 'step-line',
  ...measures(),
  ownName: step,
  place: file.place(start),
});

const numberIn = (value: Json | undefined): number | undefined =>
  value instanceof JsonNumber ? Number(value.text) : undefined;

/** Reads `-w '%{json}'`. */
function readWriteOut(json: Json | undefined): Partial<Exchange> | undefined {
  if (!isJsonObject(json) || !json.has('curl_version') || !json.has('http_code')) return undefined;
  const seconds = numberIn(json.get('time_total'));
  const [method, url] = ['method', 'url_effective'].map((key) => json.get(key));
  return {
    ...(typeof method === 'string' && typeof url === 'string' && { method, url: url.replace(/(?<=:\/\/)[^/]*@/, '') }),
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

/** The step line or `-w` JSON that ends a step's output, and where the output before it ends. */
export function readTrailer(file: PlacedText, step: StepName | undefined): [Part, number] | undefined {
  const text = file.text.trimEnd();
  const from = Math.max(0, text.length - GLANCE);
  if (text.includes('"curl_version"', from)) {
    const start = Math.max(0, ...['{"certs"', '{"content_type"', '{"conn_id"'].map((key) => text.lastIndexOf(key)));
    const measures = readWriteOut(parseJson(text.slice(start))?.value);
    return measures && [{ kind: 'step-line', ...measures, place: file.place(start) }, start];
  }
  const line = findStepLines(text.slice(from)).at(-1);
  if (!line || from + line.end < text.length) return undefined;
  // After a body that ends in a letter, the label can be told from it only by the file's name.
  const label = `${step && labelOf(step)} `;
  const start = from + line.start - (text.endsWith(label, from + line.start) ? label.length : 0);
  if (!line.step && start === from + line.start && /[^\n}\]]/.test(text[start - 1] ?? '')) return undefined;
  return [linePart(file, { ...line, start }), text[start - 1] === '\n' ? start - 1 : start];
}
