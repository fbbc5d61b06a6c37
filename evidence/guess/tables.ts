import { foldName } from '../../rubric/names.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { best, isWhole, keyOf, type Node, pointerOf, rank, trailOf } from './outline.ts';
import { isRequirement } from './requirements.ts';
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
export const isText = ({ value }: Node): boolean => typeof value === 'string';

export function tablesIn(nodes: readonly Node[]): Table[] {
  const pointers = new Set(nodes.filter(({ steps }) => steps.at(-1) === '*').map(pointerOf));
  return Array.from(pointers, (pointer) => {
    const items = nodes.filter((node) => pointerOf(node) === pointer);
    const stars = pointer.split('*').length - 1;
    const members = nodes.filter((node) => pointerOf(node).startsWith(`${pointer}/`) && starsIn(node) === stars);
    return { pointer, trail: items.slice(0, 1).map(trailOf).join(), items, members };
  });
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
export function nameOf(table: Table, entryWords: ReadonlySet<string>): string | undefined {
  const { pointer, items, members } = table;
  const texts = members.filter(isText);
  const choices = [
    ...(isMap(table)
      ? [{ pointer: `${pointer}#`, names: items.map(({ keys }) => keys.at(-1)), preference: NAME.length + 1 }]
      : []),
    ...(items.every(isText) ? [{ pointer, names: items.map(({ value }) => value), preference: 1 }] : []),
    ...texts.map((node) => ({
      pointer: pointerOf(node),
      names: texts.filter((other) => pointerOf(other) === pointerOf(node)).map(({ value }) => value),
      preference: rank(keyOf(node), NAME) || 0.5,
    })),
  ].filter(({ names }) => new Set(names).size === items.length);
  return best(
    choices,
    ({ names, preference }) => 10 * names.filter((name) => entryWords.has(foldName(String(name)))).length + preference,
  )?.pointer;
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
