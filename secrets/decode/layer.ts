import { platform } from '#platform';
import { matchAt } from '../patterns.ts';
import { countAtMost, type Span } from '../spans.ts';

/** How text is written in a file's bytes. What is `packed` is compressed, and cannot be changed in place. */
export type Form = 'bytes' | 'utf-16le' | 'utf-16be' | 'packed';

/** Bytes of the file. */
export interface Origin extends Span {
  readonly form: Form;
}

/** One reading of a part of a file. Its text has one character for each byte, and rules look only at the ASCII. */
export interface Layer {
  readonly text: string;
  /** The bytes behind a span of `text`; nothing if another layer reports that span. */
  locate(span: Span): Origin | undefined;
  /** If the text was gathered from places far apart: a span, cut wherever other things stand within it in the file. */
  piecesOf?(span: Span): Span[];
}

/** Stands for any character outside ASCII that means nothing to a rule. */
export const OTHER = '\xff';

/** The numbers kept of each replacement: its span, where the text after it starts in the result, and its character. */
const [START, END, RESUME, CODE, FIELDS] = [0, 1, 2, 3, 4];
const NO_CODE = -1;
const NO_RECORDS = new Int32Array(0);

/**
 * Replaces spans of a layer, in order, each by one character or by none, and remembers the way back.
 * A recorded body has an escape every few bytes, so a replacement makes no string and no object.
 */
export class Rewrite {
  readonly #source: Layer;
  #records = NO_RECORDS;
  #count = 0;
  #copied = 0;
  #written = 0;

  constructor(source: Layer) {
    this.#source = source;
  }

  static of(source: Layer, pattern: RegExp, replacementOf: (match: string) => string | undefined): Rewrite {
    const rewrite = new Rewrite(source);
    for (let match = matchAt(pattern, source.text, 0); match; match = pattern.exec(source.text)) {
      const replacement = replacementOf(match[0]);
      if (replacement !== undefined) rewrite.replace(match.index, match.index + match[0].length, replacement);
    }
    return rewrite;
  }

  replace(start: number, end: number, character: string): void {
    const at = FIELDS * this.#count++;
    if (at === this.#records.length) {
      const grown = new Int32Array(4 * (at || FIELDS));
      grown.set(this.#records);
      this.#records = grown;
    }
    this.#written += start - this.#copied + character.length;
    this.#copied = end;
    this.#records[at + START] = start;
    this.#records[at + END] = end;
    this.#records[at + RESUME] = this.#written;
    this.#records[at + CODE] = character === '' ? NO_CODE : Math.min(character.charCodeAt(0), 0xff);
  }

  /** Where the replaced spans that pass a test start in the source. */
  startsWhere(test: (start: number) => boolean): number[] {
    const starts: number[] = [];
    for (let index = 0; index < this.#count; index++) {
      const start = this.#field(index, START);
      if (test(start)) starts.push(start);
    }
    return starts;
  }

  /** The length of the result, up to the last replacement. */
  get written(): number {
    return this.#written;
  }

  /** Nothing if nothing was replaced. */
  result(): Layer | undefined {
    if (this.#count === 0) return undefined;
    return {
      text: this.#text(),
      locate: ({ start, end }) => this.#source.locate({ start: this.#back(start).start, end: this.#back(end - 1).end }),
    };
  }

  /** The source layer, restricted to spans that contain a whole replaced span and do not cut through any. */
  source(): Layer {
    const cuts = (at: number) => this.#field(this.#last(START, at - 1), END) > at;
    const holds = ({ start, end }: Span) => this.#last(START, end - 1) > this.#last(START, start - 1);
    return {
      text: this.#source.text,
      locate: (span) => (holds(span) && !cuts(span.start) && !cuts(span.end) ? this.#source.locate(span) : undefined),
    };
  }

  #field(index: number, field: number): number {
    return index < 0 ? 0 : (this.#records[FIELDS * index + field] ?? 0);
  }

  /** The index of the last replacement whose field is at most `limit`, or -1. */
  #last(field: number, limit: number): number {
    return countAtMost(this.#count, (index) => this.#field(index, field), limit) - 1;
  }

  #text(): string {
    const { text } = this.#source;
    // The source lies a byte further on for each replacement, so that writing never overtakes reading.
    const lead = this.#count;
    const bytes = scratchOf(lead + text.length);
    platform.writeLatin1(text.replace(/[^\0-\xff]/g, OTHER), bytes, lead);
    let from = lead;
    let to = 0;
    for (let index = 0; index < this.#count; index++) {
      to = move(bytes, from, lead + this.#field(index, START), to);
      const code = this.#field(index, CODE);
      if (code !== NO_CODE) bytes[to++] = code;
      from = lead + this.#field(index, END);
    }
    return platform.latin1(bytes.subarray(0, move(bytes, from, lead + text.length, to)));
  }

  /** What one character of the result stands for. */
  #back(at: number): Span {
    const last = this.#last(RESUME, at);
    const next = last + 1;
    if (this.#field(next, RESUME) === at + 1 && this.#field(next, CODE) !== NO_CODE) {
      return { start: this.#field(next, START), end: this.#field(next, END) };
    }
    const start = this.#field(last, END) + at - this.#field(last, RESUME);
    return { start, end: start + 1 };
  }
}

let scratch = new Uint8Array(0);

/** Bytes to work in until the next call. */
function scratchOf(size: number): Uint8Array {
  if (scratch.length < size) scratch = new Uint8Array(size + (size >> 2));
  return scratch;
}

/** Moves bytes towards the start, and gives where they then end. For a few, a call costs more than a loop. */
function move(bytes: Uint8Array, start: number, end: number, to: number): number {
  if (end - start > 32) bytes.copyWithin(to, start, end);
  else for (let at = start; at < end; at++) bytes[to + at - start] = bytes[at] ?? 0;
  return to + end - start;
}

/** A span of a layer that belongs to a text which is written there in parts. */
export interface Part extends Span {
  /** It goes on from the part before it. Otherwise it starts a new line. */
  readonly continues: boolean;
  /** What it stands for, if not for itself. */
  readonly character?: string;
}

/** Parts this near each other are masked as one, as the bytes in a row of a dump are. */
const NEAR = 2;

/** The text of some parts of a layer, which are in order. Nothing if none goes on from another. */
export function gathered(source: Layer, parts: readonly Part[]): Layer | undefined {
  if (!parts.some(({ continues }) => continues)) return undefined;
  const rewrite = new Rewrite(source);
  const cuts: number[] = [];
  let copied = 0;
  for (const { start, end, continues, character } of parts) {
    rewrite.replace(copied, start, continues ? '' : '\n');
    if (character === undefined || start - copied > NEAR) cuts.push(rewrite.written);
    if (character !== undefined) rewrite.replace(start, end, character);
    copied = end;
  }
  rewrite.replace(copied, source.text.length, '\n');
  const cutsUpTo = (at: number) => countAtMost(cuts.length, (index) => cuts[index] ?? 0, at);
  const piecesOf = ({ start, end }: Span): Span[] => {
    const edges = [start, ...cuts.slice(cutsUpTo(start), cutsUpTo(end - 1)), end];
    return edges.slice(1).map((edge, at) => ({ start: edges[at] ?? start, end: edge }));
  };
  const layer = rewrite.result();
  return layer && { ...layer, piecesOf };
}

/** A text that stands for itself. */
export const plainLayer = (text: string): Layer => ({
  text,
  locate: ({ start, end }) => ({ start, end, form: 'bytes' }),
});
