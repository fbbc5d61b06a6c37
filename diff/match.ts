// The search behind `align`, on indexes. Each stage takes what the one before it left.
import { diffArrays } from 'diff';
import { append } from '../evidence/groups.ts';

export interface Pair {
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  /** The items differ, and were paired by a name that only they have. */
  readonly recognised?: true;
}

export interface List {
  /** Each item exactly. */
  readonly texts: readonly string[];
  namesAt(index: number): readonly string[];
  leewayAt(index: number): number;
}

/** Myers' algorithm is quadratic in the number of edits. */
const MOST_EDITS = 128;
/** Comparisons that may be spent on looking for a moved item where no guess points. */
const MOST_TRIES = 4000;
/** Of the items left over. Past it, only an identical item is looked for elsewhere, to save memory. */
const MOST_SOUGHT = 50_000;
const LOOK_AHEAD = 4;
const FAR = 32;

export type Distance = (from: number, to: number, most: number) => number;
type Same = (from: number, to: number) => boolean;
type Texts = readonly [readonly string[], readonly string[]];
type Signatures = Readonly<Record<number, string>>;
type Gap = { from: number[]; to: number[] };

const range = (start: number, end: number) => Array.from({ length: end - start }, (_, index) => start + index);

/** Pairs the longest common subsequence, and returns the ranges between its items. */
function matchInOrder(whole: Gap, same: Same, pairs: Pair[]): Gap[] {
  const edits = diffArrays(whole.from, whole.to, { comparator: same, maxEditLength: MOST_EDITS });
  if (!edits) return [whole];
  const gaps: Gap[] = [];
  let [from, to] = [0, 0];
  let gap: Gap | undefined;
  for (const { added, removed, count } of edits) {
    if (!added && !removed) gap = undefined;
    else if (!gap) {
      gap = { from: [], to: [] };
      gaps.push(gap);
    }
    for (let left = count; left > 0; left--) {
      if (!gap) pairs.push({ from: whole.from[from++], to: whole.to[to++] });
      else if (added) gap.to.push(whole.to[to++] ?? 0);
      else gap.from.push(whole.from[from++] ?? 0);
    }
  }
  return gaps;
}

/**
 * Groups items by those of their words that the other list has too. Noise seldom recurs and facts do, so this is a good
 * guess at which items are the same, made in linear time and with no rule.
 */
function signatures(texts: Texts, { from, to }: Gap): [Signatures, Signatures] {
  const wordsOf = (side: readonly string[], indexes: readonly number[]) =>
    new Map(indexes.map((index) => [index, side[index]?.slice(0, 2000).match(/[^\s",{}[\]]+/g) ?? []]));
  const sign = (own: Map<number, string[]>, other: Map<number, string[]>) => {
    const shared = new Set([...other.values()].flat());
    return Object.fromEntries(
      [...own].map(([index, words]) => [
        index,
        words
          .filter((word) => shared.has(word))
          .sort()
          .join(),
      ]),
    );
  };
  const [a, b] = [wordsOf(texts[0], from), wordsOf(texts[1], to)];
  return [sign(a, b), sign(b, a)];
}

const joined = (gaps: readonly Gap[]): Gap => ({
  from: gaps.flatMap(({ from }) => from),
  to: gaps.flatMap(({ to }) => to),
});

const isWorthSearching = ({ from, to }: Gap): boolean =>
  from.length > 0 && to.length > 0 && from.length + to.length <= MOST_SOUGHT;

/** Pairs the items that are the same but stand elsewhere, and returns the gaps without them. */
function matchMoved(gaps: readonly Gap[], texts: Texts, same: Same, pairs: Pair[]): Gap[] {
  const all = joined(gaps);
  if (all.from.length === 0 || all.to.length === 0) return [...gaps];
  const [signedA, signedB] = isWorthSearching(all) ? signatures(texts, all) : texts;
  const likely = new Map<string | undefined, number[]>();
  for (const to of all.to.toReversed()) append(likely, signedB[to], to);
  const [left, free] = [new Set(all.from), new Set(all.to)];
  const pair = (from: number, to: number | undefined): boolean => {
    if (to === undefined || !same(from, to)) return false;
    pairs.push({ from, to });
    return left.delete(from) && free.delete(to);
  };
  for (const from of left) {
    const candidates = likely.get(signedA[from]);
    if (pair(from, candidates?.at(-1))) candidates?.pop();
  }
  let tries = MOST_TRIES;
  for (const from of left) for (const to of free) if (tries-- <= 0 || pair(from, to)) break;
  return gaps.map(({ from, to }) => ({ from: from.filter((at) => left.has(at)), to: to.filter((at) => free.has(at)) }));
}

/** Each name of one of `indexes` that no other item of the list has, with that index. */
function uniqueNames({ texts, namesAt }: List, indexes: readonly number[]): Map<string, number> {
  const owners = new Map(indexes.flatMap((index) => namesAt(index).map((name) => [name, index] as const)));
  for (let index = 0; index < texts.length && owners.size > 0; index++)
    for (const name of namesAt(index)) if (owners.get(name) !== index) owners.delete(name);
  return owners;
}

/** A gap less the items that are now paired. What is left can pair only with what follows the same pair in the gap. */
function splitAtPairs(gap: Gap, partners: ReadonlyMap<number, number>, taken: ReadonlySet<number>): Gap[] {
  const own = new Set(gap.from);
  const first: Gap = { from: [], to: [] };
  const after = new Map<number, Gap>();
  let part = first;
  for (const to of gap.to) {
    const from = partners.get(to);
    if (from === undefined) part.to.push(to);
    else if (own.has(from)) {
      part = { from: [], to: [] };
      after.set(from, part);
    }
  }
  part = first;
  for (const from of gap.from) {
    part = after.get(from) ?? part;
    if (!taken.has(from)) part.from.push(from);
  }
  return [first, ...after.values()];
}

/** Pairs the items that changed, wherever they stand, if a name is theirs alone in both lists. The closest go first. */
function matchNamed(gaps: readonly Gap[], [a, b]: readonly [List, List], distance: Distance, pairs: Pair[]): Gap[] {
  const all = joined(gaps);
  const changedInPlace = gaps.length === 1 && all.from.length === 1 && all.to.length === 1;
  if (changedInPlace || !isWorthSearching(all)) return [...gaps];
  const namesB = uniqueNames(b, all.to);
  const shared = [...uniqueNames(a, all.from)].flatMap(([name, from]) => {
    const to = namesB.get(name);
    return to === undefined ? [] : [[`${from} ${to}`, { from, to }] as const];
  });
  const close = [...new Map(shared).values()].flatMap(({ from, to }) => {
    const leeway = Math.min(a.leewayAt(from), b.leewayAt(to));
    const apart = distance(from, to, leeway + 1);
    return apart <= leeway ? { from, to, apart } : [];
  });
  const partners = new Map<number, number>();
  const taken = new Set<number>();
  for (const { from, to, apart } of close.sort((one, other) => one.apart - other.apart)) {
    if (partners.has(to) || taken.has(from)) continue;
    pairs.push(apart > 0 ? { from, to, recognised: true } : { from, to });
    partners.set(to, from);
    taken.add(from);
  }
  return gaps.flatMap((gap) => splitAtPairs(gap, partners, taken));
}

/** Pairs what is left in order, passing over items when one a little further on is more alike. */
function matchSimilar({ from, to }: Gap, distance: Distance, stop: () => boolean, pairs: Pair[]): void {
  const apart = (i: number, j: number) => {
    const [a, b] = [from[i], to[j]];
    return a === undefined || b === undefined ? Number.POSITIVE_INFINITY : distance(a, b, FAR);
  };
  let [i, j] = [0, 0];
  while (i < from.length && j < to.length) {
    const surplus = to.length - j - (from.length - i);
    let best = { i, j, distance: apart(i, j) };
    const consider = (nextI: number, nextJ: number, skipped: number, spare: number) => {
      const found = apart(nextI, nextJ);
      // Passing over more than the surplus leaves items unpaired on both sides, so it must also beat staying in step.
      if (found < best.distance && (skipped <= spare || found < apart(i + skipped, j + skipped)))
        best = { i: nextI, j: nextJ, distance: found };
    };
    for (let skip = 1; skip <= LOOK_AHEAD + Math.abs(surplus) && best.distance > 1 && !stop(); skip++) {
      consider(i, j + skip, skip, surplus);
      consider(i + skip, j, skip, -surplus);
    }
    if (Number.isFinite(best.distance)) pairs.push({ from: from[best.i], to: to[best.j] });
    [i, j] = [best.i + 1, best.j + 1];
  }
}

/** The pairs of two lists. */
export function match(lists: readonly [List, List], distance: Distance, stop: () => boolean, unordered = false) {
  const [{ texts: a }, { texts: b }] = lists;
  const pairs: Pair[] = [];
  const identical = (from: number, to: number) => a[from] === b[to];
  const same = (from: number, to: number) => identical(from, to) || distance(from, to, 1) === 0;
  let [start, endA, endB] = [0, a.length, b.length];
  // Exact matches go first: among items that differ only in their ids, they show which one is new.
  for (const alike of [identical, same]) {
    for (; start < endA && start < endB && alike(start, start); start++) pairs.push({ from: start, to: start });
    while (start < endA && start < endB && alike(endA - 1, endB - 1)) pairs.push({ from: --endA, to: --endB });
  }
  const whole = { from: range(start, endA), to: range(start, endB) };
  const bounded = (from: number, to: number) => identical(from, to) || (!stop() && same(from, to));
  const gaps = unordered || stop() ? [whole] : matchInOrder(whole, bounded, pairs);
  const unequal = matchMoved(gaps, [a, b], bounded, pairs);
  const unnamed = stop() ? unequal : matchNamed(unequal, lists, distance, pairs);
  for (const gap of unnamed) matchSimilar(gap, distance, stop, pairs);
  return pairs;
}
