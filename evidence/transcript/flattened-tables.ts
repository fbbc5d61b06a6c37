// Finds the rows of tables in a text with no line breaks, whose fences are blanked out with NUL.

import type { Range } from './blocks.ts';
import { splitAtPipes } from './cells.ts';

const RULE = /^:?-+:?$/;
const BLOCK_MARK = /\0|\s#{2,6}\s|\s---\s/;

const textOf = (text: string, { start, end }: Range): string => text.slice(start, end);
const isBlank = (text: string, range: Range | undefined): boolean => !!range && textOf(text, range).trim() === '';

/** Where each flattened table's head starts among `pieces`, and how many columns its rule has. */
function findHeads(text: string, pieces: readonly Range[]): { at: number; width: number }[] {
  // A lone dash between spaces is more often an empty value than a rule.
  const rules = pieces.map((piece) => textOf(text, piece)).map((cell) => cell !== ' - ' && RULE.test(cell.trim()));
  const heads = [];
  let free = 1;
  for (let first = rules.indexOf(true); first >= 0; ) {
    let after = first;
    while (rules[after] && after < pieces.length - 1) after++;
    const width = after - first;
    if (width > 0 && first - 1 - width >= free && isBlank(text, pieces[first - 1])) {
      heads.push({ at: first - 1 - width, width });
      free = after + 1;
    }
    first = rules.indexOf(true, after + 1);
  }
  return heads;
}

/**
 * A former line break is a blank between two pipes, and so is an empty cell: the number of columns tells them apart.
 * `pieces` run from the end of the rule to the text that follows the table.
 */
function rowsByCount(text: string, pieces: readonly Range[], width: number): Range[][] {
  const rows: Range[][] = [];
  const last = pieces.length - 1;
  for (let gap = 0; gap < last && isBlank(text, pieces[gap]); ) {
    let end = Math.min(gap + 1 + width, last);
    if (end < last && !isBlank(text, pieces[end])) {
      // A row with too few or too many cells, unless it is the last and the pipes that follow belong to prose.
      const near = pieces.slice(gap + 2, Math.min(end + 4, last));
      const stop = near.findIndex((piece) => isBlank(text, piece) || BLOCK_MARK.test(textOf(text, piece)));
      if (isBlank(text, near[stop])) end = gap + 2 + stop;
    }
    if (end > gap + 1) rows.push(pieces.slice(gap + 1, end));
    gap = end;
  }
  return rows;
}

/** The lines of each table: its head, its rule and its rows, each with its outer pipes. */
export function* flattenedRows(text: string): Generator<Range[]> {
  const pieces = splitAtPipes(text);
  const heads = findHeads(text, pieces);
  for (const [index, { at, width }] of heads.entries()) {
    const rule = at + width + 1;
    const body = at + 2 * width + 1;
    const rows = rowsByCount(text, pieces.slice(body, heads[index + 1]?.at), width);
    yield [pieces.slice(at, at + width), pieces.slice(rule, body), ...rows].map((cells) => ({
      start: (cells[0]?.start ?? 1) - 1,
      end: (cells.at(-1)?.end ?? 0) + 1,
    }));
  }
}
