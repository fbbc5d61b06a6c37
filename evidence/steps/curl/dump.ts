// `--trace` and `--trace-ascii`: each block of bytes that was sent or received, as rows that start with their offset.

import { type Body, type PlacedText, spanOf } from '../../../schema/body.ts';
import { fromHex, toUtf8 } from '../../../schema/bytes.ts';
import { parseJson } from '../../../schema/exact-json.ts';
import { linesOf } from '../../../verifiers/core/steps/heads.ts';
import { EncodedBody } from '../derived-text.ts';
import { Conversation, type TracedExchange } from './conversation.ts';
import { headerOf } from './included.ts';
import { STAMP } from './verbose.ts';

const BLOCK = new RegExp(String.raw`^${STAMP}(?:=>|<=) ((?:Send|Recv) [\w ]+), (\d+) bytes \(0x[\da-f]+\)`, 'm');
const REMARK = new RegExp(String.raw`^${STAMP}(?:== Info:|\*) (.*)`);
const ROW = /^([\da-f]{4,8}):(?: |$)(.*)/;
const HEX = /^(?:[\da-f]{2} ){1,16}/;
const ASCII_COLUMNS = 64;
const MOST_HEADER_ROWS = 1000;

interface Row {
  readonly offset: number;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

interface Block {
  readonly kind: string;
  readonly size: number;
  readonly rows: Row[];
}

export const isDump = (text: string): boolean => BLOCK.test(text.slice(0, 65_536));

/** Each row with its bytes, a character for each. `--trace-ascii` leaves out a CRLF, which shows only in the offsets. */
function decodeRows({ rows, size }: Block, isHex: boolean): Row[] {
  return rows.map((row, index) => {
    const count = (rows[index + 1]?.offset ?? size) - row.offset;
    const { length } = row.text;
    const endsLine = count === length + 2 || (count !== length && count !== ASCII_COLUMNS);
    if (!isHex) return { ...row, text: endsLine ? `${row.text}\r\n` : row.text };
    const digits = (HEX.exec(row.text)?.[0] ?? '').slice(0, 3 * count).replaceAll(' ', '');
    return { ...row, text: String.fromCharCode(...fromHex(digits)) };
  });
}

/** The lines of a block of headers, each with the range of the rows that hold it. */
function* headerLines(rows: readonly Row[]): Generator<[line: string, start: number, end: number]> {
  let [pending, start] = ['', 0];
  for (const row of rows.slice(0, MOST_HEADER_ROWS)) {
    if (pending === '') start = row.start;
    const lines = (pending + row.text).split('\n');
    pending = lines.pop() ?? '';
    for (const line of lines) {
      yield [line.trimEnd(), start, row.end];
      start = row.start;
    }
  }
}

/** RFC 9112, section 7.1. Nothing if the chunks do not add up. */
function joinChunks(wire: string): string | undefined {
  const size = /([\da-f]{1,8}).{0,200}\r\n/iy;
  for (let body = ''; ; ) {
    const digits = size.exec(wire)?.[1];
    const length = Number.parseInt(digits ?? '', 16);
    if (!(length > 0)) return length === 0 ? body : undefined;
    body += wire.slice(size.lastIndex, size.lastIndex + length);
    size.lastIndex += length + 2;
  }
}

/** `--trace-ascii` writes a dot for a line end, and several for a character past ASCII. Only JSON can show that it has neither. */
function exactAscii(text: string): Uint8Array | undefined {
  const json = text.replace(/\.$/, '');
  if (!text.includes('.')) return toUtf8(text);
  return !json.includes('..') && parseJson(json) ? toUtf8(json) : undefined;
}

function bodyOf(
  file: PlacedText,
  rows: readonly Row[],
  head: TracedExchange | undefined,
  isHex: boolean,
): Body | undefined {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last || headerOf(head, 'content-encoding')) return undefined;
  const wire = rows.map(({ text }) => text).join('');
  const text = /chunked/i.test(headerOf(head, 'transfer-encoding') ?? '') ? joinChunks(wire) : wire;
  if (text === undefined) return undefined;
  const bytes = isHex ? Uint8Array.from(text, (character) => character.charCodeAt(0)) : exactAscii(text);
  return bytes && new EncodedBody(bytes, spanOf(file, first.start, last.end));
}

function* blocksOf(text: string): Generator<Block | string> {
  let block: Block | undefined;
  for (const [line, start, end] of linesOf(text)) {
    const [, offset, rest = ''] = ROW.exec(line) ?? [];
    if (offset) {
      block?.rows.push({ offset: Number.parseInt(offset, 16), text: rest, start, end });
      continue;
    }
    if (block) yield block;
    const [, kind, size] = BLOCK.exec(line) ?? [];
    block = kind ? { kind, size: Number(size), rows: [] } : undefined;
    if (!kind) yield REMARK.exec(line)?.[1] ?? '';
  }
  if (block) yield block;
}

/** The exchanges, and the last one's body if the dump gives it exactly. */
export function readDump(file: PlacedText): { exchanges: TracedExchange[]; body: Body | undefined } {
  const conversation = new Conversation(file);
  const isHex = / bytes \(0x[\da-f]+\)\n0000: (?:[\da-f]{2} ){16}/.test(file.text);
  let data: Row[][] = [];
  for (const block of blocksOf(file.text)) {
    if (typeof block === 'string') conversation.remark(block);
    else if (block.kind === 'Recv data') data.push(decodeRows(block, isHex));
    else if (block.kind.endsWith('header')) {
      const isSent = block.kind.startsWith('Send');
      if (isSent) data = [];
      for (const line of headerLines(decodeRows(block, isHex))) conversation[isSent ? 'sent' : 'received'](...line);
    }
  }
  const exchanges = conversation.finish();
  return { exchanges, body: bodyOf(file, data.flat(), exchanges.at(-1), isHex) };
}
