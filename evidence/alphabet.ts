/** A pattern that names a Unicode property takes as long to compile as twenty others, and most texts can do without. */
import { lazily } from '../secrets/memo.ts';

const UNUSUAL = /[^\t\n -~§·×€\u2010-\u2027←→≈≤≥]/;

/** Whether a text is printable ASCII, tabs, line feeds and common punctuation: no other letter, and nothing hidden. */
export const isOrdinary = (text: string): boolean => !UNUSUAL.test(text);

/** What letters, marks and pictographs come to in an ordinary text. */
const spellOut = (source: string): string => source.replaceAll('\\p{L}', 'A-Za-z').replace(/\\p\{(?:M|So)\}/g, '');

/**
 * A pattern in Unicode mode, whose brackets may hold `\p{L}`, `\p{M}` and `\p{So}`. On an ordinary text it runs with
 * those spelt out, which matches the same.
 */
export class UnicodePattern {
  readonly #ordinary: () => RegExp;
  readonly #full: () => RegExp;

  constructor(source: string, flags = '') {
    this.#ordinary = lazily(() => new RegExp(spellOut(source), flags));
    this.#full = lazily(() => new RegExp(source, `${flags}u`));
  }

  /** The expression to run on `text`, or on any part of it. */
  for(text: string): RegExp {
    return isOrdinary(text) ? this.#ordinary() : this.#full();
  }

  matchAll(text: string): RegExpStringIterator<RegExpExecArray> {
    return text.matchAll(this.for(text));
  }

  replace(text: string, replacement: string): string {
    return text.replace(this.for(text), replacement);
  }
}
