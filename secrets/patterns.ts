/** Small tools for matching within a large text, without copying it and without looking far. */

import { lazily } from './memo.ts';

/** A sticky pattern's match at a position, or a global one's first match from there. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Whether a sticky pattern matches at a position. With a look-behind, it tests what comes before. */
export function holdsAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** The position after a sticky pattern's match, or the same position if there is none. */
export const skip = (pattern: RegExp, text: string, at: number): number =>
  holdsAt(pattern, text, at) ? pattern.lastIndex : at;

/** Every match of a global pattern that cannot match nothing. `matchAll` would copy the pattern on each call. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** What `text.matchAll(pattern)` gives, without the copy of the pattern, which costs more than searching a short text. */
export function* eachMatch(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  for (let match = matchAt(pattern, text, 0); match; ) {
    const step = pattern.unicode && (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
    const next = match.index + (match[0].length || step);
    // The caller may use the pattern meanwhile, or stop early.
    pattern.lastIndex = 0;
    yield match;
    match = matchAt(pattern, text, next);
  }
}

/** The text before a position. Every look back is bounded, so that a search stays linear. */
export const before = (text: string, at: number, most: number): string => text.slice(Math.max(0, at - most), at);

/** Every letter and combining mark beyond ASCII is in one of these ranges. Common punctuation and symbols are not. */
const MAY_BE_A_LETTER = /[\xaa\xb5\xba\xc0-\u1fff\u2070-\u218f\u2c00-\uffff]/;

/**
 * The pattern to use on a text, for a `source` with `\p{L}` or `\p{M}` inside its classes. Each of those takes half a
 * millisecond to compile, so a text whose letters are all ASCII gets a copy without them.
 */
export function letterPattern(source: string, flags = ''): (text: string) => RegExp {
  const ascii = lazily(() => new RegExp(source.replaceAll('\\p{L}', 'a-zA-Z').replaceAll('\\p{M}', ''), flags));
  const unicode = lazily(() => new RegExp(source, `${flags}u`));
  return (text) => (MAY_BE_A_LETTER.test(text) ? unicode() : ascii());
}

/** One pattern that matches whatever any of these does. */
export const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);
