import { type Distance, type List, match, type Pair } from './match.ts';

/** Indexes into the two lists. An item that only one list has lacks the other index. */
export interface Pairing extends Pair {
  readonly moved?: boolean;
}

export interface Matching<T> {
  /** How unlike two items are: 0 if only noise differs, Infinity if they must not pair. Counting may stop at `most`. */
  distance(from: T, to: T, most: number, fromIndex: number, toIndex: number): number;
  /** Lets an item that both moved and changed keep its partner. */
  readonly identity?: {
    /** What the item could be known by. */
    namesOf(item: T): readonly string[];
    /** How far it can be from its partner. */
    leewayOf(item: T): number;
  };
  /** The item exactly, noise included. */
  text(item: T): string;
  /** Whether the search for a better pairing must stop. Items then pair in order, which takes linear time. */
  exhausted(): boolean;
  /** Position means nothing, as among the members of an object. */
  readonly unordered?: boolean;
}

/** Adds the items that found no partner, and puts everything in the order of the second list. */
function complete(pairs: readonly Pair[], lengthA: number, lengthB: number): Pairing[] {
  const byTo = new Array<Pair | undefined>(lengthB);
  const paired = new Uint8Array(lengthA);
  for (const pair of pairs) [byTo[pair.to ?? 0], paired[pair.from ?? 0]] = [pair, 1];
  const all: Pairing[] = [];
  let next = 0;
  const addRemoved = (end: number) => {
    for (; next < end; next++) if (!paired[next]) all.push({ from: next });
  };
  for (let to = 0; to < lengthB; to++) {
    const pair = byTo[to] ?? { to };
    const { from, recognised } = pair;
    // An item that changed is one change wherever it stands, so it has no part in the order.
    const moved = from !== undefined && from < next && !recognised;
    if (from !== undefined && !recognised) addRemoved(from + 1);
    else if (from === undefined) while (next < lengthA && !paired[next]) addRemoved(next + 1);
    else if (from === next) next++;
    all.push(moved ? { ...pair, moved } : pair);
  }
  addRemoved(lengthA);
  return all;
}

/** Pairs the items of two lists by content, so that one inserted item leaves every other with its partner. */
export function align<T>(a: readonly T[], b: readonly T[], matching: Matching<T>): Pairing[] {
  const [textsA, textsB] = [a.map(matching.text), b.map(matching.text)];
  const { exhausted, unordered, identity } = matching;
  const listOf = (items: readonly T[], texts: readonly string[]): List => ({
    texts,
    namesAt: (index) => identity?.namesOf(items[index] as T) ?? [],
    leewayAt: (index) => identity?.leewayOf(items[index] as T) ?? 0,
  });
  const [listA, listB] = [listOf(a, textsA), listOf(b, textsB)];
  const distance: Distance = (from, to, most) => matching.distance(a[from] as T, b[to] as T, most, from, to);
  // Ties are broken by position, so the lists are always taken in the same order: swapping them mirrors the result.
  const first = textsA.findIndex((text, index) => text !== textsB[index]);
  const swap = a.length === b.length ? (textsA[first] ?? '') > (textsB[first] ?? '') : a.length > b.length;
  const pairs = swap
    ? match([listB, listA], (to, from, most) => distance(from, to, most), exhausted, unordered).map((pair) => ({
        ...pair,
        from: pair.to,
        to: pair.from,
      }))
    : match([listA, listB], distance, exhausted, unordered);
  return complete(pairs, a.length, b.length);
}
