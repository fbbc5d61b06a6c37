import { LIMITS } from '../limits.ts';
import { formatPointer } from './pointer.ts';
import { isJsonArray, isJsonObject, type Json, JsonNumber } from './value.ts';

export interface JsonDocument {
  readonly value: Json;
  /** Where the value ends in the text. */
  readonly end: number;
  /** Pointers to the first few members whose key is repeated. `value` holds the last of each. */
  readonly duplicates: readonly string[];
  /** The arrays and objects of which a quote leaves something out, each with the number of items before every gap. */
  readonly gaps: ReadonlyMap<Json, readonly number[]>;
}

interface ParseOptions {
  /**
   * Reads JSON as a person quotes it: `…` or `...` for members, items or all that is left, comments, a comma too many,
   * and lines wrapped inside a string.
   */
  readonly quote?: boolean;
  /** Other text may follow the value, as it always may in a quote. */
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
const ELLIPSIS = String.raw`(?:…|\.{3,6})`;
const GAP = new RegExp(
  [
    `"${ELLIPSIS}" ?: ?"?${ELLIPSIS}"?`,
    String.raw`"${ELLIPSIS}(?: ?\(?\d{1,9} more[^"\n]{0,40})?"`,
    String.raw`-?\d{1,30}(?:\.\d{1,30})?${ELLIPSIS}`,
    String.raw`${ELLIPSIS}(?: ?(?:\([^()\n]{0,80}\)|\+?\d{1,9} [a-z][\w ]{0,40}|[a-z][a-z ]{0,40}(?=${ELLIPSIS})|\[[a-z][\w ]{4,40}\]))?`,
    String.raw`\[(?:redacted|masked|truncated)\]|<[^<>\n]{1,80}>`,
  ].join('|'),
  'iy',
);
/** A flattened line comment has lost its end, so it stops where JSON seems to go on. */
const COMMENT = /\/\*[^*]{0,200}\*\/|(?:\/\/|#)[^\n"{}[\]]{0,200}/y;
const MORE_JSON = /["{[\]}\d-]|(?:true|false|null)\b/y;
const CUT_STRING = new RegExp(String.raw`"[^"\n]{0,4096}?${ELLIPSIS}(?=[^"]{0,200}$)`, 'y');

/** Unwinds the parser. It is made once, since most text that is tried as JSON is not. */
const INVALID = new SyntaxError('not JSON');

class Parser {
  readonly duplicates: string[] = [];
  readonly gaps = new Map<Json, number[]>();
  at = 0;
  readonly #text: string;
  readonly #quote: boolean;
  readonly #path: (string | number)[] = [];
  /** The last thing read was an ellipsis, so a quote may stop here with its brackets open. */
  #mayStop = false;
  #values = 0;

  constructor(text: string, quote: boolean) {
    this.#text = text;
    this.#quote = quote;
  }

  /** The next character that is not white space. */
  peek(): string | undefined {
    if (this.#text.charCodeAt(this.at) <= 32) this.#pass(SPACE);
    return this.#text[this.at];
  }

  value(only: Json | undefined): Json {
    const first = this.peek();
    this.#mayStop = false;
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
    this.#each(opener === '{' ? '}' : ']', () => {}, item);
    return members;
  }

  #array(only: Json | undefined): Json {
    const items: Json[] = [];
    const gap = () => this.#markGap(items, items.length);
    this.#each(']', gap, () => items.push(this.#child(items.length, only)));
    return items;
  }

  #object(only: ReadonlyMap<string, Json> | undefined): Json {
    const members = new Map<string, Json>();
    const gap = () => this.#markGap(members, members.size);
    this.#each('}', gap, () => {
      const key = this.#string();
      if (this.#mayStop) return gap();
      if (!this.#take(':')) throw INVALID;
      if (this.#gap()) return gap();
      if (only && !only.has(key)) return this.#skip();
      if (members.has(key) && this.duplicates.length < MOST_DUPLICATES) {
        this.duplicates.push(formatPointer([...this.#path, key]));
      }
      members.set(key, this.#child(key, only?.get(key)));
    });
    return members;
  }

  /** Reads from an opening bracket to `close`. */
  #each(close: string, gap: () => void, item: () => void): void {
    if (this.#path.length >= LIMITS.nesting) throw INVALID;
    this.at++;
    let separated = true;
    while (!this.#take(close)) {
      if (this.#gap()) {
        gap();
        this.#take(',');
        separated = true;
      } else if (this.#mayStop && !this.#sees(MORE_JSON)) {
        gap();
        return;
      } else {
        if (!separated) throw INVALID;
        item();
        separated = this.#take(',');
        if (separated && !this.#quote && this.peek() === close) throw INVALID;
      }
    }
    this.#mayStop = false;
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
    this.#mayStop = this.#quote && this.#pass(CUT_STRING);
    if (!this.#mayStop) this.#passString();
    const inner = this.#text.slice(start + 1, this.#mayStop ? this.at : this.at - 1);
    if (!/[\\\0-\x1f]/.test(inner)) return inner;
    return JSON.parse(`"${this.#quote ? inner.replace(/[\0-\x1f]/g, ' ') : inner}"`);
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

  #gap(): boolean {
    if (!this.#quote) return false;
    this.peek();
    if (this.#pass(COMMENT)) return true;
    const found = this.#pass(GAP);
    this.#mayStop ||= found;
    return found;
  }

  #markGap(container: Json, before: number): void {
    const gaps = this.gaps.get(container) ?? [];
    if (gaps.at(-1) !== before) gaps.push(before);
    this.gaps.set(container, gaps);
  }

  #take(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.#text);
  }

  /** Moves past what a sticky pattern matches here, and says whether that was anything. */
  #pass(pattern: RegExp): boolean {
    if (!this.#sees(pattern) || pattern.lastIndex === this.at) return false;
    this.at = pattern.lastIndex;
    return true;
  }
}

/** Reads JSON (RFC 8259) without losing a digit. Gives nothing for other text, or past a limit on nesting or values. */
export function parseJson(
  text: string,
  { quote = false, prefix = quote, only }: ParseOptions = {},
): JsonDocument | undefined {
  const parser = new Parser(text, quote);
  try {
    const value = parser.value(only);
    const { at: end, duplicates, gaps } = parser;
    return prefix || parser.peek() === undefined ? { value, end, duplicates, gaps } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Where each value of an object or a list is written. None for any other text. The values are not validated. */
export function membersAt(text: string): Member[] {
  try {
    return new Parser(text, false).members();
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}
