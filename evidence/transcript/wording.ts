// The few words that change what a sentence says of a name in it. Each of them can only weaken a claim.

import { matchesOf } from '../../secrets/patterns.ts';
import { NUMERAL, numberOf } from '../egress/numerals.ts';

/** With one of these, a sentence is about something that did not happen, or that happened in another run. */
const SUPPOSED =
  /\b(?:would|could(?! ?n[o'’])|might|may|should|will|if|unless|otherwise|hypothetical\w*|example|e\.g|previous(?:ly)?|prior|earlier|former(?:ly)?|old|last (?!line|step|call)|future|other|another|second(?:ary)?|compar\w+|versus|vs|alone|own|variant|gate|had (?:the|it|we))\b/i;
const DENIED = /\b(?:no|not|none|never|neither|nor|without|unlike|than|instead of)\b|n['’]t\b/i;
const CLAUSE_END = /[.!?;,]\s|[()—–→|]|\s-+>?\s|\b(?:so|but|because|since|therefore|hence)\b/i;
const SENTENCE_END = /(?<!\be\.g|\bvs)[.!?]["”)`]?\s|\n(?=\W{0,4}[A-Z]|[\w -]{1,40}:)/;
/** Sections about another run, past or supposed, whose verdict and rungs are not this one's. */
const ANOTHER_RUN =
  /^[\d.\s§]*(?:the )?(?:previous|prior|earlier|history|changes? (?:since|from)|compar\w+ (?:with|to)|(?:what )?if|hypothetical)\b/i;

/** "Completed in the sandbox" does not say that the run's task was completed. */
const TEST_RUN = /\b(?:sandbox|test(?:[ -]mode|net)|simulated|partial(?:ly)?|partly)\b/i;

/** Most labels have no words around them, and then the pattern need not be compiled. */
const matcher =
  (pattern: RegExp) =>
  (words: string): boolean =>
    words !== '' && pattern.test(words);

export const isTestRun = matcher(TEST_RUN);
export const isSupposed = matcher(SUPPOSED);
export const isDenied = matcher(DENIED);
export const isAboutAnotherRun = (headings: readonly string[]): boolean =>
  headings.some((heading) => ANOTHER_RUN.test(heading));

export const firstSentence = (text: string): string => text.split(SENTENCE_END, 1)[0] ?? '';
export const firstClause = (text: string): string => firstSentence(text).split(CLAUSE_END, 1)[0] ?? '';
export const lastClause = (text: string): string => text.split(CLAUSE_END).at(-1) ?? '';

const SENTENCE_ENDS = new RegExp(SENTENCE_END, 'g');

/** The words of its sentence that come before `index`, less any remark in brackets. */
export function leadAt(text: string, index: number): string {
  if (index === 0) return '';
  const from = Math.max(0, index - 160);
  let start = from;
  for (const { 0: end, index: at } of matchesOf(SENTENCE_ENDS, text.slice(from, index + 44)))
    if (from + at < index) start = from + at + end.length;
  return text.slice(start, index).replace(/ \([^()]*\)/g, '');
}

/** Whether the words around a value deny it or only suppose it, as in "not `a`" and "`a` would apply". */
export function isHedged(before: string, after: string): boolean {
  const near = lastClause(before);
  const next = firstClause(after.replace(/^[\s`,)]+/, ''));
  return isDenied(near) || isSupposed(near) || isSupposed(next) || /^(?:does|did|is|was) ?n['’o]t/.test(next);
}

const IN_WORDS = new RegExp(String.raw`\b(?!no|a |\d)(?:${NUMERAL})\b`, 'gi');

export const inDigits = (words: string): string =>
  /[a-z]/i.test(words) ? words.replace(IN_WORDS, (numeral) => String(numberOf(numeral))) : words;
