import { LIMITS } from '../limits.ts';
import { formatPointer } from './pointer.ts';
import { isJsonArray, isJsonObject, type Json, JsonNumber } from './value.ts';

export interface JsonDocument {
  readonly value: Json;
  /** Where the value ends in the text. */
  readonly end: number;
  /** Pointers to the first few members whose key is repeated. `value` holds the last of each. */
  readonly duplicates: readonly string[];
}

interface ParseOptions {
  /** Other text may follow the value. */
  readonly prefix?: boolean;
  /** Leaves out, unparsed and so unvalidated, the members that this value lacks. Much quicker on a large body. */
  readonly only?: Json | undefined;
}

type Member = readonly [key: string | number, start: number, end: number];

const MOST_DUPLICATES = 100;
const NO_MEMBERS: Json = new Map();
const SPACE = /[ \t\n\r]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const LITERALS: Readonly<Record<string, Json>> = { true: true, false: false, null: null };
/** Repeats are bounded, and taken in a loop, because the engine keeps a frame for each. */
const STRING_PART = /[^"\\]*(?:\\[\s\S][^"\\]*){0,256}/y;
const BARE = String.raw`[^"[\]{}]*`;
/** Values down to `depth` levels, up to a bracket that closes or that leads deeper, or a string with an escape. */
function balanced(depth: number): string {
  const nested = depth > 0 ? String.raw`|[[{]${balanced(depth - 1)}[\]}]` : '';
  return String.raw`${BARE}(?:(?:"[^"\\]*"${nested})${BARE}){0,32}`;
}
const BETWEEN_BRACKETS = new RegExp(balanced(2), 'y');

/** Unwinds the parser. It is made once, since most text that is tried as JSON is not. */
const INVALID = new SyntaxError('not JSON');

class Parser {
  readonly duplicates: string[] = [];
  at = 0;
  readonly #text: string;
  readonly #path: (string | number)[] = [];
  #values = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** The next character that is not white space. */
  peek(): string | undefined {
    if (this.#text.charCodeAt(this.at) <= 32) this.#pass(SPACE);
    return this.#text[this.at];
  }

  value(only: Json | undefined): Json {
    const first = this.peek();
    if (first === '"') return this.#string();
    if (first === '{') return this.#object(isJsonObject(only) ? only : undefined);
    if (first === '[') return this.#array(isJsonArray(only) && only.length < 2 ? (only[0] ?? NO_MEMBERS) : undefined);
    const start = this.at;
    if (!this.#pass(SCALAR)) throw INVALID;
    const text = this.#text.slice(start, this.at);
    return text in LITERALS ? (LITERALS[text] ?? null) : new JsonNumber(text);
  }

  /** Goes over an object or a list without reading its values. */
  members(): Member[] {
    const members: Member[] = [];
    const opener = this.peek();
    if (opener !== '{' && opener !== '[') return members;
    const item = () => {
      const key = opener === '[' ? members.length : this.#string();
      if ((opener === '{' && !this.#take(':')) || this.peek() === undefined) throw INVALID;
      const start = this.at;
      this.#skip();
      if (members.push([key, start, this.at]) > LIMITS.jsonValues) throw INVALID;
    };
    this.#each(opener === '{' ? '}' : ']', item);
    return members;
  }

  #array(only: Json | undefined): Json {
    const items: Json[] = [];
    this.#each(']', () => items.push(this.#child(items.length, only)));
    return items;
  }

  #object(only: ReadonlyMap<string, Json> | undefined): Json {
    const members = new Map<string, Json>();
    this.#each('}', () => {
      const key = this.#string();
      if (!this.#take(':')) throw INVALID;
      if (only && !only.has(key)) return this.#skip();
      if (members.has(key) && this.duplicates.length < MOST_DUPLICATES) {
        this.duplicates.push(formatPointer([...this.#path, key]));
      }
      members.set(key, this.#child(key, only?.get(key)));
    });
    return members;
  }

  /** Reads from an opening bracket to `close`. */
  #each(close: string, item: () => void): void {
    if (this.#path.length >= LIMITS.nesting) throw INVALID;
    this.at++;
    if (this.#take(close)) return;
    do item();
    while (this.#take(','));
    if (!this.#take(close)) throw INVALID;
  }

  #child(key: string | number, only: Json | undefined): Json {
    if (++this.#values > LIMITS.jsonValues) throw INVALID;
    this.#path.push(key);
    const value = this.value(only);
    this.#path.pop();
    return value;
  }

  #string(): string {
    if (this.peek() !== '"') throw INVALID;
    const start = this.at;
    this.#passString();
    const inner = this.#text.slice(start + 1, this.at - 1);
    return /[\\\0-\x1f]/.test(inner) ? JSON.parse(`"${inner}"`) : inner;
  }

  #passString(): void {
    this.at++;
    while (this.#text[this.at] !== '"') if (!this.#pass(STRING_PART)) throw INVALID;
    this.at++;
  }

  #skip(): void {
    let depth = 0;
    do {
      const next = this.peek();
      if (next === '"') this.#passString();
      else if (next === '{' || next === '[' || next === '}' || next === ']') {
        depth += next === '{' || next === '[' ? 1 : -1;
        this.at++;
      } else if (!this.#pass(depth === 0 ? SCALAR : BETWEEN_BRACKETS)) throw INVALID;
      if (depth > 0) this.#pass(BETWEEN_BRACKETS);
    } while (depth > 0);
  }

  #take(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  /** Moves past what a sticky pattern matches here, and says whether that was anything. */
  #pass(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.#text) || pattern.lastIndex === this.at) return false;
    this.at = pattern.lastIndex;
    return true;
  }
}

/** Reads JSON (RFC 8259) without losing a digit. Gives nothing for other text, or past a limit on nesting or values. */
export function parseJson(text: string, { prefix = false, only }: ParseOptions = {}): JsonDocument | undefined {
  const parser = new Parser(text);
  try {
    const value = parser.value(only);
    const { at: end, duplicates } = parser;
    return prefix || parser.peek() === undefined ? { value, end, duplicates } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Where each value of an object or a list is written. None for any other text. The values are not validated. */
export function membersAt(text: string): Member[] {
  try {
    return new Parser(text).members();
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}
