// Reads what the capturing proxy wrote. docs/captures.md gives the format.

import { Body, decodeFile, passageOf, type Span, spanOf } from '../../../schema/body.ts';
import {
  bodyName,
  CAPTURE_FOLDER,
  isCapturePath,
  isStatementPath,
  sessionName,
} from '../../../schema/capture-files.ts';
import type { Exchange, Header } from '../../../schema/exchange.ts';
import type { CapturedBody, CaptureRecord, Field } from '../../../schema/generated/capture.ts';
import type { CaptureSession } from '../../../schema/generated/capture-session.ts';
import { validate as isRecord } from '../../../schema/generated/validate-capture.js';
import { validate as isSession } from '../../../schema/generated/validate-capture-session.js';
import { parseJsonQuietly } from '../../../schema/plain-data.ts';
import type { StoredFile } from '../../../schema/sealed-run.ts';
import type { TextFile } from '../../../schema/text.ts';
import { plural } from '../../../schema/words.ts';

/** Its status is 0 if the target gave no answer, and absent if the record was never ended. */
export interface Capture extends Exchange {
  readonly origin: 'capture';
  readonly method: string;
  readonly url: string;
  readonly record: CaptureRecord;
  /** The record's file, and then those of its bodies. */
  readonly files: readonly [StoredFile, ...StoredFile[]];
}

export interface Captures {
  /** In the order in which they began. */
  readonly exchanges: readonly Capture[];
  readonly sessions: ReadonlyMap<string, CaptureSession>;
  /** Records that are invalid, whose session is missing, or whose bytes are not at hand. */
  readonly unread: readonly StoredFile[];
}

const sessionPathOf = ({ session }: CaptureRecord): string => `${CAPTURE_FOLDER}/${sessionName(session)}`;

/** Each header has its own line. In a record that is laid out otherwise, it has the whole file. */
function headersOf(text: TextFile, fields: readonly Field[], side: 'request' | 'response'): Header[] {
  let from = text.text.indexOf(`\n  "${side}": {`);
  return fields.map(({ name, value }) => {
    const written = `{ "name": ${JSON.stringify(name)}, "value": ${JSON.stringify(value)}`;
    const start = from < 0 ? -1 : text.text.indexOf(written, from);
    from = start < 0 ? -1 : start + written.length;
    const place = start < 0 ? spanOf(text, 0, text.text.length) : spanOf(text, start, from);
    return { name: name.toLowerCase(), value, place };
  });
}

/** Where an offset of the file as it was written lies once it is masked. One within a mask goes to that mask's `side`. */
function afterMasks({ masks }: StoredFile, offset: number, side: 'start' | 'end'): number {
  let shifted = offset;
  for (const mask of masks) {
    if (shifted <= mask.offset) break;
    if (shifted < mask.offset + mask.replaces) return mask.offset + (side === 'end' ? mask.length : 0);
    shifted += mask.length - mask.replaces;
  }
  return shifted;
}

/** Nothing if its file is not in the run. One that has not the size that its record states counts as cut. */
function bodyOf(stated: CapturedBody | undefined, file: StoredFile | undefined, record: TextFile): Body | undefined {
  if (!stated || (!file && stated.size > 0)) return undefined;
  const cut = stated.cut !== undefined || stated.coding !== undefined;
  if (file) return Body.ofFile(file, cut || (file.original ?? file).size !== stated.size);
  return new Body({ passage: passageOf(record, 0, 0), place: record.place(0), cut });
}

function toCapture(
  record: CaptureRecord,
  own: StoredFile,
  text: TextFile,
  byPath: ReadonlyMap<string, StoredFile>,
): Capture {
  const { request, response, started, ended, state, step } = record;
  const [sent, received] = [bodyName(text.path, 'request'), bodyName(text.path, 'response')].map((path) =>
    byPath.get(path),
  );
  const headers = headersOf(text, response?.headers ?? [], 'response');
  const inBody = (response?.body.substituted ?? []).flatMap(({ offset, length }): Span[] => {
    if (!received) return [];
    const [start, end] = [afterMasks(received, offset, 'start'), afterMasks(received, offset + length, 'end')];
    return [{ file: received.path, line: 1, offset: start, length: end - start }];
  });
  return {
    origin: 'capture',
    label: step,
    method: request.method,
    url: request.url,
    requestHeaders: headersOf(text, request.headers, 'request'),
    requestBody: bodyOf(request.body, sent, text),
    status: state === 'open' ? undefined : (response?.status ?? 0),
    headers,
    body: bodyOf(response?.body, received, text),
    substituted: [
      ...headers.filter((_, at) => response?.headers[at]?.substituted).map(({ place }) => place),
      ...inBody,
    ],
    at: Date.parse(started) || undefined,
    durationMs: ended === undefined ? undefined : Date.parse(ended) - Date.parse(started) || 0,
    place: text.place(text.text.indexOf('\n    "status": ') + 1),
    record,
    files: [own, ...[sent, received].filter((file) => file !== undefined)],
  };
}

const numberOf = ({ path }: StoredFile): number => Number.parseInt(path.slice(CAPTURE_FOLDER.length + 1), 10) || 0;

export function readCaptures(files: readonly StoredFile[]): Captures {
  const own = files.filter(({ path }) => isCapturePath(path) && !isStatementPath(path));
  const byPath = new Map(own.map((file) => [file.path, file]));
  const sessions = new Map<string, CaptureSession>();
  const [exchanges, unread]: [Capture[], StoredFile[]] = [[], []];
  // A session has no number of its own, and so comes before every record.
  for (const file of own.filter(({ path }) => path.endsWith('.json')).sort((a, b) => numberOf(a) - numberOf(b))) {
    const text = decodeFile(file);
    const value = text && parseJsonQuietly(text.text);
    if (isSession(value)) sessions.set(file.path, value);
    else if (text && isRecord(value) && sessions.has(sessionPathOf(value)))
      exchanges.push(toCapture(value, file, text, byPath));
    else unread.push(file);
  }
  return { exchanges, sessions, unread };
}

export type Gap = readonly [file: string, gap: string];

/**
 * Each sign that the proxy wrote a record which cannot be read here, with its file. Killing the proxy or filling the
 * disk never causes one.
 */
export function lostRecords({ exchanges, sessions, unread }: Captures): Gap[] {
  const short = [...sessions].flatMap(([path, { end }]): Gap[] => {
    const missing = (end?.exchanges ?? 0) - exchanges.filter(({ record }) => sessionPathOf(record) === path).length;
    return missing > 0 ? [[path, `counts ${plural(missing, 'more record')} than could be read`]] : [];
  });
  return [...unread.map(({ path }) => [path, 'cannot be read as a capture'] as const), ...short];
}
