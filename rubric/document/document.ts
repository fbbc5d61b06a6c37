import { LIMITS } from '../../schema/limits.ts';
import { isRecord, parseJsonQuietly } from '../../schema/plain-data.ts';
import { type Place, TextFile } from '../../schema/text.ts';
import { formatSize } from '../../schema/words.ts';
import { type Keys, parseYaml, TOO_DEEP, type Yaml, type YamlFault } from './yaml.ts';

export type { Keys };

export interface DocumentFault {
  readonly kind: YamlFault['kind'] | 'type';
  /** A clause, such as "it gives the key `score` twice". */
  readonly message: string;
  readonly place: Place;
}

/** An entry or a rubric as plain data, in YAML or JSON. */
export interface Document {
  /** Absent if there are faults. */
  readonly value: unknown;
  readonly faults: readonly DocumentFault[];
  /** Where the value at `keys` stands, or else its nearest parent. */
  place(keys: Keys): Place;
  /** A scalar as it was written: `1.0`, `007` or `12e3`, which all parse to numbers that print otherwise. */
  written(keys: Keys): string | undefined;
}

/** Follows own keys only, so that `constructor` is a name like any other. */
export const valueAt = (root: unknown, keys: Keys): unknown =>
  keys.reduce<unknown>(
    (node, key) =>
      typeof node === 'object' && node && Object.prototype.propertyIsEnumerable.call(node, key)
        ? Reflect.get(node, key)
        : undefined,
    root,
  );

/** The number of keys at all depths: infinite past the nesting limit, as with an alias that holds itself. */
function countKeys(value: unknown, depth = 0): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (depth >= LIMITS.nesting) return Number.POSITIVE_INFINITY;
  const children = Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (const child of children) if (Number.isFinite(count)) count += countKeys(child, depth + 1);
  return count;
}

/** JSON needs no YAML parser, unless it repeats a key: then it has more colons outside its strings than keys. */
function parsePlainJson(text: string): unknown {
  const value = parseJsonQuietly(text);
  if (value === undefined) return undefined;
  const bare = text.replace(/\\./g, '').replace(/"[^"]*"/g, '');
  return bare.split(':').length - 1 === countKeys(value) ? value : undefined;
}

function refuse(file: TextFile, faults: readonly YamlFault[]): Document {
  return {
    value: undefined,
    faults: faults.map(({ kind, message, index }) => ({ kind, message, place: file.place(index) })),
    place: () => file.place(0),
    written: () => undefined,
  };
}

/** Never throws: whatever is wrong with the bytes is in `faults`. */
export function readDocument(path: string, bytes: Uint8Array): Document {
  if (bytes.length > LIMITS.documentBytes) {
    const message = `it is over the limit of ${formatSize(LIMITS.documentBytes)}`;
    return refuse(new TextFile(path, new Uint8Array()), [{ kind: 'limit', message, index: 0 }]);
  }
  const file = new TextFile(path, bytes);
  let parsed: Yaml | undefined;
  const yaml = () => (parsed ??= parseYaml(file.text));
  const value = parsePlainJson(file.text) ?? yaml().value;
  if (value === undefined) return refuse(file, yaml().faults);
  if (parsed && !Number.isFinite(countKeys(value)))
    return refuse(file, [{ kind: 'limit', message: TOO_DEEP, index: 0 }]);
  return {
    value,
    faults: [],
    place: (keys) => file.place(yaml().find(keys).index),
    written: (keys) => yaml().find(keys).written,
  };
}

/** The value at `keys` as JSON text, with every number exactly as written, however large. */
export function exactJson(document: Document, keys: Keys): string | undefined {
  const value = valueAt(document.value, keys);
  const child = (key: string | number) => exactJson(document, [...keys, key]);
  if (Array.isArray(value)) return `[${value.map((_, index) => child(index)).join()}]`;
  if (isRecord(value)) {
    const members = Object.keys(value).map((key) => `${JSON.stringify(key)}:${child(key)}`);
    return `{${members.join()}}`;
  }
  const digits = typeof value === 'number' && document.written(keys)?.replace(/^(?:\+|(-))?0*(?=\d)/, '$1');
  return digits && /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(digits) ? digits : JSON.stringify(value);
}
