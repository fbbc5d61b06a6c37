import type { Entry } from '../schema/generated/entry.ts';
import { validate } from '../schema/generated/validate-entry.js';
import { isRecord } from '../schema/plain-data.ts';
import type { Place } from '../schema/text.ts';
import { isNone, isPlaceholder } from './claim.ts';
import { conform, type KeyFault } from './document/conform.ts';
import { type Document, type DocumentFault, exactJson, readDocument, valueAt } from './document/document.ts';
import { bareDigest, mapEntry } from './profile/entry.ts';
import type { ProfileFile } from './profile/profile.ts';

export type { Entry } from '../schema/generated/entry.ts';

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
  /** Where the profile's pointers do not fit the file. Each has the place of the profile's line. */
  readonly misfits: readonly DocumentFault[];
  /** Whether the file is in another shape, and so may use this key of ours for something else. */
  isForeign(key: keyof Entry): boolean;
  /** False if the file is in a shape that has no place for a blocker, so that naming none says nothing. */
  readonly keepsBlocker: boolean;
  /** In our shape, with its faulty keys too. */
  readonly document: Document;
  /** In its own shape, with the keys that nothing reads. */
  readonly source: Document;
  /** Where the value at these keys stands, or else its nearest parent. */
  place(...keys: (string | number)[]): Place;
  /** The value at these keys as JSON text, with every number exactly as written, however large. */
  exactJson(...keys: (string | number)[]): string | undefined;
}

const CONDITIONS = ['pass_when', 'because'];
const ESSENTIAL_KEYS = ['slug', 'verdict', 'dimensions', 'rubric.sha256'];

/** An index may give a target's slug only as the name of its entry's file, or of that file's folder. */
const slugFor = (path: string): string | undefined => /([^/\\]+?)(?:[/\\](?:entry|index))?\.\w+$/.exec(path)?.[1];

/** Ways to write a blocker, or to leave a key open, that the schema does not spell out. */
function expandShorthand(entry: Record<string, unknown>): void {
  if (typeof entry.blocker === 'string') entry.blocker = { kind: entry.blocker };
  const kind = valueAt(entry, ['blocker', 'kind']);
  if (entry.blocker === false || (typeof kind === 'string' && (isNone(kind) || isPlaceholder(kind))))
    delete entry.blocker;
  for (const [key, value] of Object.entries(entry))
    if (typeof value === 'string' && isPlaceholder(value)) delete entry[key];
}

/** The keys that hold valid values. A list with an item left out would say something else, so a fault anywhere under a key voids all of it. */
function validKeys(document: Document) {
  const root = document.value;
  if (isRecord(root)) expandShorthand(root);
  const { faults, quoted } =
    root === undefined || root === null ? { faults: [], quoted: [] } : conform(document, validate);
  const invalid = new Set(faults.map(({ keys }) => keys[0]));
  const valid = Object.fromEntries(Object.entries(isRecord(root) ? root : {}).filter(([key]) => !invalid.has(key)));
  const lacks = ESSENTIAL_KEYS.filter((key) => valueAt(root, key.split('.')) === undefined);
  return { value: validate(valid) ? valid : {}, faults, quoted, lacks };
}

/**
 * Whether a fault shows that the entry is in another shape, such as a list where ours has a map, or a digest with a
 * prefix. A word where a number belongs is only a mistake.
 */
function isOtherShape(document: Document, { keys, wanted }: KeyFault): boolean {
  const value = valueAt(document.value, keys);
  return (
    !CONDITIONS.includes(keys[0] ?? '') &&
    keys.length > 0 &&
    (typeof value === 'object' || wanted.includes('array') || wanted.includes('object') || bareDigest(value) !== value)
  );
}

/** `transcript` is the sha256 of the run's transcript, by which a profile picks one probe of several. */
export function readEntry(path: string, bytes: Uint8Array, profile?: ProfileFile, transcript?: string): EntryFile {
  const source = readDocument(path, bytes);
  // Reading in our shape rewrites values, which the profile must see as they are written.
  const copy = profile ? { ...source, value: structuredClone(source.value) } : source;
  const own = validKeys(copy);
  const foreign = own.lacks.length > 0 || own.faults.some((fault) => isOtherShape(copy, fault));
  const reading =
    profile && isRecord(source.value) ? mapEntry(source, { ...own.value }, profile, transcript) : undefined;
  // A layout may use our keys in another way, as `rubric.sha256: /rubric` does. It is not meant for an entry in our shape.
  const mapped = !foreign && reading?.misfits.length && !reading.readsOtherKeys ? undefined : reading;
  const document = mapped?.document ?? copy;
  if (mapped && isRecord(document.value)) document.value.slug ??= slugFor(path);
  const { value, lacks } = mapped ? validKeys(document) : own;
  const stands = ({ keys: [key = ''] }: KeyFault) =>
    !mapped || ((!foreign || CONDITIONS.includes(key)) && !mapped.keys.includes(key));
  return {
    path,
    value,
    parsed: source.value === null || isRecord(source.value),
    faults: [...source.faults, ...own.faults.filter(stands)],
    quoted: mapped ? [] : own.quoted,
    lacks,
    misfits: mapped?.misfits ?? [],
    isForeign: (key) => lacks.length > 0 || (foreign && !mapped?.keys.includes(key)),
    keepsBlocker: !foreign || mapped?.layout['blocker.kind'] !== undefined,
    document,
    source,
    place: (...keys) => document.place(keys),
    exactJson: (...keys) => exactJson(document, keys),
  };
}

/** In our shape and free of faults, so that a list that it leaves out is an empty one. */
export const isWholeEntry = ({ lacks, faults, misfits }: EntryFile): boolean =>
  lacks.length + faults.length + misfits.length === 0;
