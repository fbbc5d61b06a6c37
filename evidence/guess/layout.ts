/** A layout of a profile: `in`, and the pointer of each field that was found. */
export type Pointers = Readonly<Record<string, string>>;

/** A layout while it is guessed. */
export type Draft<Layout> = { -readonly [Field in keyof Layout]?: string | undefined };

/** The top folder that holds a file, or the file itself at the top. */
export const homeOf = (path: string): string => path.split('/')[0] ?? path;

export const found = (draft: Draft<Pointers>): Pointers =>
  Object.fromEntries(Object.entries(draft).flatMap(([field, pointer]) => (pointer ? [[field, pointer]] : [])));
