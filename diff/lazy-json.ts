// Parsed JSON takes some twenty times the memory of its text. So a large body stays text, and is opened a level at a time.
import {
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonNumber,
  membersAt,
  parseJson,
  stringifyJson,
} from '../schema/exact-json.ts';

/** In characters. */
export const LARGE = 2 ** 20;
/** Each level reads its text once more. */
const MOST_LEVELS = 16;

/** A JSON value that is still text. */
export class LazyJson {
  readonly text: string;
  readonly level: number;

  constructor(text: string, level = 0) {
    this.text = text;
    this.level = level;
  }
}

type Open = null | boolean | string | JsonNumber | readonly Value[] | ReadonlyMap<string, Value>;

/** JSON, any part of which may still be text. */
export type Value = Open | LazyJson;

export const isList = (value: Value | undefined): value is readonly Value[] => isJsonArray(value as Json);
export const isMap = (value: Value | undefined): value is ReadonlyMap<string, Value> => isJsonObject(value as Json);

/** A list or object whose members are still text. Nothing if the text is anything else, is empty, or has more after it. */
export function splitJson(text: string, level = 0): Open | undefined {
  const members = membersAt(text);
  const [key, , end] = members.at(-1) ?? [];
  if (key === undefined || text.slice(end).trim().length !== 1) return undefined;
  const lazy = ([, from, to]: (typeof members)[number]) => new LazyJson(text.slice(from, to), level + 1);
  return typeof key === 'number' ? members.map(lazy) : new Map(members.map((each) => [String(each[0]), lazy(each)]));
}

/** Nothing keeps the result. A part that turns out not to be JSON is compared as text. */
export function expand(value: Value): Open;
export function expand(value: Value | undefined): Open | undefined;
export function expand(value: Value | undefined): Open | undefined {
  if (!(value instanceof LazyJson)) return value;
  const { text, level } = value;
  const split = text.length > LARGE / 16 && level < MOST_LEVELS ? splitJson(text, level) : undefined;
  if (split !== undefined) return split;
  const document = parseJson(text);
  return document ? document.value : text;
}

/** Equal texts mean equal values. */
export function textOf(value: Value): string {
  if (value instanceof LazyJson) return value.text;
  if (isList(value)) return `[${value.map(textOf).join()}]`;
  if (!isMap(value)) return stringifyJson(value);
  return `{${Array.from(value, ([key, member]) => `${JSON.stringify(key)}:${textOf(member)}`).join()}}`;
}
