// Turns a quote and its source into words in the same way, so that escapes, entities, markup, white space and letter case
// do not count. Every rewriting here keeps the text's length: a word's index is also its index in the text as stored.

import { decodeHTMLStrict } from 'entities/decode';

/** Fills out a rewriting. It neither ends a word nor is a part of one. */
const FILLER = '\0';
const ESCAPE = /\\{1,8}(?:u([\da-fA-F]{4})|([nrt]))|&(?:amp;)?#?\w{1,30};|%([2-7][\dA-F])|\x1b\[[\d;]{0,40}m/g;
/** What a page does not show: scripts, styles, comments, tags, and the address of a Markdown link. */
const MARKUP =
  /<(script|style)\b[^<>]{0,2000}>[^<]*(?=<)|<!--[^<>]{0,2000}-->|<[/?!]?[a-z][^<>]{0,2000}>|\]\([^()\s]{1,2000}\)/gi;
const INLINE_MARKUP = /^(?:<\/?(?:a|abbr|b|code|em|i|mark|small|span|strong|u)\b|\])/i;

function decodeEscape(written: string, unicode?: string, control?: string, percent?: string): string {
  const hex = unicode ?? percent;
  if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
  if (control) return '\n';
  return written.startsWith('&') ? decodeHTMLStrict(written.replace(/^&amp;(?!$)/, '&')) : '';
}

export const unescaped = (text: string): string =>
  text.replace(ESCAPE, (written, unicode, control, percent) =>
    decodeEscape(written, unicode, control, percent).padEnd(written.length, FILLER),
  );

/** The text as a page shows it. A tag that starts a new line leaves a line break. */
export const withoutMarkup = (text: string): string =>
  text.replace(MARKUP, (markup) => (INLINE_MARKUP.test(markup) ? ' ' : '\n').padEnd(markup.length));

/** For a reader, and so not at the same length. */
export const asShown = (text: string): string =>
  withoutMarkup(unescaped(text)).replaceAll(FILLER, '').replace(/\s+/g, ' ').trim();

/** A character that ends a word, and one that is passed over. Any other value is a character of a word. */
const [SEPARATOR, IGNORED] = [-1, -2];
const UNKNOWN = 0;
const folded = new Int32Array(0x10000);

function fold(code: number): number {
  const character = String.fromCharCode(code);
  if (code < 0x80) return /[a-z\d]/i.test(character) ? code | 0x20 : code === 0 ? IGNORED : SEPARATOR;
  if (/\p{Cf}|[\u0300-\u036f]|\ufe0f/u.test(character)) return IGNORED;
  if (!/[\p{L}\p{N}\p{M}]/u.test(character)) return SEPARATOR;
  return (code < 0x2000 ? character.normalize('NFD') : character).toLowerCase().charCodeAt(0);
}

/** Scripts that put no space between words: Thai to Myanmar, and those of East Asia. Each character counts as a word. */
const standsAlone = (code: number): boolean => code >= 0x2e80 || (code >= 0xe00 && code < 0x10a0);
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
const [MINUS, POINT] = [0x2d, 0x2e];

/** FNV-1a. */
const SEED = 0x811c9dc5 | 0;
const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** 9, 9.0 and 9.00 are one number. */
function hashOfDecimal(written: string): number | undefined {
  if (written.length > 40 || !/^-?\d+\.\d*0$/.test(written)) return undefined;
  return [...written.replace(/\.?0+$/, '')].reduce((hash, digit) => mix(hash, digit.charCodeAt(0)), SEED);
}

/** Visits each word of an `unescaped` text, as a hash. A number is one word, with its sign and its decimal point. */
export function forEachWord(text: string, visit: (word: number, start: number, end: number) => void): void {
  let start = -1;
  let hash = SEED;
  let pointed = false;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0x20;
    if (folded[code] === UNKNOWN) folded[code] = fold(code);
    let letter = folded[code] ?? SEPARATOR;
    if (letter === IGNORED) continue;
    if ((code === POINT || code === MINUS) && isDigit(text.charCodeAt(at + 1))) {
      const inNumber = code === POINT ? isDigit(text.charCodeAt(at - 1)) : start < 0;
      if (inNumber) letter = code;
    }
    const alone = standsAlone(letter);
    if (start >= 0 && (letter === SEPARATOR || alone)) {
      visit(pointed ? (hashOfDecimal(text.slice(start, at)) ?? hash) : hash, start, at);
      start = -1;
      hash = SEED;
      pointed = false;
    }
    if (alone) visit(mix(SEED, letter), at, at + 1);
    else if (letter !== SEPARATOR) {
      if (start < 0) start = at;
      hash = mix(hash, letter);
      pointed ||= letter === POINT;
    }
  }
}

export function wordsOf(text: string): number[] {
  const words: number[] = [];
  forEachWord(text, (word) => words.push(word));
  return words;
}
