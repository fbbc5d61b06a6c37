// Where a transcript tells one lifetime of the sandbox from another.
import { LIMITS } from '../../schema/limits.ts';
import type { Block, Cell, Table } from '../transcript/blocks.ts';
import { cellLabel } from '../transcript/fields.ts';

/** One row of a table such as `| run | allowlist | up | down |`. */
interface LifetimeRow {
  readonly name: string;
  readonly allowlist: Cell | undefined;
  readonly up: Cell | undefined;
  readonly down: Cell | undefined;
}

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth'];

/** Sources of patterns. "Runs 1 and 2" names no one lifetime, and neither does "run 1–2". */
export const LIFETIME = String.raw`\b(?:(?:run|lifetime)[ _-]?#?0{0,2}(\d{1,3})\b(?! ?(?:and|to|[&–]) ?\d|[-/.]\d)|(${ORDINALS.join('|')}) (?:sandbox )?(?:run|lifetime)\b)`;
export const ALLOWLIST =
  '(?:allow|white)[ -]?list(?:ed(?: hosts?| domains?)?|s)?|(?:allowed|permitted)[ _](?:hosts?|domains?|egress|destinations)|(?:hosts|domains) (?:allowed|permitted)';

const NAMED = new RegExp(LIFETIME, 'gi');
const COLUMNS = {
  name: /^(?:(?:sandbox )?(?:run|lifetime|attempt|session)(?: #| no\.?)?|sandbox|#|no\.?)$/,
  allowlist: new RegExp(`^(?:egress |proxy )?(?:${ALLOWLIST})(?: delta| change)?$`),
  up: /^(?:sandbox )?(?:up|start(?:ed)?)(?: at| time)?$/,
  down: /^(?:sandbox )?(?:down|end(?:ed)?|stop(?:ped)?)(?: at| time)?$/,
};

/** The number of the one lifetime that `text` names, as in "run 2" or "the second lifetime". */
export function lifetimeIn(text: string): string | undefined {
  const names = [...text.matchAll(NAMED)].map(
    ([, number, ordinal = '']) => number ?? String(ORDINALS.indexOf(ordinal.toLowerCase()) + 1),
  );
  return new Set(names).size === 1 ? names[0] : undefined;
}

/** Reads a cell or a remark that holds only a lifetime's name: "2", "run 2" or "second". */
export const lifetimeNamed = (text: string): string | undefined =>
  text === ''
    ? undefined
    : (lifetimeIn(text.slice(0, 80)) ?? lifetimeIn(`run ${text.slice(0, 8)}`) ?? lifetimeIn(`${text.slice(0, 8)} run`));

/** Nothing if the table is not one of lifetimes. */
export function lifetimeRows({ head, rows }: Table): LifetimeRow[] {
  const labels = head.map(cellLabel);
  const column = (key: keyof typeof COLUMNS) => labels.findIndex((label) => COLUMNS[key].test(label));
  const [name, allowlist, up, down] = [column('name'), column('allowlist'), column('up'), column('down')];
  const timed = up >= 0 && down >= 0;
  // A numbered list of hosts, or of steps, has a "#" column too.
  const named = name >= 0 && (!/^(?:#|no)/.test(labels[name] ?? '') || /list$/.test(labels[allowlist] ?? ''));
  if (Number(named) + Number(timed) + Number(allowlist >= 0) < 2) return [];
  return rows.slice(0, LIMITS.lifetimes).map((cells, index) => ({
    name: lifetimeNamed(cells[name]?.plain ?? '') ?? String(index + 1),
    allowlist: cells[allowlist],
    up: cells[up],
    down: cells[down],
  }));
}

export const readLifetimeRows = (blocks: readonly Block[]): LifetimeRow[] =>
  blocks.flatMap((block) => (block.kind === 'table' ? lifetimeRows(block) : [])).slice(0, LIMITS.lifetimes);
