/** A copy of plain data (a report, a diff) with every string in it, keys aside, passed through `scrub`. */
export function scrubDeep<T>(value: T, scrub: (text: string) => string): T {
  const walk = (node: unknown): unknown => {
    if (typeof node === 'string') return scrub(node);
    if (Array.isArray(node)) return node.map(walk);
    if (typeof node !== 'object' || node === null) return node;
    return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, walk(child)]));
  };
  return walk(value) as T;
}

/** For a table whose keys come from the evidence. */
export const scrubKeys = <T>(table: Readonly<Record<string, T>>, scrub: (text: string) => string): Record<string, T> =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [scrub(key), value]));
