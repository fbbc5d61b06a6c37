/** Dumps of bytes, as curl's --trace and --trace-ascii, xxd and hexdump -C write them. */
import { cued } from '../cues.ts';
import { matchAt, matchesOf } from '../patterns.ts';
import { gathered, type Layer, type Part } from './layer.ts';

/** A dump starts at the offset zero. */
const startsIn = cued(['0000: ', '0000  '], /(?<=(?:^|\n)(?:0000)?)0000[: ] /y);
const ROW = /([\da-f]{4,8})[: ] ([^\r\n]{0,80})(?:\r?\n|$)/dy;
/** Up to 16 bytes in hex, and the same as text. */
const COLUMNS = /^((?:(?:[\da-f]{2}){1,2} {1,2}){1,16}) *\|?/;

interface Row {
  readonly offset: number;
  /** Where its text starts. */
  readonly start: number;
  readonly text: string;
}

function* rowsFrom(text: string, from: number): Generator<Row> {
  for (let row = matchAt(ROW, text, from), last = -1; row; row = matchAt(ROW, text, row.index + row[0].length)) {
    const offset = Number.parseInt(row[1] ?? '', 16);
    if (offset <= last) return;
    yield { offset, start: row.indices?.[2]?.[0] ?? 0, text: row[2] ?? '' };
    last = offset;
  }
}

/** A row of text goes on from the one above if no line break was left out between them. */
const textParts = (rows: readonly Row[]): Part[] =>
  rows.map(({ offset, start, text }, at) => {
    const above = rows[at - 1];
    return { start, end: start + text.length, continues: offset === (above && above.offset + above.text.length) };
  });

/** Each byte of a row stands in it twice, and both must be masked. */
function columnsOf(rows: readonly Row[]): [hex: Part[], text: Part[]] {
  const hex: Part[] = [];
  const shown: Part[] = [];
  for (const { offset, start, text } of rows) {
    const [lead = '', digits = ''] = COLUMNS.exec(text) ?? [];
    const pairs = matchesOf(/[\da-f]{2}/g, digits).slice(0, 16);
    for (const { 0: pair, index } of pairs) {
      const character = String.fromCharCode(Number.parseInt(pair, 16));
      hex.push({ start: start + index, end: start + index + 2, character, continues: offset + index > 0 });
    }
    const end = text.length - Number(lead.endsWith('|'));
    const from = Math.max(digits.trimEnd().length, end - pairs.length);
    shown.push({ start: start + from, end: start + Math.max(from, end), continues: offset > 0 });
  }
  return [hex, shown];
}

/** The bytes that each dump shows, without its offsets and its rows. */
export function undumped(layer: Layer): Layer[] {
  const starts = startsIn(layer.text);
  if (starts.length === 0) return [];
  const hex: Part[][] = [];
  const shown: Part[][] = [];
  for (const { index } of starts) {
    const rows = [...rowsFrom(layer.text, layer.text.lastIndexOf('\n', index) + 1)];
    const inHex = rows[1]?.offset === 16 && /^(?:(?:[\da-f]{2}){1,2} {1,2}){8}/.test(rows[0]?.text ?? '');
    const [digits, text] = inHex ? columnsOf(rows) : [[], textParts(rows)];
    hex.push(digits);
    shown.push(text);
  }
  return [hex, shown].flatMap((parts) => gathered(layer, parts.flat()) ?? []);
}
