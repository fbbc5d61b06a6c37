import type { Hit } from '../hit.ts';
import { before, eachMatch, holdsAt, matchAt, matchesOf } from '../patterns.ts';
import type { Span } from '../spans.ts';
import { asLikely, hitAt, type Label, lineAround } from './label.ts';
import { kindOf, namesMetadata } from './names.ts';

interface Cell extends Span {
  readonly text: string;
}

/** A cell under each way of parting them: bars, tabs, runs of spaces, commas, semicolons and single spaces. */
const STYLES: readonly (readonly [parting: RegExp, cell: RegExp])[] = [
  [/\|/, /(?<=^|\|)[^|]+/g],
  [/\t/, /(?<=^|\t)[^\t]*/g],
  [/\S {2,}\S/, /\S+(?: \S+)*/g],
  [/\S,\S/, /(?<=^|,)(?:"[^"]*"|[^,]*)/g],
  [/\S;\S/, /(?<=^|;)[^;]*/g],
  [/^[A-Z_]+(?: [A-Z_]+)+$/, /\S+/g],
];
const HEADING = /^("?)[*`]{0,2}[A-Za-z#][A-Za-z\d ()#./_-]{0,30}[*`]{0,2}\1$|^$/;
const RULED = /^[\s|+:=-]*$/;
const MOST_MISSES = 12;
const WIDEST = 1000;

function cellsOf(text: string, line: Span, cell: RegExp): Cell[] {
  return Array.from(eachMatch(cell, text.slice(line.start, line.end)), ({ 0: padded, index }) => {
    const start = line.start + index + Math.max(0, padded.search(/\S/));
    return { start, end: start + padded.trim().length, text: padded.trim() };
  });
}

function headingsOf(text: string, line: Span): { cells: Cell[]; cell: RegExp } | undefined {
  const row = text.slice(line.start, line.end);
  const cell = /[={]|: /.test(row) ? undefined : STYLES.find(([parting]) => parting.test(row))?.[1];
  const cells = cell ? cellsOf(text, line, cell) : [];
  return cell && cells.length > 1 && cells.every(({ text }) => HEADING.test(text)) ? { cells, cell } : undefined;
}

const HTML_ROW = /(?:[^<]|<(?!tr\b|\/table)){0,600}<tr\b[^<>]{0,200}>((?:[^<]|<(?!\/?tr\b)){0,4000})/y;

function htmlColumnHits(label: Label): Hit[] {
  const { text } = label;
  const column = (before(text, label.start, 1000).split('<tr').at(-1) ?? '').split(/<th[ >]/).length - 2;
  const hits: Hit[] = [];
  for (let at = label.end, misses = 0; misses < MOST_MISSES; ) {
    const [all, row = ''] = matchAt(HTML_ROW, text, at) ?? [];
    if (!all || row.includes('</th>')) break;
    at += all.length;
    const cell = matchesOf(/<td\b[^<>]*>\s*/g, row)[column];
    const hit = cell && hitAt(label, at - row.length + cell.index + cell[0].length);
    if (hit) hits.push(hit);
    misses = hit ? 0 : misses + 1;
  }
  return hits;
}

const REST_OF_HEADINGS = /[^={\n]{0,300}\n/y;

/** The secrets in the column that a label heads. */
export function columnHits(label: Label): Hit[] {
  const { text } = label;
  if (text.startsWith('</th>', label.end)) return htmlColumnHits(label);
  if (!holdsAt(REST_OF_HEADINGS, text, label.end)) return [];
  const top = lineAround(text, label.start, 300);
  const headings = text[top.end] === '\n' || text[top.end] === '\r' ? headingsOf(text, top) : undefined;
  const column = headings?.cells.findIndex(({ end }) => end >= label.end) ?? -1;
  const heading = headings?.cells[column];
  const kind = heading && kindOf(heading.text.replace(/\(.*\)/, ''));
  if (!headings || !heading || !kind) return [];
  // Only padding puts a cell under its heading.
  const aligned = / {2}|\|/.test(text.slice(top.start, top.end).trim());
  const hits: Hit[] = [];
  for (let row = top, misses = 0; misses < MOST_MISSES; ) {
    const start = row.end + (text[row.end] === '\r' ? 2 : 1);
    if (start >= text.length || text[start - 1] !== '\n') break;
    row = lineAround(text, start, WIDEST);
    const line = text.slice(row.start, row.end);
    // AsciiDoc leaves a line blank under the headings.
    if (line === '' && start <= top.end + 2 && text[top.start] === '|') continue;
    if (line.trim() === '' || (line.includes(heading.text, heading.start - top.start) && headingsOf(text, row))) break;
    const parted = RULED.test(line) ? [] : cellsOf(text, row, headings.cell);
    // A cell that overflows its column leaves one space before the next.
    const cells =
      parted.length === 1 && headings.cells.length === line.trim().split(/ +/).length
        ? cellsOf(text, row, /\S+/g)
        : parted;
    const cell =
      cells.length === headings.cells.length
        ? cells[column]
        : cells.find(({ start }) => aligned && start - row.start === heading.start - top.start);
    const hit = cell && hitAt({ ...label, name: heading.text, kind }, cell.start);
    if (hit) hits.push(hit);
    misses = hit ? 0 : misses + 1;
  }
  return hits;
}

/** The heading of the column at a position, if the lines above it make a table. */
function headingAbove(text: string, at: number): string | undefined {
  const row = lineAround(text, at);
  const above = before(text, row.start, 2000);
  const lines = above.split('\n').slice(0, -1);
  for (let end = row.start - 1, line = lines.pop(); line?.trim(); end -= line.length + 1, line = lines.pop()) {
    const headings = RULED.test(line) ? undefined : headingsOf(text, { start: end - line.length, end });
    // A row such as "Name  probe" reads like headings too, but headings share one letter case.
    const cases = new Set(headings?.cells.map((cell) => /^\W*[A-Z]/.test(cell.text)));
    if (!headings || cases.size > 1) continue;
    return headings.cells[cellsOf(text, row, headings.cell).findIndex(({ end }) => end > at)]?.text;
  }
  return undefined;
}

const TO_NEXT_CELL = /[`*]{0,2}(?: \([^()\n]{0,40}\))?(?:[ \t]{0,80}\|[ \t]{0,80}|[ \t]{2,80}|\t|,(?=\S))/y;

/** Whether a table says that the column at a position holds ids, digests or the like. */
export const isDescribedAbove = (text: string, at: number): boolean => namesMetadata(headingAbove(text, at) ?? '');

/** The secret in the cell beside a label. */
export function rowHits(label: Label): Hit[] {
  const gap = matchAt(TO_NEXT_CELL, label.text, label.end)?.[0];
  const hit = gap && hitAt(gap === ',' || gap === '|' ? asLikely(label) : label, label.end + gap.length);
  return hit ? [hit] : [];
}
