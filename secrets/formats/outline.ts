import { type Layer, plainLayer, Rewrite } from '../decode/layer.ts';
import { matchesOf } from '../patterns.ts';
import type { Span } from '../spans.ts';

/** `mask` stands for the span. */
export interface Edit extends Span {
  readonly mask: string;
  /** If the span is all of a body in base64: that body, with its padding. It may be packed data. */
  readonly body?: Span | undefined;
}

/** A range of a document that may change without changing its structure: a key, a string's inside, a number. */
export interface Slot extends Span {
  readonly isKey?: boolean;
  /** How to hide a part of it. `mask` is the one that the part's surroundings suggest. */
  hide(part: Span, mask: string): Edit;
}

export interface Outline {
  /** The wanted ones, in order. */
  readonly slots: Slot[];
  /** The start and the end of each key, name or opening bracket in turn. There may be millions. */
  readonly landmarks: number[];
}

export type Wanted = (start: number, end: number) => boolean;

/** Nothing if the text is not of the format. Its characters are a file's bytes, or its units of UTF-16. */
export type OutlineReader = (text: string, wanted: Wanted) => Outline | undefined;

/** No escape is longer. */
const REACH = 40;

/** A slot of text. A mask in it grows to cover any of the `escapes`, or any character of UTF-8, that it would cut. */
export function textSlot(text: string, { start, end }: Span, escapes?: RegExp): Slot {
  const cutBy = (at: number): Span | undefined => {
    let from = Math.max(start, at - REACH);
    // Which of these starts an escape depends on how many come before it.
    while (from > start && /[\\']/.test(text.charAt(from - 1))) from--;
    const near = text.slice(from, Math.min(end, at + REACH));
    return [...(escapes ? matchesOf(escapes, near) : []), ...matchesOf(/[\xc2-\xf4][\x80-\xbf]{1,3}/g, near)]
      .map(({ index, 0: unit }) => ({ start: from + index, end: from + index + unit.length }))
      .find((unit) => unit.start < at && at < unit.end);
  };
  return {
    start,
    end,
    hide: (part, mask) => ({
      start: cutBy(part.start)?.start ?? part.start,
      end: cutBy(part.end)?.end ?? part.end,
      mask,
    }),
  };
}

/** A slot that is replaced whole, and always by the same mask. */
export const wholeSlot = ({ start, end }: Span, mask: string): Slot => ({
  start,
  end,
  hide: () => ({ start, end, mask }),
});

/** A string's value, with the way back to its place in `text`. */
export function stringValue(text: string, string: Span, escapes: RegExp, meaning: (written: string) => string): Layer {
  const written = plainLayer(text.slice(string.start, string.end));
  const value = Rewrite.of(written, escapes, meaning).result() ?? written;
  return {
    text: value.text,
    locate(span) {
      const origin = value.locate(span);
      return origin && { ...origin, start: string.start + origin.start, end: string.start + origin.end };
    },
  };
}
