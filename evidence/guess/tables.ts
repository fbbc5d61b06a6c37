import { formatPointer } from '../../schema/exact-json.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { best, isText, isWhole, keyOf, type Node, pointerOf, rank, trailOf } from './outline.ts';
import { isRequirement } from './requirements.ts';
import { countIn, type Usage } from './usage.ts';
import { LABEL, NAME, POINTS } from './words.ts';

/** The items of one collection, or of several that lie alike, as each dimension's rungs do. */
export interface Table {
  readonly pointer: string;
  readonly trail: string;
  readonly items: readonly Node[];
  /** The values that the items hold, in no further collection. */
  readonly members: readonly Node[];
}

export const starsIn = ({ steps }: Node): number => steps.filter((step) => step === '*').length;

export function tablesIn(nodes: readonly Node[]): Table[] {
  const tables = new Map<string, Table & { items: Node[]; members: Node[] }>();
  for (const node of nodes.filter(starsIn)) {
    const pointer = formatPointer(node.steps.slice(0, node.steps.lastIndexOf('*') + 1));
    const table = tables.get(pointer) ?? { pointer, trail: trailOf(node), items: [], members: [] };
    tables.set(pointer, table);
    table[node.steps.at(-1) === '*' ? 'items' : 'members'].push(node);
  }
  return [...tables.values()];
}

export const isMap = ({ items }: Table): boolean => items.every(({ parent }) => isRecord(parent?.value));

export function pointsOf(table: Table, words = POINTS): string | undefined {
  const { pointer, items, members } = table;
  if (isMap(table) && items.every(({ keys, value }) => isWhole(keys.at(-1)) && typeof value !== 'number'))
    return `${pointer}#`;
  if (items.every(({ value }) => isWhole(value))) return pointer;
  const numbers = members.filter(({ value }) => isWhole(value));
  const alone = new Set(numbers.map(pointerOf)).size === 1;
  const chosen = best(numbers, (node) => rank(keyOf(node), words) || Number(alone));
  return chosen && pointerOf(chosen);
}

/** The key or the member that names each item: the one that the index's other files use, else the likeliest. */
export function nameOf(table: Table, { words }: Usage): string | undefined {
  const { pointer, items, members } = table;
  const texts = members.filter(isText);
  const choices = [
    ...(isMap(table)
      ? [{ pointer: `${pointer}#`, names: items.map(({ keys }) => keys.at(-1)), preference: NAME.length + 1 }]
      : []),
    ...(items.every(isText) ? [{ pointer, names: items.map(({ value }) => value), preference: 1 }] : []),
    ...Array.from(new Map(texts.map((node) => [pointerOf(node), node])), ([member, node]) => ({
      pointer: member,
      names: texts.filter((other) => pointerOf(other) === member).map(({ value }) => value),
      preference: rank(keyOf(node), NAME) || 0.5,
    })),
  ].filter(({ names }) => new Set(names).size === items.length);
  return best(choices, ({ names, preference }) => 10 * countIn(words, names.map(String)) + preference)?.pointer;
}

export function labelOf({ pointer, items, members }: Table, ...taken: (string | undefined)[]): string | undefined {
  const label = best(
    members.filter((node) => isText(node) && !taken.includes(pointerOf(node))),
    (node) => rank(keyOf(node), LABEL),
  );
  if (label) return pointerOf(label);
  return items.every(isText) && !taken.includes(pointer) ? pointer : undefined;
}

export function requiresOf({ members }: Table): string | undefined {
  const list = members.find(isRequirement);
  return list && pointerOf(list);
}
