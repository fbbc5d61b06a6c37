import type { Entry } from '../schema/generated/entry.ts';
import type { Place, TextFile } from '../schema/text.ts';

export type { Condition, Entry } from '../schema/generated/entry.ts';

export interface EntryFile {
  readonly path: string;
  /** The known keys that hold valid values. Empty if the file does not parse. */
  readonly value: Entry;
  /** Where the value at these keys stands, or else its nearest parent. */
  place(...keys: (string | number)[]): Place;
  /** The value at these keys as JSON text, with every number exactly as written, however large. */
  exactJson(...keys: (string | number)[]): string | undefined;
}

export const looksLikeEntry = (file: TextFile): boolean => /^slug:/m.test(file.text);

export function readEntry(path: string, _bytes: Uint8Array): EntryFile {
  return { path, value: {}, place: () => ({ file: path, line: 1, offset: 0 }), exactJson: () => undefined };
}
