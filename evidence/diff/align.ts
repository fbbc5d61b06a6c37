import { diffArrays } from 'diff';

/** Indexes into the two lists. An item that only one list has lacks the other index. */
export interface Pairing {
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  readonly moved?: boolean;
}

export interface Likeness<T> {
  /** How unlike two items are: 0 if only noise differs, Infinity if they must not pair. Counting may stop at `most`. */
  distance(from: T, to: T, most: number): number;
  /** The item exactly, noise included. */
  text(item: T): string;
  /** Whether the search for a better pairing must stop. Items then pair in order, which takes linear time. */
  exhausted(): boolean;
  /** Position means nothing, as among the members of an object. */
  readonly unordered?: boolean;
}

/** Myers' algorithm is quadratic in the number of edits. */
const MOST_EDITS = 300;
const LOOK_AHEAD = 4;
const FAR = 32;

type Distance = (from: number, to: number, most: number) => number;
type Gap = { from: number[]; to: number[] };

const range = (start: number, end: number) => Array.from({ length: end - start }, (_, index) => start + index);

/** Pairs the longest common subsequence, and returns the stretches between its items. */
function matchInOrder(whole: Gap, same: (from: number, to: number) => boolean, pairs: Pairing[]): Gap[] {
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

/** Pairs the items that are the same but stand elsewhere, and returns the gaps without them. */
function matchMoved(gaps: Gap[], same: (from: number, to: number) => boolean, stop: () => boolean, pairs: Pairing[]) {
  const free = new Set(gaps.flatMap(({ to }) => to));
  const found = (from: number): boolean => {
    for (const to of free) {
      if (stop()) break;
      if (!same(from, to)) continue;
      pairs.push({ from, to });
      return free.delete(to);
    }
    return false;
  };
  const left = gaps.map(({ from }) => from.filter((index) => !found(index)));
  return gaps.map(({ to }, index) => ({ from: left[index] ?? [], to: to.filter((item) => free.has(item)) }));
}

/** Pairs what is left in order, passing over items when one a little further on is more alike. */
function matchSimilar({ from, to }: Gap, distance: Distance, stop: () => boolean, pairs: Pairing[]): void {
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

/** Adds the items that found no partner, and puts everything in the order of the second list. */
function complete(pairs: readonly Pairing[], lengthA: number, lengthB: number): Pairing[] {
  const partner = new Map(pairs.map(({ from, to }) => [to, from]));
  const paired = new Set(partner.values());
  const all: Pairing[] = [];
  let next = 0;
  const addRemoved = (end: number) => {
    for (; next < end; next++) if (!paired.has(next)) all.push({ from: next });
  };
  for (let to = 0; to < lengthB; to++) {
    const from = partner.get(to);
    const moved = from !== undefined && from < next;
    if (from !== undefined) addRemoved(from);
    all.push({ from, to, moved });
  }
  addRemoved(lengthA);
  return all;
}

function match(texts: readonly [string[], string[]], distance: Distance, stop: () => boolean, unordered = false) {
  const [a, b] = texts;
  const pairs: Pairing[] = [];
  const identical = (from: number, to: number) => a[from] === b[to];
  const same = (from: number, to: number) => identical(from, to) || distance(from, to, 1) === 0;
  let [start, endA, endB] = [0, a.length, b.length];
  // Exact matches go first: among items that differ only in their ids, they show which one is new.
  for (const alike of [identical, same]) {
    for (; start < endA && start < endB && alike(start, start); start++) pairs.push({ from: start, to: start });
    while (start < endA && start < endB && alike(endA - 1, endB - 1)) pairs.push({ from: --endA, to: --endB });
  }
  const whole = { from: range(start, endA), to: range(start, endB) };
  const bounded = (from: number, to: number) => !stop() && same(from, to);
  const gaps = unordered || stop() ? [whole] : matchInOrder(whole, bounded, pairs);
  for (const gap of matchMoved(gaps, same, stop, pairs)) matchSimilar(gap, distance, stop, pairs);
  return pairs;
}

/** Pairs the items of two lists by content, so that one inserted item leaves every other with its partner. */
export function align<T>(a: readonly T[], b: readonly T[], likeness: Likeness<T>): Pairing[] {
  const [textsA, textsB] = [a.map(likeness.text), b.map(likeness.text)];
  const distance: Distance = (from, to, most) => likeness.distance(a[from] as T, b[to] as T, most);
  const { exhausted, unordered } = likeness;
  // Ties are broken by position, so the lists are always taken in the same order: swapping them mirrors the result.
  const first = textsA.findIndex((text, index) => text !== textsB[index]);
  const swap = a.length === b.length ? (textsA[first] ?? '') > (textsB[first] ?? '') : a.length > b.length;
  const pairs = swap
    ? match([textsB, textsA], (to, from, most) => distance(from, to, most), exhausted, unordered).map(
        ({ from, to }) => ({ from: to, to: from }),
      )
    : match([textsA, textsB], distance, exhausted, unordered);
  return complete(pairs, a.length, b.length);
}
