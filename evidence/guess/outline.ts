// A document in an unknown shape, as a list of its values and of the collections that hold them.
import { foldName } from '../../rubric/names.ts';
import { select } from '../../rubric/profile/select.ts';
import { formatPointer } from '../../schema/exact-json.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { TABLES } from './words.ts';

export interface Node {
  readonly keys: readonly string[];
  /** The keys, with `*` for each that picks an item of a collection. */
  readonly steps: readonly string[];
  readonly value: unknown;
  readonly parent: Node | undefined;
}

/** `maxScore`, `max_score` and `max-score` are all "max score". */
export const wordsOf = (key: string): string =>
  key
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase();

/** The words of the keys that lead to a node, without the names of a collection's items. */
export const trailOf = ({ steps }: Node): string =>
  steps
    .filter((step) => step !== '*')
    .map(wordsOf)
    .join(' ');

export const allWords = ({ keys }: Node): string => keys.map(wordsOf).join(' ');

/** The folders of a path, and its file's name without the extension. */
export const partsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .replace(/\.\w+$/, '')
    .split('/');

export const isText = ({ value }: Node): boolean => typeof value === 'string';

export const keyOf = ({ keys }: Node): string => wordsOf(keys.at(-1) ?? '');

export const pointerOf = ({ steps }: Node): string => formatPointer(steps);

export const isUnder = (keys: readonly string[], above: readonly string[]): boolean =>
  above.every((key, at) => key === keys[at]);

export const isWhole = (value: unknown): boolean =>
  Number.isInteger(value) || (typeof value === 'string' && /^-?\d{1,9}$/.test(value));

/** Words by which a document names its own parts, as opposed to the things that it lists. */
const STRUCTURAL =
  /^(?:id|key|name|title|label|description|notes?|kind|type|version|rubric|transcript|path|file|url|sha256|digest|hash|date|mode|when|rules?)$|\b(?:dimensions|criteria|axes|categories|rungs|levels|ladders?|bonus(?:es)?|penalties|findings|deductions|verdicts|blockers|bands|grades|caps?|ceiling|threshold|points?|pts|score|scoring|value|weight|max(?:imum)?|min(?:imum)?|total)\b/;

const isStructural = (key: string): boolean =>
  STRUCTURAL.test(key) || [TABLES.bonuses, TABLES.findings].some((words) => words.exec(key)?.[0] === key);

const kindOf = (value: unknown): string => (Array.isArray(value) ? 'list' : value === null ? 'number' : typeof value);

/**
 * A list, or a map whose keys are names of its author's choosing and whose values are mostly alike. A map that has other
 * values beside such texts, as `{ stage: none, why: closed, points: 0 }` has, describes one thing, whatever its keys are.
 */
function isCollection(value: unknown): boolean {
  if (!isRecord(value)) return Array.isArray(value);
  const members = Object.entries(value);
  const named = members.filter(([key]) => !isStructural(wordsOf(key)));
  const kinds = new Set(named.map(([, member]) => kindOf(member)));
  if (kinds.has('string') && members.some(([, member]) => kindOf(member) !== 'string')) return false;
  const records = named.flatMap(([, member]) => [member].flat().slice(0, 1).filter(isRecord).map(Object.keys));
  const shared = records[0]?.some((key) => records.filter((keys) => keys.includes(key)).length * 2 > records.length);
  const tables = named.every(([, member]) => isRecord(member) && isCollection(member));
  return named.length * 2 > members.length && kinds.size === 1 && (shared !== false || tables);
}

/** Every value beneath the root, parents first. */
export function outline(root: unknown): Node[] {
  const nodes: Node[] = [];
  const visit = (node: Node) => {
    const { keys, steps, value } = node;
    if (typeof value !== 'object' || value === null) return;
    const items = Array.isArray(value) || (keys.length > 0 && isCollection(value));
    for (const [key, member] of Object.entries(value)) {
      const child = { keys: [...keys, key], steps: [...steps, items ? '*' : key], value: member, parent: node };
      nodes.push(child);
      visit(child);
    }
  };
  visit({ keys: [], steps: [], value: root, parent: undefined });
  return nodes;
}

/** The keys and the texts of a document, folded as names are. */
export const namesIn = (nodes: readonly Node[]): Set<string> =>
  new Set(
    nodes
      .flatMap(({ keys, value }) => [keys.at(-1), value])
      .flatMap((word) => (typeof word === 'string' ? foldName(word) : [])),
  );

export const textsAt = (root: unknown, pointer: string | undefined): string[] =>
  pointer ? select(root, pointer).map(({ value }) => String(value)) : [];

/** The item with the highest score above 0, and of those the first. */
export function best<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  let [chosen, most]: [T | undefined, number] = [undefined, 0];
  for (const item of items) {
    const points = score(item);
    if (points > most) [chosen, most] = [item, points];
  }
  return chosen;
}

/** Higher for an earlier pattern that matches, and 0 if none does. */
export const rank = (text: string, patterns: readonly RegExp[]): number => {
  const index = patterns.findIndex((pattern) => pattern.test(text));
  return index < 0 ? 0 : patterns.length - index;
};
