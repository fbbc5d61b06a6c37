import { Body, decodeFile, passageOf, spanOf } from '../../schema/body.ts';
import { fromUtf8 } from '../../schema/bytes.ts';
import { parseJson } from '../../schema/exact-json.ts';
import { extensionsOf, labelOf, parseStepName, type StepName } from '../../schema/step-name.ts';
import type { Place, TextFile } from '../../schema/text.ts';
import type { Head } from '../../verifiers/core/steps/heads.ts';
import { purposeOf } from '../../verifiers/core/steps/plain.ts';
import { readRecord } from '../../verifiers/core/steps/record.ts';
import type { RunFile } from '../run-file.ts';
import type { Fragment } from './accounts.ts';
import { isTrace, readHeaderJson, readHeads, readTrace, readWriteOut, startsWithHead } from './curl.ts';
import { looksLikeHar, readHar } from './har.ts';
import { findStepLines, type StepLine } from './line.ts';

type Part = Pick<Fragment, 'kind'> & Partial<Fragment>;

const GLANCE = 512;

const headPart = (kind: Part['kind'], heads: readonly Head[]): Part => ({
  kind,
  ...heads.at(-1),
  earlier: heads.slice(0, -1).map((head) => ({ origin: 'step-files', ...head })),
});

const linePart = (file: TextFile, { measures, start }: StepLine): Part => ({
  kind: 'step-line',
  ...measures,
  place: file.place(start),
});

const startOf = ({ path }: RunFile): Place => ({ file: path, line: 1, offset: 0 });

const toFragment = (file: RunFile, part: Part): Fragment => ({
  origin: 'step-files',
  file,
  step: parseStepName(file.path),
  headers: [],
  place: startOf(file),
  ...part,
});

/** Most bodies are plain JSON, and are left undecoded until a check wants them. */
function isPlainJson(bytes: Uint8Array): boolean {
  const [start, end] = [fromUtf8(bytes.subarray(0, GLANCE)), fromUtf8(bytes.subarray(-GLANCE))];
  const fromCurl = end.includes('"curl_version"') || /"content-(?:type|length)": ?\[/.test(start);
  return /^[{[]/.test(start) && /[}\]]$/.test(end.trimEnd()) && !fromCurl && !looksLikeHar(start);
}

/** The step line or `-w` JSON that ends a step's output, and where the output before it ends. */
function readTrailer(file: TextFile, step: StepName | undefined): [Part, number] | undefined {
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

/** Reads what a command printed: any of a response's head, a trace, a body and a step line, in one file. */
function readOutput(stored: RunFile, file: TextFile, step: StepName | undefined): Part[] {
  const { text } = file;
  const [trailer, end = text.length] = readTrailer(file, step) ?? [];
  const parts = trailer ? [trailer] : [];
  const addBody = (start: number, stop: number) => {
    const passage = passageOf(file, start, Math.min(stop, end));
    if (passage.text.trim() !== '') parts.push({ kind: 'body', body: Body.of(passage) });
  };

  const [first] = findStepLines(text.slice(0, GLANCE));
  if (startsWithHead(text)) {
    const { heads, end: bodyStart } = readHeads(file, true);
    parts.push(headPart('headers', heads));
    addBody(bodyStart, end);
  } else if (/^(?:[\d:.]{15} )?[*>] |^ {2}% Total/.test(text) && isTrace(text)) {
    const { heads, request, output } = readTrace(file);
    parts.push({ ...headPart('trace', heads), command: request });
    if (output) addBody(...output);
  } else if (trailer) {
    // A record has the command before its step line, as `probeseal step` writes it.
    if (!text.startsWith('$ ')) addBody(0, end);
    else if (extensionsOf(file.path).includes('step')) parts[0] = { ...trailer, command: text.slice(2, end).trim() };
    else {
      const commandEnd = /(?<!\\)\n|$/.exec(text)?.index ?? 0;
      parts[0] = { ...trailer, command: text.slice(2, Math.min(commandEnd, end)).trim() };
      addBody(commandEnd + 1, end);
    }
  } else if (first && /^(?:\$ .*\n)?$/.test(text.slice(0, first.start)) && text[first.end] === '\n') {
    parts.push(linePart(file, first));
    addBody(first.end + 1, end);
  } else {
    const place = file.place(0);
    const headers = text.includes('"content-')
      ? readHeaderJson(parseJson(text)?.value, spanOf(file, 0, text.length))
      : undefined;
    const body = new Body({ whole: stored, passage: passageOf(file, 0), place });
    parts.push(headers ? { kind: 'headers', headers } : { kind: 'body', body });
  }
  return parts;
}

/** Step lines that a probe appended to one file. Notes that quote them in Markdown are an account, not evidence. */
function readStepLines(file: TextFile): Part[] {
  if (/```|~~~/.test(file.text)) return [];
  return findStepLines(file.text)
    .filter(({ step, start }) => step && /[\n}\]]/.test(file.text[start - 1] ?? '\n'))
    .map((line) => ({ ...linePart(file, line), step: line.step }));
}

function readParts(stored: RunFile, step: StepName | undefined, asStep: boolean): Part[] {
  const purpose = purposeOf(stored.path);
  if (purpose === 'unread') return [];
  const kind = purpose === 'headers' ? 'headers' : purpose === 'errors' ? 'trace' : 'body';
  const file = stored.bytes && !isPlainJson(stored.bytes) ? decodeFile(stored) : undefined;
  if (!file) return asStep && kind === 'body' ? [{ kind, body: Body.ofFile(stored) }] : [];

  const record = purpose === 'record' && readRecord(file);
  if (record) return [{ kind: 'step-line', ...record }];
  const entries = looksLikeHar(file.text.slice(0, GLANCE)) ? readHar(file) : undefined;
  if (entries) return entries.map((entry) => ({ kind: 'har', ...entry, step: entry.step ?? step }));
  const lines = !asStep || /^(?:step|\d)/i.test(file.text) ? readStepLines(file) : [];
  if (!asStep || lines.length > 1) return lines;
  const heads = kind === 'headers' ? readHeads(file, false).heads : [];
  if (heads.length > 0) return [headPart(kind, heads)];
  const parts = readOutput(stored, file, step);
  if (kind === 'body') return parts;
  // Whatever else a file of headers or errors holds, it is not the body.
  const rest = parts.filter((part) => part.kind !== 'body');
  return rest.length > 0 || !isTrace(file.text) ? rest : [headPart('trace', readTrace(file).heads)];
}

/**
 * What a stored file holds of any step. Its name says which step, and its content says what.
 * A file that is not named for a step can only be a HAR file or a list of step lines, unless `asStep` says otherwise.
 */
export function readFragments(file: RunFile, asStep = file.role === 'step'): Fragment[] {
  return readParts(file, parseStepName(file.path), asStep).map((part) => toFragment(file, part));
}

/** A file that is known to be a body, but for a copy of `headers` that `curl -i` put before it. */
function readBareBody(file: RunFile, headers: RunFile | undefined): Fragment {
  const head = headers && decodeFile(headers)?.text;
  const text = head && file.bytes?.[0] === headers?.bytes?.[0] ? decodeFile(file) : undefined;
  const body = head && text?.text.startsWith(head) ? Body.of(passageOf(text, head.length)) : Body.ofFile(file);
  return toFragment(file, { kind: 'body', body });
}

/** Where `probeseal step` recorded a response, its body is not sniffed: a target's page must not pass for curl's output. */
export function readAllFragments(files: readonly RunFile[]): Fragment[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return files.flatMap((file) => {
    if (file.role !== 'step' && file.role !== 'other') return [];
    const stem = /^(.*)\.(?:body|out)$/.exec(file.path)?.[1];
    const record = stem && byPath.get(`${stem}.step`);
    const recorded = record && readFragments(record).some(({ status }) => status !== undefined);
    return recorded ? [readBareBody(file, byPath.get(`${stem}.headers`))] : readFragments(file);
  });
}
