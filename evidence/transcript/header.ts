import type { Block, Cell, Table } from './blocks.ts';
import { isAboutThisRun } from './passages.ts';

export interface HeaderRow {
  /** In lower case, with single spaces and no emphasis or remark in brackets: "sandbox up" for "**Sandbox up** (first)". */
  readonly label: string;
  /** What the brackets held, in lower case: "first". */
  readonly remark: string;
  readonly cell: Cell;
}

const KNOWN_LABEL =
  /^(?:entry|target|mode|probe id|rubric|date|sandbox (?:up|down)|wall clock|(?:real )?money spent|human interventions?|verdict|secrets carried in)$/;

/** A remark or a link's address, a tag, a footnote's mark, a link's brackets, a row's number and a final colon. */
const ORNAMENT = /\([^()]*\)|<[^<>]*>|\[\^\w+\]|[[\]†‡]|^\d{1,2}[.)] |:\s*$/g;
const OF_ANOTHER_RUN = /\b(?:previous|prior|earlier|last) (?:run|probe)/;

export const cellLabel = ({ plain }: Cell): string =>
  plain
    .slice(0, 200)
    .toLowerCase()
    .replace(ORNAMENT, '')
    .replace(/[\s_-]+/g, ' ')
    .trim();

function rowsOf({ head, rows }: Table): HeaderRow[] {
  // A table must have a head, so some authors put the first row there.
  const all = head[0] && KNOWN_LABEL.test(cellLabel(head[0])) ? [head, ...rows] : rows;
  return all.flatMap(([name, cell]) => {
    if (!name || !cell) return [];
    const remark = /\(([^()]*)\)/.exec(name.plain.slice(0, 200))?.[1]?.toLowerCase() ?? '';
    return OF_ANOTHER_RUN.test(remark) ? [] : [{ label: cellLabel(name), remark, cell }];
  });
}

/** The rows of the header table, then those of any later table that could pass for it, so that neither can hide the other. */
export function readHeader(blocks: readonly Block[]): HeaderRow[] {
  let found = false;
  return blocks.flatMap((block) => {
    if (block.kind !== 'table' || (found && (block.head.length !== 2 || !isAboutThisRun(block)))) return [];
    const rows = rowsOf(block);
    const known = new Set(rows.map(({ label }) => label).filter((label) => KNOWN_LABEL.test(label)));
    const untitled = block.head.every(({ plain }) => /^(?:|field|key|item|value)$/i.test(plain));
    const judges = block.rows.some(([name, cell]) => name?.plain === 'Verdict' && cell?.visible.startsWith('`'));
    const isHeader = known.size >= (found ? 3 : 2) || (known.has('verdict') && (untitled || judges));
    found ||= isHeader;
    return isHeader ? rows : [];
  });
}
