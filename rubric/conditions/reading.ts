// A body's text as a condition reads it: with its masks known by their ranges, and its markup dropped.
import { decodeHTML } from 'entities/decode';
import type { Body, Span } from '../../schema/body.ts';
import { foldSpace } from './condition.ts';

/** Indexes into a text, from `start` up to `end`. */
export type Range = readonly [start: number, end: number];

/** Stands for each masked character. No text holds it, since a file with this byte is not text. */
const HIDDEN = '\0';

export const overlap = (a: Span, b: Span): boolean =>
  a.file === b.file && a.offset < b.offset + b.length && b.offset < a.offset + a.length;

/** The parts of a body's text whose stored bytes are masked, in order. */
export function maskedIn(body: Body, masks: readonly Span[]): Range[] {
  const { span, text = '' } = body;
  const first = (isPast: (character: Span) => boolean): number => {
    let [low, high] = [0, text.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (isPast(body.spanOf(middle, middle + 1))) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return masks
    .filter((mask) => overlap(mask, span))
    .map(
      (mask): Range => [
        first(({ offset, length }) => offset + length > mask.offset),
        first(({ offset }) => offset >= mask.offset + mask.length),
      ],
    )
    .sort(([a], [b]) => a - b);
}

export function hide(text: string, ranges: readonly Range[]): string {
  let [result, at] = ['', 0];
  for (const [start, end] of ranges) {
    if (end <= at) continue;
    result += text.slice(at, Math.max(at, start)) + HIDDEN;
    at = end;
  }
  return result + text.slice(at);
}

/** A match of this many characters next to a mask is assumed not to be chance. */
const BESIDE_A_MASK = 4;

/** Whether `words`, which a hidden text lacks, start or end beside one of its masks, and so might run through it. */
export function meetsMask(hidden: string, words: string): boolean {
  const pieces = hidden.split(HIDDEN);
  const [opening, closing] = [words.slice(0, BESIDE_A_MASK), words.slice(-BESIDE_A_MASK)];
  return pieces.slice(1).some((after, index) => {
    const [before, next] = [(pieces[index] ?? '').slice(-words.length), after.slice(0, words.length)];
    for (let at = before.indexOf(opening); at >= 0; at = before.indexOf(opening, at + 1))
      if (words.startsWith(before.slice(at))) return true;
    for (let at = next.indexOf(closing); at >= 0; at = next.indexOf(closing, at + 1))
      if (words.endsWith(next.slice(0, at + closing.length))) return true;
    return false;
  });
}

const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(script|style)\b[\s\S]*?(?:<\/\1\s*>|$)|<[/!?]?([a-z][a-z\d]*)[^>=]*(?:=(?:\s*"[^"]*"|\s*'[^']*')?[^>=]*)*(?:>|$)/gi;
const BREAKS =
  /^(?:p|div|br|hr|li|[uod]l|d[dt]|h[1-6]|t[rdh]|table|pre|blockquote|section|article|header|footer|title)$/i;
const ESCAPE = /\\(?:u[\da-f]{4}|["\\/bfnrt])/gi;

/** The ways in which a quote may read a text. A tag that ends a line for a reader may also count as a space. */
export function readingsOf(text: string, isHtml: boolean): string[] {
  const withoutTags = (space: string) =>
    decodeHTML(text.replace(MARKUP, (_, __, tag = '') => (BREAKS.test(tag) ? space : '')));
  const unescaped = () =>
    text.replace(ESCAPE, (written) => (/^\\[A-Z]/.test(written) ? written : JSON.parse(`"${written}"`)));
  return (
    isHtml
      ? [withoutTags(' '), withoutTags('')]
      : /^\s*[{["]/.test(text) && text.includes('\\')
        ? [unescaped(), text]
        : [text]
  ).map(foldSpace);
}

export const showMasks = (hidden: string): string => hidden.replaceAll(HIDDEN, '[masked]');
