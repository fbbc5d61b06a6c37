// The rungs in a table with any columns, either way round.

import { isPlaceholder } from '../../rubric/claim.ts';
import { foldName } from '../../rubric/names.ts';
import type { Cell, Table } from './blocks.ts';
import { cellLabel, orientedRows } from './fields.ts';
import { byLabel, dimensionIn, isOnLadder, isTop, ladderOf, leadingNumber, type Rung } from './points.ts';
import { FIRM, INFERRED, STRAY } from './statement.ts';
import type { Context } from './texts.ts';
import type { Vocabulary } from './vocabulary.ts';
import { isSupposed } from './wording.ts';

const NAME_COLUMN = /^(?:dimensions?|dim|axis|criterion|category)$/;
const RUNG_COLUMN = /\b(?:rungs?|points|pts|scored?|awarded|earned|given|value|got)\b/;
const WHY_COLUMN = /why|reason|rationale|justif|evidence|note/;
/** Columns of what a dimension could have had, or once had. */
export const BOUND_COLUMN =
  /\b(?:max\w*|of|possible|available|worth|weight|ladder|before|was|lost|total so far|running)\b|^#$|^no\.$/;
const SUMMARY_ROW =
  /\b(?:(?:sub ?)?total|sum|raw|cap(?:ped)?|max\w*|bonus\w*|findings?|verdict|band|rungs|overall|score)\b|^[σ∑=]?$/;

interface Row {
  readonly name: string;
  readonly exact: boolean;
  readonly cells: readonly Cell[];
}

/** The columns that may hold the rungs. More than one is left only if nothing tells them apart. */
function rungColumns(heads: readonly string[], rows: readonly Row[], vocabulary: Vocabulary): number[] {
  const numbers = heads.map((_, column) =>
    rows.flatMap(({ name, cells }) => {
      const value = leadingNumber(cells[column]?.plain.slice(0, 200) ?? '')?.value;
      return value === undefined ? [] : [{ name, value }];
    }),
  );
  const count = (column: number, test?: typeof isTop) =>
    numbers[column]?.filter(({ name, value }) => !test || test(vocabulary, name, value)).length ?? 0;
  const preferences = [
    (column: number) => Number(count(column, isOnLadder) > rows.length / 2),
    (column: number) => Number(RUNG_COLUMN.test(heads[column] ?? '')),
    (column: number) => Number(count(column, isTop) < rows.length),
    (column: number) => count(column),
  ];
  let columns = [...heads.keys()].filter((column) => {
    const head = heads[column] ?? '';
    if (count(column) === 0 && !/^rungs?$/.test(head)) return false;
    return !isSupposed(head) && (!BOUND_COLUMN.test(head) || /^(?:rung|score|points) .*\d/.test(head));
  });
  for (const preference of preferences) {
    if (columns.length < 2) break;
    const best = Math.max(...columns.map(preference));
    columns = columns.filter((column) => preference(column) === best);
  }
  return columns;
}

/** The number that opens a cell or, if that is no rung, one in brackets that is: "rung 3 (20 points)". */
function rungIn(
  cell: Cell | undefined,
  name: string,
  vocabulary: Vocabulary,
): [value: number | undefined, opens: boolean] {
  const words = cell?.plain.slice(0, 200) ?? '';
  const [first, other] = [words, words.replace(/^[^(=]*[(=]/, '')].map((part) => leadingNumber(part)?.value);
  return !isOnLadder(vocabulary, name, first) && isOnLadder(vocabulary, name, other)
    ? [other, false]
    : [first, first !== undefined];
}

const MOST_COLUMNS = 20;

/** The heads of a table's columns, and its rows about dimensions. With no rubric to name them, a head must say which they are. */
function readRows(table: Table, vocabulary: Vocabulary): { heads: string[]; rows: Row[]; isScoring: boolean } {
  const isDimension = (cell: Cell | undefined) => Boolean(cell && vocabulary.rung.get(cellLabel(cell)));
  const all = orientedRows(table, isDimension).map((row) => row.slice(0, MOST_COLUMNS));
  const headless = isDimension(all[0]?.[0]);
  const heads = all[0]?.map((cell) => (headless ? '' : cellLabel(cell))) ?? [];
  const titled = heads.findIndex((head) => NAME_COLUMN.test(head));
  const column = titled >= 0 ? titled : heads.findIndex((_, at) => all.some((row) => isDimension(row[at])));
  const isScoring = titled >= 0 && heads.some((head) => head.startsWith('dimension') || head.startsWith('rung'));
  const rows = all.slice(headless ? 0 : 1).flatMap((cells): Row[] => {
    const label = cells[column] ? cellLabel(cells[column]) : '';
    const dimension = cells[column] && dimensionIn(label, vocabulary);
    if (dimension) return [{ name: dimension.name, exact: dimension.exact, cells }];
    const isOther =
      !isScoring || SUMMARY_ROW.test(label) || vocabulary.bonus.get(label) || vocabulary.finding.get(label);
    return isOther ? [] : [{ name: foldName(label), exact: true, cells }];
  });
  // With several rows for each dimension, the table quotes the rubric's ladders.
  const quotesLadders = rows.length >= 2 * Math.max(2, new Set(rows.map(({ name }) => name)).size);
  return { heads, rows: quotesLadders ? [] : rows, isScoring };
}

export function* tabledRungs(table: Table, { aside }: Context, vocabulary: Vocabulary): Generator<Rung> {
  const { heads, rows, isScoring } = readRows(table, vocabulary);
  if (rows.length === 0) return;
  const columns = rungColumns(heads, rows, vocabulary);
  const [column = -1] = columns;
  const why = heads.findIndex((head, at) => !columns.includes(at) && WHY_COLUMN.test(head));
  const isRungColumn = columns.length === 1 && (!heads[column] || RUNG_COLUMN.test(heads[column]));
  const isPlainTable = !aside && isRungColumn && (isScoring || rows.length > vocabulary.rung.all.length / 2);
  const isWhole = vocabulary.rubric !== undefined && !vocabulary.rubric.partial;
  // Numbers that are mostly on no ladder count something else, such as the rungs themselves.
  const misfits = rows.filter(
    ({ name, cells }) => !isOnLadder(vocabulary, name, rungIn(cells[column], name, vocabulary)[0]),
  );
  const countsPoints = isScoring && (!isWhole || misfits.length <= Math.ceil(rows.length / 2));
  for (const { name, exact, cells } of rows) {
    if (columns.length === 0)
      yield* byLabel(name, cells.map(({ plain }) => plain).join(' '), cells[0]?.start ?? 0, vocabulary);
    for (const cell of columns.flatMap((at) => cells[at] ?? [])) {
      const [value, opens] = rungIn(cell, name, vocabulary);
      const fits = isOnLadder(vocabulary, name, value);
      const firm = isPlainTable && exact && (isPlaceholder(cell.plain) || (opens && (fits || countsPoints)));
      const strength = isWhole && ladderOf(vocabulary, name).length === 0 ? STRAY : firm ? FIRM : INFERRED;
      if (fits || isPlainTable)
        yield { topic: 'rung', name, value, at: cell.start, reason: cells[why]?.plain, ...strength };
    }
  }
}
