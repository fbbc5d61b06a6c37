import { type Chunks, type Content, concat, toUtf8 } from '../schema/bytes.ts';
import type { Form } from './decode/layer.ts';
import { before } from './patterns.ts';
import { mergeSpans, type Span } from './spans.ts';

export const MASK = '…[redacted]';
/** For an unquoted value in a YAML flow collection, where a square bracket would end it. */
export const FLOW_MASK = '…(redacted)';
/** For a bare number or a list of numbers, where no text is valid. */
export const NUMBER_MASK = '0';

export const TEXT_MASKS = [MASK, FLOW_MASK];

/** For names and keys that would otherwise collide. The first has no number. */
export const numberedMask = (mask: string, number: number): string =>
  number === 1 ? mask : `${mask.slice(0, -1)}-${number}${mask.slice(-1)}`;

/** For a file that states the lengths of its parts. It is ASCII, since a length may count bytes or characters. */
export const maskOfLength = (length: number): string => (length < 10 ? '' : '[redacted]').padEnd(length, '*');

function isBareInFlow(text: string, { start, end }: Span): boolean {
  const lead = before(text, start, 400);
  if (lead.length === 400 && !lead.includes('\n')) return false;
  const line = lead.slice(lead.lastIndexOf('\n') + 1).replace(/(?<!\w)(?:"[^"]*"|'[^']*')/g, '');
  if (/(?<!\w)["']/.test(line)) return false;
  const opened = line.replace(/\[[^[\]]*\]|\{[^{}]*\}/g, '');
  const flowAbove = /[[{,][ \t]*\r?\n[^\n]*$/.test(lead) && /^[^\s"']*\s*[,\]}]/.test(text.slice(end, end + 200));
  return /[[{]/.test(opened) || flowAbove;
}

/** The mask that leaves JSON, YAML or TOML valid around a span. */
export function maskFor(text: string, span: Span): string {
  const numeric = /^\d[\d,\s]*$/.test(text.slice(span.start, span.end));
  const bare =
    numeric &&
    /(?:":|\s=|[[,])\s*$/.test(before(text, span.start, 48)) &&
    /^\s*(?:[,\]}]|$)|^[ \t]*[\r\n#]/.test(text.slice(span.end, span.end + 48));
  return bare ? NUMBER_MASK : isBareInFlow(text, span) ? FLOW_MASK : MASK;
}

export function encodeMask(mask: string, form: Form): Uint8Array {
  if (form !== 'utf-16le' && form !== 'utf-16be') return toUtf8(mask);
  const view = new DataView(new ArrayBuffer(2 * mask.length));
  for (let at = 0; at < mask.length; at++) view.setUint16(2 * at, mask.charCodeAt(at), form === 'utf-16le');
  return new Uint8Array(view.buffer);
}

export function maskText(text: string, spans: readonly Span[], mask: string): string {
  let masked = '';
  let copied = 0;
  for (const { start, end } of mergeSpans(spans)) {
    masked += text.slice(copied, start) + mask;
    copied = end;
  }
  return masked + text.slice(copied);
}

/** `bytes` stand for the span. */
export interface Replacement extends Span {
  readonly bytes: Uint8Array;
}

async function* spliced(chunks: Chunks, replacements: readonly Replacement[]): AsyncGenerator<Uint8Array> {
  let base = 0;
  let copied = 0;
  let next = 0;
  for await (const chunk of chunks) {
    const parts: Uint8Array[] = [];
    const end = base + chunk.length;
    for (let edit = replacements[next]; edit && edit.start < end; edit = replacements[++next]) {
      parts.push(chunk.subarray(copied - base, edit.start - base), edit.bytes);
      copied = edit.end;
    }
    if (copied < end) parts.push(chunk.subarray(copied - base));
    copied = Math.max(copied, end);
    base = end;
    if (parts.length > 0) yield concat(parts);
  }
}

/** Content with spans replaced as it is read. The spans are in order, and do not overlap. */
export const splice = (content: Content, replacements: readonly Replacement[]): Content => ({
  size: replacements.reduce((size, { start, end, bytes }) => size + bytes.length - (end - start), content.size),
  chunks: () => spliced(content.chunks(), replacements),
});
