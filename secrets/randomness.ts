/** Tells characters that were drawn at random from those that a person chose: words, dates and filler. */
import { wordlist } from '@scure/bip39/wordlists/english.js';
import { remembering } from './memo.ts';

/** Repeats, and the counting that examples use. */
const FILLER = /(.{1,8}?)\1{3,}|0?123456?7?8?9?0?|a1b2c3(?:d4(?:[e-j]\d){0,6})?|abcde(?:f(?:g[h-z]{0,19})?)?/gi;
const PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** In a camel-case name, a capitalised part counts as a word even if it is hard to pronounce. */
const CAPITALISED = /^[A-Z](?=[a-z]*[aeiouy])[a-z]{3,9}$/;
/** Chance seldom puts so few capitals, so evenly, among this many letters. */
const CAMEL_CASE = /^[a-z]{0,8}(?:[A-Z][a-z]{2,12}){2,}[A-Z]{0,3}$/;
/** Enough of a value to judge it by. */
const SAMPLE = 256;
/** Pairs of letters that plurals, compounds and jargon add to those of the word list. */
const MORE_PAIRS = 'ds gs ks ms ws ys ls rs nf nv tp sw ky kf kl fy yp hb bh db dp cf sq ql oa ku eb iz za xy yl ym';

/** The English words of BIP-39, with a space between each two. */
export const WORDS = wordlist.join(' ');

/** Whether the word list has this pair of letters three times or more, or `MORE_PAIRS` has it. */
const isCommonPair = remembering((pair) => {
  let at = WORDS.indexOf(pair);
  for (let count = 1; count < 3 && at >= 0; count++) at = WORDS.indexOf(pair, at + 1);
  return at >= 0 || MORE_PAIRS.includes(pair);
});

/** Whether letters follow one another as in English. About two in five of all pairs do; a compound may have a seam. */
function isPronounceable(word: string): boolean {
  const letters = word.toLowerCase();
  let odd = 0;
  for (let at = 0; at < word.length - 1; at++) if (!isCommonPair(letters.slice(at, at + 2))) odd++;
  return odd <= word.length / 7;
}

/** As "syntax" is in `syntaxHeading`: it has its vowels, and every word after it is a long one. */
const isFirstOfName = (part: string, [first, ...rest]: readonly string[]): boolean =>
  part === first &&
  /^(?![a-z]*[^aeiouy]{4})[a-z]{4,10}$/.test(part) &&
  rest.length > 0 &&
  rest.every((word) => word.length > 3 && isPronounceable(word));

/** Whether a run of letters and digits reads as words, a short number or both, as `oauth2Token` does. */
export function isWordy(piece: string): boolean {
  if (piece.length <= 2) return true;
  if (/^\d+$/.test(piece)) return piece.length <= 8;
  if (/^(?:[\da-f]+|[\dA-F]+)$/.test(piece) && (piece.length > 7 || /\d/.test(piece))) return false;
  if (piece.length >= 14 && CAMEL_CASE.test(piece)) return true;
  const parts = piece.match(PARTS) ?? [];
  if (piece.length < 3 * parts.length - 1) return false;
  let said = 0;
  let unsaid = 0;
  let numbers = 0;
  for (const part of parts) {
    if (/\d/.test(part)) unsaid += ++numbers > 1 || part.length > 4 ? part.length : 0;
    else if (
      part.length >= 3 &&
      (isPronounceable(part) || (parts.length > 1 && CAPITALISED.test(part)) || isFirstOfName(part, parts))
    )
      said += part.length;
    else unsaid += part.length;
  }
  return said >= 3 * unsaid;
}

const randomPart = remembering((value): string => {
  const sample = value.slice(0, SAMPLE).replace(FILLER, ' ');
  const pieces = (sample.match(/[A-Za-z\d]+/g) ?? []).map((piece) => ({ piece, wordy: isWordy(piece) }));
  const join = (chosen: typeof pieces) => chosen.map(({ piece }) => piece).join('');
  const random = pieces.filter(({ wordy }) => !wordy);
  // Abbreviations such as "jwt" are no words, and no randomness either.
  if (random.every(({ piece }) => /^(?:[a-z]{0,5}|[A-Z]{0,5})$/.test(piece)) && random.length < pieces.length * 0.7)
    return '';
  // Among several words, longer ones such as "pkcs12" are abbreviations too.
  const words = pieces.filter(({ piece, wordy }) => wordy && /^[a-z]{4,}$/i.test(piece)).length;
  if (words >= 2 && random.every(({ piece }) => /^(?:[a-z]{1,7}|[A-Z]{1,7})\d{0,4}$/.test(piece))) return '';
  // Among random pieces, a short one that passes for a word or a number does so by chance.
  return join(random).length > 8 ? join(pieces.filter(({ piece, wordy }) => !wordy || piece.length < 5)) : join(random);
});

export const randomCharacters = (value: string): number => randomPart(value).length;

/** For the smallest usual alphabet that holds every character. */
export function bitsPerCharacter(characters: string): number {
  if (/^\d*$/.test(characters)) return Math.log2(10);
  if (/^[\da-f]*$/i.test(characters)) return 4;
  if (/[a-z]/.test(characters) && /[A-Z]/.test(characters)) return Math.log2(/\d/.test(characters) ? 62 : 52);
  return /\d/.test(characters) ? 5 : Math.log2(26);
}

/** A low estimate of the work to guess a value: words, dates, filler and punctuation count for nothing. */
export function bitsOf(value: string): number {
  const random = randomPart(value);
  return random.length * bitsPerCharacter(random);
}
