import type { Block, Cell, Table } from './blocks.ts';

export interface HeaderRow {
  /** In lower case, with single spaces and no emphasis or remark in brackets: "sandbox up" for "**Sandbox up** (first)". */
  readonly label: string;
  /** What the brackets held, in lower case: "first". */
  readonly remark: string;
  readonly cell: Cell;
}

const KNOWN_LABEL =
  /^(?:entry|target|mode|probe id|rubric|date|sandbox (?:up|down)|wall clock|(?:real )?money spent|human interventions?|verdict|secrets carried in)$/;

export const labelOf = ({ plain }: Cell): string =>
  plain
    .slice(0, 200)
    .toLowerCase()
    .replace(/\([^()]*\)|:\s*$/g, '')
    .replace(/[\s_-]+/g, ' ')
    .trim();

function rowsOf({ head, rows }: Table): HeaderRow[] {
  // A table must have a head, so some authors put the first row there.
  const all = head[0] && KNOWN_LABEL.test(labelOf(head[0])) ? [head, ...rows] : rows;
  return all.flatMap(([name, cell]) => {
    if (!name || !cell) return [];
    const remark = /\(([^()]*)\)/.exec(name.plain.slice(0, 200))?.[1] ?? '';
    return [{ label: labelOf(name), remark: remark.toLowerCase(), cell }];
  });
}

/** The rows of the header table, then those of any later table that could pass for it, so that neither can hide the other. */
export function readHeader(blocks: readonly Block[]): HeaderRow[] {
  let found = false;
  return blocks.flatMap((block) => {
    if (block.kind !== 'table' || (found && block.head.length !== 2)) return [];
    const rows = rowsOf(block);
    const known = new Set(rows.map(({ label }) => label).filter((label) => KNOWN_LABEL.test(label)));
    const untitled = block.head.every(({ plain }) => /^(?:|field|key|item|value)$/i.test(plain));
    const judges = block.rows.some(([name, cell]) => name?.plain === 'Verdict' && cell?.visible.startsWith('`'));
    const isHeader = known.size >= (found ? 3 : 2) || (known.has('verdict') && (untitled || judges));
    found ||= isHeader;
    return isHeader ? rows : [];
  });
}
