import type { Entry } from '../schema/generated/entry.ts';
import { validate } from '../schema/generated/validate-entry.js';
import { isRecord } from '../schema/plain-data.ts';
import type { Place } from '../schema/text.ts';
import { isNone, isPlaceholder } from './claim.ts';
import { conform } from './document/conform.ts';
import { type DocumentFault, exactJson, readDocument, valueAt } from './document/document.ts';

export type { Condition, Entry } from '../schema/generated/entry.ts';

export interface EntryFile {
  readonly path: string;
  /** The known keys that hold valid values. Empty if the file does not parse. */
  readonly value: Entry;
  /** False if the file is not a YAML or JSON mapping at all. */
  readonly parsed: boolean;
  /** Why it does not parse, or which values have the wrong type. */
  readonly faults: readonly DocumentFault[];
  /** Numbers in quotes, which were read as numbers. */
  readonly quoted: readonly DocumentFault[];
  /** The keys that every entry in our shape has, and this one does not. */
  readonly lacks: readonly string[];
  /** Where the value at these keys stands, or else its nearest parent. */
  place(...keys: (string | number)[]): Place;
  /** The value at these keys as JSON text, with every number exactly as written, however large. */
  exactJson(...keys: (string | number)[]): string | undefined;
}

const ESSENTIAL_KEYS = ['slug', 'verdict', 'dimensions', 'rubric.sha256'];

/** Ways to write a blocker, or to leave a key open, that the schema does not spell out. */
function expandShorthand(entry: Record<string, unknown>): void {
  if (typeof entry.blocker === 'string') entry.blocker = { kind: entry.blocker };
  const kind = valueAt(entry, ['blocker', 'kind']);
  if (entry.blocker === false || (typeof kind === 'string' && (isNone(kind) || isPlaceholder(kind))))
    delete entry.blocker;
  for (const [key, value] of Object.entries(entry))
    if (typeof value === 'string' && isPlaceholder(value)) delete entry[key];
}

export function readEntry(path: string, bytes: Uint8Array): EntryFile {
  const document = readDocument(path, bytes);
  const root = document.value;
  if (isRecord(root)) expandShorthand(root);
  const { faults, quoted } =
    root === undefined || root === null ? { faults: [], quoted: [] } : conform(document, validate);
  // A list with an item left out would say something else, so a fault anywhere under a key voids all of it.
  const invalid = new Set(faults.map(({ keys }) => keys[0]));
  const valid = Object.fromEntries(Object.entries(isRecord(root) ? root : {}).filter(([key]) => !invalid.has(key)));
  return {
    path,
    value: validate(valid) ? valid : {},
    parsed: root === null || isRecord(root),
    faults: [...document.faults, ...faults],
    quoted,
    lacks: ESSENTIAL_KEYS.filter((key) => valueAt(root, key.split('.')) === undefined),
    place: (...keys) => document.place(keys),
    exactJson: (...keys) => exactJson(document, keys),
  };
}

/** In our shape and free of faults, so that a list that it leaves out is an empty one. */
export const isWholeEntry = (entry: EntryFile): boolean => entry.lacks.length === 0 && entry.faults.length === 0;
