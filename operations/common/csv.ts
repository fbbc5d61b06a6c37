// CSV (RFC 4180) that a spreadsheet can open, whatever the evidence put into a cell.
import { groupBy } from '../../evidence/groups.ts';
import { showHidden } from '../../evidence/hidden.ts';

export type Cell = string | number | boolean | null | undefined;

/**
 * A sign that would start a formula: at the start of the cell, or after a separator at which a spreadsheet of another
 * locale would split it. Full-width signs count, since some spreadsheets read them as the plain ones.
 */
const FORMULA_START = /(?<=^|[,;])(?=[\s"]*[=+\-@＝＋－＠])/g;

function encodeCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = showHidden(cell).replace(FORMULA_START, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One line for each row. Text that could be a formula gets an apostrophe before it; a number stays a number. */
export const encodeCsv = (rows: readonly (readonly Cell[])[]): string =>
  rows.map((row) => `${row.map(encodeCell).join()}\n`).join('');

/** One run could name thousands of dimensions, and give every row a cell for each. */
const MOST_DIMENSIONS = 100;

type Rungs = Readonly<Record<string, number>>;

/** A column for each of the commonest dimensions among these runs' rungs. */
export function rungColumns(all: readonly Rungs[]): { headings: string[]; cellsOf(rungs: Rungs): Cell[] } {
  const dimensions = groupBy(all.flatMap(Object.keys), (name) => name)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_DIMENSIONS)
    .map(([name]) => name);
  return {
    headings: dimensions.map((name) => `rung.${name}`),
    cellsOf: (rungs) => dimensions.map((name) => (Object.hasOwn(rungs, name) ? rungs[name] : null)),
  };
}
