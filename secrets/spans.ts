export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How many of `count` ascending numbers are at most `limit`. */
export function countAtMost(count: number, numberAt: (index: number) => number, limit: number): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numberAt(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of the first span that ends after a position. The spans are in order, and apart. */
export const firstAfter = (spans: readonly Span[], position: number): number =>
  countAtMost(spans.length, (index) => spans[index]?.end ?? 0, position);

/** The spans are in order, and apart. */
export const overlapsAny = (spans: readonly Span[], { start, end }: Span): boolean =>
  (spans[firstAfter(spans, start)]?.start ?? end) < end;

/** Spans in order, with those that overlap made one. `join` is given the earlier or wider of two first. */
export function mergeSpans<T extends Span>(spans: readonly T[], join = (first: T, _second: T) => first): T[] {
  const merged: T[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) merged.push(span);
    else merged[merged.length - 1] = { ...join(last, span), start: last.start, end: Math.max(last.end, span.end) };
  }
  return merged;
}
