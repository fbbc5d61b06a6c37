import { type Distance, match, type Pair } from './match.ts';

/** Indexes into the two lists. An item that only one list has lacks the other index. */
export interface Pairing extends Pair {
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

/** Adds the items that found no partner, and puts everything in the order of the second list. */
function complete(pairs: readonly Pair[], lengthA: number, lengthB: number): Pairing[] {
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
    if (from !== undefined) addRemoved(from + 1);
    else while (next < lengthA && !paired.has(next)) addRemoved(next + 1);
    all.push({ from, to, moved });
  }
  addRemoved(lengthA);
  return all;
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
