// Reads a document through one layout of a profile, into a document in our shape that remembers where each value is from.
import { formatPointer } from '../../schema/exact-json.ts';
import { isRecord } from '../../schema/plain-data.ts';
import type { Place } from '../../schema/text.ts';
import type { Validator } from '../../schema/validation.ts';
import { conform, shown } from '../document/conform.ts';
import { type Document, type DocumentFault, type Keys, valueAt } from '../document/document.ts';
import { foldName } from '../names.ts';
import { type Match, select } from './select.ts';

/** A value, with the field of the layout that led to it. */
export class Found<Field extends string = string> implements Match {
  readonly field: Field;
  readonly steps: Match['steps'];
  readonly keys: Match['keys'];
  readonly value: unknown;

  constructor(field: Field, { steps, keys, value }: Match) {
    this.field = field;
    this.steps = steps;
    this.keys = keys;
    this.value = value;
  }

  /** The same place, standing for another value. */
  as(value: unknown): Found<Field> {
    return new Found(this.field, { steps: this.steps, keys: this.keys, value });
  }
}

/** Our shape, with a `Found` for each value. What is `undefined` is left out. */
export type Tree = Found | undefined | readonly Tree[] | { readonly [key: string]: Tree };

function plain(tree: Tree): unknown {
  if (tree === undefined || tree instanceof Found) return structuredClone(tree?.value);
  if (Array.isArray(tree)) return tree.map(plain);
  const members = Object.entries(tree).map(([key, member]) => [key, plain(member)] as const);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** The value that `keys` lead to or into, or else the first one beneath them; and the keys that are left over. */
function sourceOf(tree: unknown, keys: Keys): { found: Found; rest: Keys } | undefined {
  if (tree instanceof Found) return { found: tree, rest: keys };
  if (keys.length > 0) return sourceOf(valueAt(tree, keys.slice(0, 1)), keys.slice(1));
  return Object.values(tree ?? {}).reduce<ReturnType<typeof sourceOf>>(
    (first, each) => first ?? sourceOf(each, []),
    undefined,
  );
}

/** Merges two values. Returns nothing if they disagree on anything that both give. */
function merge(own: unknown, mapped: unknown): unknown {
  if (own === undefined || mapped === undefined || own === mapped) return own ?? mapped ?? null;
  const lists = Array.isArray(own) && Array.isArray(mapped) && own.length === mapped.length;
  if (!lists && !(isRecord(own) && isRecord(mapped))) return undefined;
  const members = Object.keys({ ...own, ...mapped }).map(
    (key) => [key, merge(valueAt(own, [key]), valueAt(mapped, [key]))] as const,
  );
  if (members.some(([, value]) => value === undefined)) return undefined;
  return lists ? members.map(([, value]) => value) : Object.fromEntries(members);
}

/** Tables whose names are the file's to choose, so that a profile cannot add to them. */
const TABLES = ['dimensions', 'bonuses', 'findings', 'verdicts', 'blockers'];

export class Mapping<Field extends string> {
  /** Where the layout does not fit the file. Each has the place of the profile's line. */
  readonly faults: DocumentFault[] = [];
  /** Every value that was read. */
  readonly used: Found[] = [];
  /** Restricts every pointer to one of the file's items, such as one probe of several. */
  within: readonly Match[] = [];

  readonly source: Document;
  readonly layout: Readonly<Partial<Record<Field, string>>>;
  readonly #placeOf: (field: string) => Place;

  /** `placeOf` gives the profile's line for a field. */
  constructor(source: Document, layout: Mapping<Field>['layout'], placeOf: (field: string) => Place) {
    this.source = source;
    this.layout = layout;
    this.#placeOf = placeOf;
  }

  /** `what` finishes the sentence "`score` points to /total, where entry.yaml has …". */
  fault(field: string, what: string, keys?: Keys): void {
    const pointer = String(valueAt(this.layout, [field]));
    const { file, line } = this.source.place(keys ?? []);
    const exactly = keys && pointer.includes('*') ? ` (${formatPointer(keys)})` : '';
    const message = `\`${field}\` points to ${pointer}${exactly}, where ${keys ? `${file}:${line}` : file} has ${what}`;
    this.faults.push({ kind: 'type', message, place: this.#placeOf(field) });
  }

  /** Each value of a field; with `item`, those that belong to that item. */
  all(field: Field, item?: Match): Found<Field>[] {
    const pointer = this.layout[field];
    const matches = pointer ? select(this.source.value, pointer, [...(item ? [item] : []), ...this.within]) : [];
    const found = matches.map((match) => new Found(field, match));
    for (const each of found) this.used.push(each);
    return found;
  }

  /** `rule` says why a second value is a fault. */
  one(field: Field, item?: Match, rule = 'there can be only one'): Found<Field> | undefined {
    const [first, second] = this.all(field, item);
    if (second) this.fault(field, `a second value, and ${rule}`, second.keys);
    return first;
  }

  /** A map from each name to what `member` makes of its item. Nothing if there are no names. */
  table(names: readonly Found<Field>[], member: (name: Found<Field>) => Tree): Tree {
    const seen = new Set<string>();
    for (const { field, keys, value } of names) {
      if (typeof value !== 'string') this.fault(field, `${shown(value)}, which is not a name`, keys);
      else if (seen.has(foldName(value))) this.fault(field, `the name ${shown(value)} again`, keys);
      seen.add(foldName(String(value)));
    }
    return names.length > 0 ? Object.fromEntries(names.map((name) => [name.value, member(name)])) : undefined;
  }

  /** The tree as a document. `own` holds the keys that the file has in our shape, which cannot be mapped elsewhere. */
  finish(tree: Record<string, Tree>, own: Record<string, unknown>, validate: Validator<unknown>): Document {
    const inSource = (keys: Keys): Keys => {
      const source = sourceOf(tree, keys);
      return source ? [...source.found.keys, ...source.rest] : keys;
    };
    const value: Record<string, unknown> = Object(plain(tree));
    const { place, written } = this.source;
    const mapped: Document = {
      value,
      faults: [],
      place: (keys) => place(inSource(keys)),
      written: (keys) => written(inSource(keys)),
    };
    const refuse = (keys: Keys, why: string) => {
      const found = (sourceOf(tree, keys) ?? sourceOf(tree, keys.slice(0, -1)))?.found;
      if (found && keys.length > 0) this.fault(found.field, `${shown(found.value)}: ${why}`, found.keys);
      Reflect.deleteProperty(value, keys[0] ?? '');
    };
    for (const { keys, message } of conform(mapped, validate).faults) refuse(keys, message.replace(/, and is .*/, ''));
    for (const [key, kept] of Object.entries(own).filter(([key]) => Object.hasOwn(tree, key))) {
      const both = merge(kept, valueAt(value, [key]));
      const grown = TABLES.includes(key) && Object.keys(both ?? {}).length > Object.keys(kept ?? {}).length;
      if (both === undefined || grown)
        refuse([key], `the file has another \`${key}\` in probeseal's own shape, and that one counts`);
      value[key] = both === undefined || grown ? kept : both;
    }
    return mapped;
  }
}

/** The first reading with no misfit or, if each has some, the one with the fewest. */
export const bestFit = <Reading extends { readonly misfits: readonly unknown[] }>(
  readings: readonly Reading[],
): Reading | undefined => readings.toSorted((a, b) => a.misfits.length - b.misfits.length)[0];
