import { platform } from '#platform';
import { toBase64 } from '../schema/bytes.ts';
import type { Source, Tier } from './hit.ts';
import { bitsOf, bitsPerCharacter, isWordy, randomCharacters } from './randomness.ts';
import { publicPrefix } from './rules/prefixes.ts';
import { isUuid, MOST_SHOWN } from './rules/values.ts';
import { PUBLIC_PART } from './rules/vendors.ts';

/** How a value came to be known. It is `from` no finding if the operator named it. */
export interface Provenance {
  readonly tier: Tier;
  readonly from?: Source | undefined;
}

/** One spelling of a secret, or of a part of it, to be sought. */
export interface Needle {
  readonly text: string;
  /** The share of its letters and digits that a copy must have: 1 if only a whole copy counts. */
  readonly share: number;
  /** The work to guess all of it. */
  readonly bits: number;
  /** A person chose it, so other text may have the same letters. Only a copy to the character, as a word, counts. */
  readonly exact?: boolean;
  readonly provenance: Provenance;
}

/** A fragment counts once it is too long to be chance, and longer than a mask may show. */
const FRAGMENT_BITS = 45;
const PHRASE_FRAGMENT = 24;
const LONGEST = 4096;
/**
 * A likely secret is sought in other encodings if it has at least `RANDOM_BITS`, and a part of it is sought if that has
 * `RANDOM_PART_BITS`.
 */
const RANDOM_BITS = 56;
const RANDOM_PART_BITS = 80;

/** The letters and digits of a text, in lower case. Copies are compared by these alone. */
export const skeletonOf = (text: string): string => text.replace(/[^A-Za-z\d]+/g, '').toLowerCase();

/** Whether a value is unusual enough to seek. Masking every "true", "sandbox" or "8080" would shred the evidence. */
export function isDistinctive(value: string): boolean {
  if (/^[\d\W]*$/.test(value) || /^0x0*$/.test(value)) return /[1-9]/.test(value) && skeletonOf(value).length >= 10;
  if (/^[A-Za-z\s._/-]*$/.test(value)) return skeletonOf(value).length >= 12 || randomCharacters(value) >= 8;
  return value.length >= 6;
}

/** Digits alone are a time or an id as often as a secret. */
const isRandom = (value: string, bits: number): boolean =>
  /[A-Za-z]/.test(value) && bitsOf(value.replace(/\b\d+\b/g, ' ')) >= bits;

/** A password that a person made up: letters with digits or marks among them, or four words and more. */
const isMadeUp = (value: string): boolean =>
  value.length >= 8 && /[A-Za-z]/.test(value) && (/[^A-Za-z\s._/-]/.test(value) || value.split(/[\s._-]/).length >= 4);

/**
 * A likely secret must be more distinctive than a certain one to be sought, because a false alarm would be masked all
 * over the run.
 */
export function isWorthSeeking(value: string, { tier, from }: Provenance): boolean {
  if (tier === 'certain') return isDistinctive(value);
  const password = /password|basic-auth/.test(from?.rule ?? '');
  return isRandom(value, password ? 40 : RANDOM_BITS) || (password && isMadeUp(value));
}

/** The parts of a value that are random throughout. An id that leads a longer secret, as in `id.secret`, is not one. */
function randomStretches(body: string): string[] {
  const parts = body.replace(/[A-Za-z]{6,}/g, (word, at: number) => {
    const whole = !/\d/.test(body.charAt(at - 1) + body.charAt(at + word.length));
    return whole && isWordy(word) ? ' ' : word;
  });
  const stretches = parts.split(/[ .:|]/).filter((part) => randomCharacters(part) > MOST_SHOWN);
  const longest = Math.max(0, ...stretches.map(({ length }) => length));
  return stretches.filter(({ length }, at) => at > 0 || length > 24 || length === longest);
}

/** The characters of base64 that depend on `bytes` alone, at each of the three alignments. */
const base64Spellings = (bytes: string): string[] =>
  [0, 1, 2].map((lead) =>
    toBase64(platform.fromLatin1('\0'.repeat(lead) + bytes)).slice(
      Math.ceil((lead * 4) / 3),
      Math.floor(((lead + bytes.length) * 4) / 3),
    ),
  );

function spellings(needle: Needle): Needle[] {
  const { text } = needle;
  // A key that is written in hex may also travel as its bytes.
  const raw = /^(?:[\da-f]{2}){16,}$/i.test(text)
    ? text.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16)))
    : undefined;
  const encoded = [
    ...base64Spellings(text),
    platform.hex(platform.fromLatin1(text)),
    ...(raw ? base64Spellings(raw) : []),
  ];
  return [needle, ...encoded.map((spelling) => ({ ...needle, text: spelling, exact: false }))];
}

/** What to seek for one value. Its public prefix is left out, so that prose which names the prefix is left alone. */
export function needlesOf(whole: string, provenance: Provenance): Needle[] {
  const value = whole.slice(0, LONGEST);
  const rest = value.slice(publicPrefix(value).length);
  const body = randomCharacters(rest) > 1.5 * MOST_SHOWN ? rest : value;
  const shared = PUBLIC_PART.exec(value)?.[0].length;
  const stretches = randomStretches(shared ? value.slice(shared) : body);
  const needles = provenance.tier === 'certain' ? withFragments(body, stretches) : wholeOnly(body, stretches);
  return needles.flatMap((needle) => spellings({ ...needle, provenance }));
}

type Sought = Omit<Needle, 'provenance'>;

/** A likely secret is sought whole. So is its longest part, if that is random enough to be the secret by itself. */
function wholeOnly(body: string, stretches: readonly string[]): Sought[] {
  const longest = stretches.reduce((most, part) => (part.length > most.length && !isUuid(part) ? part : most), '');
  const texts = longest !== body && isRandom(longest, RANDOM_PART_BITS) ? [body, longest] : [body];
  return texts.map((text) => ({ text, share: 1, bits: bitsOf(text), exact: !isRandom(text, RANDOM_BITS) }));
}

function withFragments(body: string, stretches: readonly string[]): Sought[] {
  const parts = stretches.map((text) => {
    const skeleton = skeletonOf(text);
    const least = Math.ceil(FRAGMENT_BITS / bitsPerCharacter(skeleton));
    return { text, share: Math.min(1, least / skeleton.length), bits: bitsOf(text) };
  });
  const share = body.split(' ').length >= 8 ? Math.min(1, PHRASE_FRAGMENT / skeletonOf(body).length) : 1;
  return parts[0]?.text === body ? parts : [{ text: body, share, bits: bitsOf(body) }, ...parts];
}
