// Finds an entry's rungs, bonuses and findings by the names that its rubric gives them.
import { foldName, lookUp } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { isRecord } from '../../schema/plain-data.ts';
import {
  allWords,
  best,
  isText,
  isUnder,
  isWhole,
  keyOf,
  type Node,
  namesIn,
  outline,
  rank,
  wordsOf,
} from './outline.ts';
import { isRequirement } from './requirements.ts';
import type { Scope } from './scope.ts';
import { MARKS, POINTS, SCALE, TABLES, YES } from './words.ts';

/** One way in which an entry lists some of a table's names: as the keys of a map, or as values. */
interface Listing {
  readonly name: string;
  readonly stars: readonly number[];
  /** The first item, with its name and its members. */
  readonly first: string;
  readonly item: Node;
  readonly members: readonly Node[];
  readonly count: number;
}

function listings({ nodes, pointer }: Scope, table: object | undefined): Listing[] {
  const names = new Set(Object.keys(table ?? {}).map(foldName));
  const found = nodes.flatMap((node) => {
    const isKey = names.has(foldName(node.keys.at(-1) ?? ''));
    if (!isKey && !(isText(node) && names.has(foldName(String(node.value))))) return [];
    const item = isKey || Array.isArray(node.parent?.value) ? node : node.parent;
    if (!item || (!isKey && item.steps.at(-1) !== '*')) return [];
    // Items may be grouped, as dimensions are in categories.
    const grouped = item.steps.flatMap((step, at) => (step === '*' && at > 0 && at >= item.keys.length - 3 ? at : []));
    const stars = [...grouped, item.keys.length - 1];
    return [
      {
        name: pointer(node, stars) + (isKey ? '#' : ''),
        stars,
        item,
        first: String(isKey ? node.keys.at(-1) : node.value),
      },
    ];
  });
  return found
    .filter(({ name }, index) => found.findIndex((other) => other.name === name) === index)
    .map((listing) => ({
      ...listing,
      members: nodes.filter(({ keys }) => keys.length > listing.item.keys.length && isUnder(keys, listing.item.keys)),
      count: found.filter(({ name }) => name === listing.name).length,
    }));
}

/**
 * The names that a listing's pointer finds, and that are not its table's. In a map that holds other things too, that is every
 * other key. Elsewhere it is the names of the rubric's other tables, since an unknown name is for the audit to report.
 */
function othersBeside({ name, item }: Listing, table: object, rubric: Rubric | undefined, isShared: boolean): string[] {
  const tables = { ...rubric?.dimensions, ...rubric?.bonuses, ...rubric?.findings };
  const beside =
    name.endsWith('#') && isShared
      ? Object.keys(item.parent?.value ?? {})
      : [...namesIn(outline(item.parent?.value))].filter((each) => lookUp(tables, each));
  const known = Object.keys(table).map(foldName);
  return beside.filter((key) => !known.includes(foldName(key)));
}

/** With no rubric to give the names: a map of whole numbers that is called what the rungs might be. */
function marksIn({ nodes, nearness }: Scope): object | undefined {
  const marks = best(nodes, (node) => {
    const values = isRecord(node.value) && MARKS.test(keyOf(node)) ? Object.values(node.value) : [];
    return values.length > 1 && values.every(isWhole) ? nearness(node) : 0;
  })?.value;
  return isRecord(marks) ? marks : undefined;
}

export function rungs(scope: Scope, rubric: Rubric | undefined) {
  const dimensions = rubric?.dimensions ?? marksIn(scope);
  const priced = listings(scope, dimensions).flatMap((listing) => {
    // `because` names the dimensions too, and a status there is no rung.
    if (isRequirement(listing.item) || (listing.item.parent && isRequirement(listing.item.parent))) return [];
    const numbers = listing.members.filter(({ value }) => isWhole(value));
    const ladder = lookUp(rubric?.dimensions, listing.first)?.rungs ?? [];
    const isRung = (node: Node) =>
      !SCALE.test(keyOf(node)) && ladder.some(({ points }) => points === Number(node.value));
    const points = isWhole(listing.item.value)
      ? listing.item
      : best(numbers, (node) => 2 * rank(keyOf(node), POINTS) + Number(numbers.length === 1 || isRung(node)));
    return points ? [{ ...listing, points }] : [];
  });
  const chosen = best(
    priced,
    ({ count, item }) => 10 * count + scope.nearness(item) - Number(SCALE.test(allWords(item))),
  );
  const others = chosen && dimensions ? othersBeside(chosen, dimensions, rubric, true) : [];
  const list = chosen?.item.keys.slice(0, -1);
  return {
    'dimensions.name': chosen?.name,
    'dimensions.points': chosen && scope.pointer(chosen.points, chosen.stars),
    others,
    under: ({ keys }: Node) =>
      list !== undefined &&
      keys.length > list.length &&
      isUnder(keys, list) &&
      !others.includes(keys[list.length] ?? ''),
  };
}

const isFlag = ({ value }: Node): boolean =>
  typeof value === 'boolean' ||
  /^(?:yes|no|y|n|awarded|granted|withheld|denied|earned|met|unmet)$/i.test(String(value));

export function awards(scope: Scope, list: 'bonuses' | 'findings', rubric: Rubric | undefined) {
  const isCalled = (node: Node) => TABLES[list].test(allWords(node));
  const isWithheld = ({ keys }: Node) =>
    /\b(?:withheld|denied|missed|not|rejected|unmet)\b/.test(keys.slice(0, -1).map(wordsOf).join(' '));
  const chosen = best(listings(scope, rubric?.[list]), ({ item, count }) =>
    isWithheld(item) ? 0 : 10 * Number(isCalled(item)) + count + scope.nearness(item),
  );
  if (!chosen) {
    const empty =
      rubric?.[list] &&
      scope.nodes.find((node) => isCalled(node) && Array.isArray(node.value) && node.value.length === 0);
    return {
      layout: empty ? { [`${list}.name`]: `${scope.pointer(empty)}/*` } : {},
      counted: [],
      others: [],
    };
  }
  const { name, item, members, stars } = chosen;
  const own = name.endsWith('#') && (isFlag(item) || isWhole(item.value)) ? item : undefined;
  const flag =
    own ?? members.find(isFlag) ?? members.find((node) => isWhole(node.value) && rank(keyOf(node), POINTS) > 0);
  const pointer = flag && scope.pointer(flag, stars);
  const others = othersBeside(chosen, rubric?.[list] ?? {}, rubric, !item.parent || !isCalled(item.parent));
  const words = scope.nodes.filter(
    (node) =>
      typeof node.value === 'string' &&
      scope.pointer(node, stars) === pointer &&
      !others.includes(node.keys[item.keys.length - 1] ?? ''),
  );
  const counted = words.map(({ value }) => String(value)).filter((word) => YES.test(word.toLowerCase()));
  return {
    layout: { [`${list}.name`]: name, [`${list}.if`]: pointer },
    counted: words.length > 0 && counted.length === 0 ? ['yes', 'awarded'] : counted,
    others,
  };
}
