// JSON as a person quotes it: `…` or `...` for members, items or all that is left, comments, a comma too many,
// and lines wrapped inside a string.

import { Body, type Passage } from '../../schema/body.ts';
import { formatPointer, type Json, type JsonDocument, parseJson } from '../../schema/exact-json.ts';
import { LIMITS } from '../../schema/limits.ts';

export interface LooseDocument extends JsonDocument {
  /** The arrays and objects of which something is left out. */
  readonly gaps: ReadonlySet<Json>;
}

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
const MOST_DUPLICATES = 100;

/** Unwinds the reader. It is made once, since most text that is tried as JSON is not. */
const INVALID = new SyntaxError('not JSON');

class LooseJsonReader {
  readonly duplicates: string[] = [];
  readonly gaps = new Set<Json>();
  at = 0;
  readonly #text: string;
  readonly #path: (string | number)[] = [];
  /** The last thing read was an ellipsis, so the quote may stop here with its brackets open. */
  #mayStop = false;
  #values = 0;

  constructor(text: string) {
    this.#text = text;
  }

  value(): Json {
    const first = this.#peek();
    this.#mayStop = false;
    if (++this.#values > LIMITS.jsonValues) throw INVALID;
    if (first === '"') return this.#string();
    if (first === '{') return this.#object();
    if (first === '[') return this.#array();
    const scalar = parseJson(this.#pass(/[\w.+-]{1,1000}/y));
    if (!scalar) throw INVALID;
    return scalar.value;
  }

  #array(): Json {
    const items: Json[] = [];
    return this.#each(items, ']', () => items.push(this.#child(items.length)));
  }

  #object(): Json {
    const members = new Map<string, Json>();
    return this.#each(members, '}', () => {
      const key = this.#string();
      if (!this.#mayStop && !this.#take(':')) throw INVALID;
      if (this.#mayStop || this.#gap()) return this.gaps.add(members);
      if (members.has(key) && this.duplicates.length < MOST_DUPLICATES) {
        this.duplicates.push(formatPointer([...this.#path, key]));
      }
      return members.set(key, this.#child(key));
    });
  }

  /** Reads from an opening bracket to `close`. */
  #each(container: Json, close: string, item: () => unknown): Json {
    if (this.#path.length >= LIMITS.nesting) throw INVALID;
    this.at++;
    for (let separated = true; !this.#take(close); ) {
      const isGap = this.#gap();
      MORE_JSON.lastIndex = this.at;
      const stops = !isGap && this.#mayStop && !MORE_JSON.test(this.#text);
      if (isGap || stops) this.gaps.add(container);
      else if (separated) item();
      else throw INVALID;
      if (stops) return container;
      separated = this.#take(',') || isGap;
    }
    this.#mayStop = false;
    return container;
  }

  #child(key: string | number): Json {
    this.#path.push(key);
    const value = this.value();
    this.#path.pop();
    return value;
  }

  #string(): string {
    if (this.#peek() !== '"') throw INVALID;
    const start = this.at;
    this.#mayStop = this.#pass(CUT_STRING) !== '';
    if (!this.#mayStop) this.at++;
    while (!this.#mayStop && this.#text[this.at] !== '"') if (!this.#pass(/[^"\\]+|\\[\s\S]/y)) throw INVALID;
    const inner = this.#text.slice(start + 1, this.#mayStop ? this.at : this.at++);
    return /[\\\0-\x1f]/.test(inner) ? JSON.parse(`"${inner.replace(/[\0-\x1f]/g, ' ')}"`) : inner;
  }

  #gap(): boolean {
    this.#peek();
    if (this.#pass(COMMENT)) return true;
    const found = this.#pass(GAP) !== '';
    this.#mayStop ||= found;
    return found;
  }

  /** The next character that is not white space. */
  #peek(): string | undefined {
    if (this.#text.charCodeAt(this.at) <= 32) this.#pass(/[ \t\n\r]*/y);
    return this.#text[this.at];
  }

  #take(character: string): boolean {
    const found = this.#peek() === character;
    if (found) this.at++;
    return found;
  }

  /** Moves past what a sticky pattern matches here, and returns that. */
  #pass(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const [passed = ''] = pattern.exec(this.#text) ?? [];
    this.at += passed.length;
    return passed;
  }
}

/** Reads the value that a text starts with. Gives nothing for other text, or past a limit on nesting or values. */
export function readLooseJson(text: string): LooseDocument | undefined {
  const reader = new LooseJsonReader(text);
  try {
    const value = reader.value();
    return { value, end: reader.at, duplicates: reader.duplicates, gaps: reader.gaps };
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A body as a transcript shows it. Its `json` has the members that are shown. */
export class ShownBody extends Body {
  #loose: readonly LooseDocument[] | undefined;

  constructor(passage: Passage) {
    super({ passage, place: passage.file.place(passage.start) });
  }

  override get documents(): readonly LooseDocument[] {
    this.#loose ??= [readLooseJson(this.text ?? '') ?? []].flat();
    return this.#loose;
  }
}

/** Whether a body is a quote that leaves something out. */
export const isElided = (body: Body): boolean =>
  body instanceof ShownBody && body.documents.some(({ gaps }) => gaps.size > 0);
