// Text that is put together from pieces of a file, and that still knows where each character is stored.

import { Body, decodeFile, type PlacedText, passageOf, type Span } from '../../schema/body.ts';
import type { Place } from '../../schema/text.ts';
import { countAtMost } from '../../secrets/spans.ts';

export type Range = readonly [start: number, end: number];

/** From `index` of the text until the next anchor, its characters are those from `source` on. */
type Anchor = readonly [index: number, source: number];

class DerivedText implements PlacedText {
  readonly decoded = true;
  readonly path: string;
  readonly text: string;
  readonly #source: PlacedText;
  readonly #anchors: Anchor[] = [];
  /** Taken only as far as a place is asked for. */
  readonly #more: Iterator<Anchor>;

  constructor(source: PlacedText, text: string, anchors: Iterator<Anchor>) {
    this.path = source.path;
    this.text = text;
    this.#source = source;
    this.#more = anchors;
  }

  place(index: number): Place {
    const anchors = this.#anchors;
    while ((anchors.at(-1)?.[0] ?? 0) <= index) {
      const next = this.#more.next();
      if (next.done) break;
      anchors.push(next.value);
    }
    const passed = countAtMost(anchors.length, (at) => anchors[at]?.[0] ?? 0, index);
    const [from, source] = anchors[Math.max(0, passed - 1)] ?? [0, 0];
    return this.#source.place(source + index - from);
  }
}

/** Some ranges of a text, joined. */
export function stitch(source: PlacedText, ranges: readonly Range[]): PlacedText {
  let length = 0;
  const anchors = ranges.map(([start, end]): Anchor => {
    length += end - start;
    return [length - (end - start), start];
  });
  return new DerivedText(source, ranges.map((range) => source.text.slice(...range)).join(''), anchors.values());
}

/** A text less all that a global pattern matches. */
export function without(source: PlacedText, pattern: RegExp): PlacedText {
  const kept: Range[] = [];
  let start = 0;
  for (const { index, 0: match } of source.text.matchAll(pattern)) {
    if (index > start) kept.push([start, index]);
    start = index + match.length;
  }
  return start === 0 ? source : stitch(source, [...kept, [start, source.text.length]]);
}

/** Each of these stands for one character, since CRLF is read as one line end. */
const ESCAPE = /\\(?:r|u000[dD])\\(?:n|u000[aA])|\\u[\da-fA-F]{4}|\\./g;

function* anchorsOfStrings(text: string, strings: readonly Range[]): Generator<Anchor> {
  let index = 0;
  for (const [quote, end] of strings) {
    let source = quote + 1;
    yield [index, source];
    for (const found of text.slice(quote, end).matchAll(ESCAPE)) {
      index += quote + found.index - source + 1;
      source = quote + found.index + found[0].length;
      yield [index, source];
    }
    index += end - source;
  }
}

/** What some JSON strings say, a line end between each two. Each range includes its quotation marks. */
export function decodeStrings(source: PlacedText, strings: readonly Range[], values: readonly string[]): PlacedText {
  const text = values.map((value) => value.replace(/\r\n?/g, '\n')).join('\n');
  return new DerivedText(source, text, anchorsOfStrings(source.text, strings));
}

/** A body that was decoded as a whole, as from base64, so that any part of it stands for all of `span`. */
export class EncodedBody extends Body {
  override readonly decoded = true;
  readonly #span: Span;

  constructor(bytes: Uint8Array | undefined, span: Span, cut = false) {
    const file = decodeFile({ path: span.file, bytes });
    super({ passage: file && passageOf(file, 0), place: span, cut });
    this.#span = span;
  }

  override spanOf(): Span {
    return this.#span;
  }

  override locate(): Place {
    return this.place;
  }
}
