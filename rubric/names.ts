/** People write `Permissive TOS` for `permissive-tos`: names compare without regard to case or separator. */
export const foldName = (name: string): string =>
  name
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/[\s_\u2010\u2011-]+/g, '-');

type Named<T> = Readonly<Record<string, T>>;

const spellings = new WeakMap<object, Map<string, string>>();

function keyOf(table: Named<unknown> | undefined, name: string): string | undefined {
  if (!table) return undefined;
  if (!spellings.has(table)) spellings.set(table, new Map(Object.keys(table).map((key) => [foldName(key), key])));
  return spellings.get(table)?.get(foldName(name));
}

/** What one of a rubric's tables holds under a name. Never something inherited, such as `constructor`. */
export function lookUp<T>(table: Named<T> | undefined, name: string | undefined): T | undefined {
  const key = name === undefined ? undefined : keyOf(table, name);
  return key === undefined ? undefined : table?.[key];
}

/** The table's own spelling of a name or, if it has none, the folded one. */
export const spell = (table: Named<unknown> | undefined, name: string): string => keyOf(table, name) ?? foldName(name);
