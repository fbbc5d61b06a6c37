// Numbers of points, and the rubric's ladders that they must be on.

import { foldName, lookUp } from '../../rubric/names.ts';
import { matchesOf } from '../../secrets/patterns.ts';
import { HINT, type Statement } from './statement.ts';
import type { Vocabulary } from './vocabulary.ts';

export type Rung = Statement<'rung'>;

/** The number that opens a value, as in "20", "20 / 25" or "rung 20 (prepaid)"; none in "25 → 0", "20 or 25" or "0, 15, 25". */
export function leadingNumber(words: string): { value: number; rest: string } | undefined {
  const [opening = '', number] =
    /^(?:[^\w$€£§#+−-]|rung\b|score\b|points\b){0,20}([+−-]?\d{1,15}(?:\.\d{1,9})?)(?!\d|[.,]\d|\s*(?:[→+=]|->|[–-]\d|(?:or|to) \d|, \d+(?:,|$)|\/ ?\d+ ?\/))/i.exec(
      words,
    ) ?? [];
  return number ? { value: Number(number.replace('−', '-')), rest: words.slice(opening.length) } : undefined;
}

/** What follows a number of points, as opposed to a count of something. */
export const POINTS_END =
  /^`?(?:\s?(?:\/|of|out of)\s?\d+|\s?(?:pts?|points?)\b|\s*(?:[.;,:()—–|·\n]|-+\s|$|and\b|because\b))/i;

/** A number on its own, which is no maximum, amount of money, section or version. */
const NUMBER = /(?<![\w$€£§#.:/-]|(?:\/|\d of|out of|\bmax\w*|possible|step|section) ?)\d{1,9}(?![\w%-]|[.,:]\d)/gi;

export const numbersIn = (words: string): { value: number; before: string; after: string }[] =>
  matchesOf(NUMBER, words).map(({ 0: digits, index }) => ({
    value: Number(digits),
    before: words.slice(0, index),
    after: words.slice(index + digits.length),
  }));

export const ladderOf = ({ rubric }: Vocabulary, name: string) => lookUp(rubric?.dimensions, name)?.rungs ?? [];
export const isOnLadder = (vocabulary: Vocabulary, name: string, value: number | undefined): boolean =>
  ladderOf(vocabulary, name).some(({ points }) => points === value);

export const isTop = (vocabulary: Vocabulary, name: string, value: number): boolean =>
  ladderOf(vocabulary, name).every(({ points }) => points <= value);

/** The dimension that a label is or, failing that, the only one whose name opens a word of it, as in "API documentation". */
export function dimensionIn(label: string, { rung }: Vocabulary): { name: string; exact: boolean } | undefined {
  const exact = rung.get(label);
  if (exact) return { name: exact, exact: true };
  const words = label.split(' ').length <= 4 ? `-${foldName(label)}` : '';
  const [name, other] = rung.all.filter((one) => words.includes(`-${foldName(one).replace(/(?<=...)s$/, '')}`));
  return name && !other ? { name, exact: false } : undefined;
}

/** A rung may be given by the rubric's wording of it alone. */
export function byLabel(name: string, words: string, at: number, vocabulary: Vocabulary): Rung[] {
  const folded = words.slice(0, 600).toLowerCase();
  const [longest] = ladderOf(vocabulary, name)
    .filter(({ label }) => label && folded.includes(label.toLowerCase()))
    .sort((a, b) => (b.label?.length ?? 0) - (a.label?.length ?? 0));
  return longest ? [{ topic: 'rung', name, value: longest.points, at, ...HINT }] : [];
}
