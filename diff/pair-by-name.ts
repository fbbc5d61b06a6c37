import { align } from './align.ts';
import type { Sides } from './model.ts';
import { Position } from './position.ts';
import type { Comparer } from './values.ts';

/** Pairs things whose names are equal, and then those whose names differ only in ids and times. */
export function pairByName<T>(comparer: Comparer, a: readonly T[], b: readonly T[], nameOf: (item: T) => string) {
  const [namedA, namedB] = [
    new Map(a.map((item) => [nameOf(item), item])),
    new Map(b.map((item) => [nameOf(item), item])),
  ];
  const onlyA = [...namedA.keys()].filter((name) => !namedB.has(name));
  const onlyB = [...namedB.keys()].filter((name) => !namedA.has(name));
  const similar = align(onlyA, onlyB, {
    distance: (from, to) => (comparer.distance(from, to, Position.ROOT) === 0 ? 0 : Number.POSITIVE_INFINITY),
    text: (name) => name,
    exhausted: comparer.exhausted,
    unordered: true,
  });
  const named = (items: ReadonlyMap<string, T>, name: string | undefined) =>
    name === undefined ? name : items.get(name);
  return [
    ...[...namedB].filter(([name]) => namedA.has(name)).map(([name, to]) => ({ from: namedA.get(name), to })),
    ...similar.map(({ from = -1, to = -1 }) => ({ from: named(namedA, onlyA[from]), to: named(namedB, onlyB[to]) })),
  ] satisfies Sides<T | undefined>[];
}
