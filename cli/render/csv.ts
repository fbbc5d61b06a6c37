// The spreadsheets of `status`, `list` and `rescore`.
import type { Cell } from '../../evidence/csv.ts';
import { groupBy } from '../../evidence/groups.ts';

/** Each column's heading, and its cell in a row. */
type Columns<Row> = Readonly<Record<string, (row: Row) => Cell>>;

interface Judged {
  readonly rungs: Readonly<Record<string, number>>;
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
}

/** One run could name thousands of dimensions, and give every row a cell for each. */
const MOST_DIMENSIONS = 100;

/** Columns that show a key of each row as it is. */
export const keyColumns = <Key extends string>(...keys: Key[]): Columns<Readonly<Record<Key, Cell>>> =>
  Object.fromEntries(keys.map((key) => [key, (row) => row[key]]));

/** A heading, then for each row its own columns, its bonuses and findings, and its rung in each dimension. */
export function sheetOf<Row extends Judged>(rows: readonly Row[], columns: Columns<NoInfer<Row>>): Cell[][] {
  const names = rows.flatMap(({ rungs }) => Object.keys(rungs));
  const dimensions = groupBy(names, (name) => name)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_DIMENSIONS)
    .map(([name]) => name);
  const cellsOf = (row: Row): Cell[] => [
    ...Object.values(columns).map((cellOf) => cellOf(row)),
    row.bonuses.join('; '),
    row.findings.join('; '),
    ...dimensions.map((name) => (Object.hasOwn(row.rungs, name) ? row.rungs[name] : null)),
  ];
  const heading = [...Object.keys(columns), 'bonuses', 'findings', ...dimensions.map((name) => `rung.${name}`)];
  return [heading, ...rows.map(cellsOf)];
}
