// An author may set an answer's keys and values out as a list or a table, with no mark of a quote.

import type { Range, Table } from '../transcript/blocks.ts';

/** Lines of `key: value`, and the range of the transcript that they were read from. */
export interface Pairs extends Range {
  readonly lines: readonly string[];
}

/** A value with a space, a currency sign or a symbol, or a "yes" for `true`, is in the author's words. */
const PAIR = /^ *[a-z_][\w.-]{0,80}: +(?!(?:yes|no|none|n\/a)$)[\w"/]\S{0,200}$/gim;

export const pairsIn = (shown: string): string[] => shown.replaceAll('`', '').match(PAIR) ?? [];

/** Each row with the titles for its keys; and a table of two columns whole, with its keys in the first. */
export function pairsInTable({ head, rows, start, end }: Table): Pairs[] {
  const records = rows.map((row) => ({
    start: row[0]?.start ?? start,
    end: row.at(-1)?.end ?? end,
    lines: row.flatMap(({ plain }, column) => pairsIn(`${head[column]?.plain}: ${plain}`)),
  }));
  if (head.length > 2) return records;
  return [
    { start, end, lines: rows.flatMap(([key, value]) => pairsIn(`${key?.plain}: ${value?.plain ?? ''}`)) },
    ...records,
  ];
}
