// The spreadsheets of `status`, `list` and `rescore`.
import { type Cell, rungColumns } from '../../operations/common/csv.ts';

/** Each column's heading, and its cell in a row. */
type Columns<Row> = Readonly<Record<string, (row: Row) => Cell>>;

interface Judged {
  readonly rungs: Readonly<Record<string, number>>;
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
}

/** Columns that show a key of each row as it is. */
export const keyColumns = <Key extends string>(...keys: Key[]): Columns<Readonly<Record<Key, Cell>>> =>
  Object.fromEntries(keys.map((key) => [key, (row) => row[key]]));

/** A heading, then for each row its own columns, its bonuses and findings, and its rung in each dimension. */
export function sheetOf<Row extends Judged>(rows: readonly Row[], columns: Columns<NoInfer<Row>>): Cell[][] {
  const rungs = rungColumns(rows.map((row) => row.rungs));
  const cellsOf = (row: Row): Cell[] => [
    ...Object.values(columns).map((cellOf) => cellOf(row)),
    row.bonuses.join('; '),
    row.findings.join('; '),
    ...rungs.cellsOf(row.rungs),
  ];
  const heading = [...Object.keys(columns), 'bonuses', 'findings', ...rungs.headings];
  return [heading, ...rows.map(cellsOf)];
}
