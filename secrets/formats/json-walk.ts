import { holdsAt } from '../patterns.ts';
import type { Span } from '../spans.ts';
import type { Wanted } from './outline.ts';

/** The span of a key or a string is what its quotes enclose. */
export interface Token extends Span {
  readonly kind: 'key' | 'string' | 'number' | 'literal';
}

const isSpace = (code: number): boolean => code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return -1;
}

function isString(quoted: string): boolean {
  try {
    return typeof JSON.parse(quoted) === 'string';
  } catch {
    return false;
  }
}

/**
 * Walks the JSON value at `start` and builds nothing, since a HAR may be very large. It gives the wanted tokens and the
 * value's end or, with no tokens, the place where the text stops being JSON. Only wanted strings are checked inside.
 */
export function walkJson(
  text: string,
  start: number,
  wanted: Wanted,
  landmarks: number[],
): { end: number; tokens?: Token[] } {
  const tokens: Token[] = [];
  const closers: string[] = [];
  let expected: 'value' | 'key' | ':' | ',' = 'value';
  let mayClose = false;
  for (let at = start; ; ) {
    if (expected === ',' && closers.length === 0) return { end: at, tokens };
    while (isSpace(text.charCodeAt(at))) at++;
    const character = text[at];
    const closer = closers[closers.length - 1];
    if (mayClose && character === closer) {
      closers.pop();
      expected = ',';
      at++;
    } else if (expected === ':' || expected === ',') {
      if (character !== expected) return { end: at };
      expected = expected === ',' && closer === '}' ? 'key' : 'value';
      at++;
    } else if (character === '"') {
      const end = closingQuote(text, at);
      const keep = end > at + 1 && wanted(at + 1, end);
      if (end < 0 || (keep && !isString(text.slice(at, end + 1)))) return { end: at };
      if (keep) tokens.push({ kind: expected === 'key' ? 'key' : 'string', start: at + 1, end });
      if (expected === 'key') landmarks.push(at + 1, end);
      expected = expected === 'key' ? ':' : ',';
      at = end + 1;
    } else if (expected === 'value' && (character === '{' || character === '[')) {
      closers.push(character === '{' ? '}' : ']');
      expected = character === '{' ? 'key' : 'value';
      landmarks.push(at, ++at);
    } else if (expected === 'value' && holdsAt(SCALAR, text, at)) {
      const end = SCALAR.lastIndex;
      if (wanted(at, end)) tokens.push({ kind: /[tfn]/.test(character ?? '') ? 'literal' : 'number', start: at, end });
      expected = ',';
      at = end;
    } else return { end: at };
    mayClose = expected === ',' || character === '{' || character === '[';
  }
}
