import { matchAt } from '../patterns.ts';

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How text is written in a file's bytes. What is `packed` is compressed, and cannot be changed in place. */
export type Form = 'bytes' | 'utf-16le' | 'utf-16be' | 'packed';

/** Bytes of the file. */
export interface Origin extends Span {
  readonly form: Form;
}

/** One reading of a part of a file. Its text has one character for each byte, and rules look only at the ASCII. */
export interface Layer {
  readonly text: string;
  /** The bytes behind a span of `text`; nothing if another layer answers for that span. */
  locate(span: Span): Origin | undefined;
  /** If the text was gathered from places far apart: a span, cut wherever other things stand within it in the file. */
  piecesOf?(span: Span): Span[];
}

/** The index of the last number that is at most `limit`, or -1. */
function lastAtMost(ascending: readonly number[], limit: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Replaces spans of a layer, in order, each by one character or by none, and remembers the way back. */
export class Rewrite {
  readonly #source: Layer;
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  /** Where the text that follows each replacement starts in the result. */
  readonly #resumes: number[] = [];
  readonly #widths: number[] = [];
  #text = '';
  #copied = 0;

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
    this.#text += this.#source.text.slice(this.#copied, start) + character;
    this.#copied = end;
    this.#starts.push(start);
    this.#ends.push(end);
    this.#resumes.push(this.#text.length);
    this.#widths.push(character.length);
  }

  /** Where each replaced span starts in the source. */
  get starts(): readonly number[] {
    return this.#starts;
  }

  /** The length of the result, up to the last replacement. */
  get written(): number {
    return this.#text.length;
  }

  /** Nothing if nothing was replaced. */
  result(): Layer | undefined {
    if (this.#starts.length === 0) return undefined;
    return {
      text: this.#text + this.#source.text.slice(this.#copied),
      locate: ({ start, end }) => this.#source.locate({ start: this.#back(start).start, end: this.#back(end - 1).end }),
    };
  }

  /** The source, answering only for spans that hold a replaced span and that cut none. */
  source(): Layer {
    const cuts = (at: number) => (this.#ends[lastAtMost(this.#starts, at - 1)] ?? 0) > at;
    const holds = ({ start, end }: Span) => (this.#starts[lastAtMost(this.#starts, end - 1)] ?? -1) >= start;
    return {
      text: this.#source.text,
      locate: (span) => (holds(span) && !cuts(span.start) && !cuts(span.end) ? this.#source.locate(span) : undefined),
    };
  }

  /** What one character of the result stands for. */
  #back(at: number): Span {
    const last = lastAtMost(this.#resumes, at);
    const next = last + 1;
    if (this.#resumes[next] === at + 1 && this.#widths[next] === 1) {
      return { start: this.#starts[next] ?? 0, end: this.#ends[next] ?? 0 };
    }
    const start = (this.#ends[last] ?? 0) + at - (this.#resumes[last] ?? 0);
    return { start, end: start + 1 };
  }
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
  const piecesOf = ({ start, end }: Span): Span[] => {
    const edges = [start, ...cuts.slice(lastAtMost(cuts, start) + 1, lastAtMost(cuts, end - 1) + 1), end];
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
