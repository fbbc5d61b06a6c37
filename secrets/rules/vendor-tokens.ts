/** Tokens in the formats that vendors document. */
import { cuedRule } from '../cues.ts';
import type { Hit } from '../hit.ts';
import { onceForEach } from '../memo.ts';
import { matchAt } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';
import type { Span } from '../spans.ts';
import { type Prefix, vendorPrefixesAt } from './prefixes.ts';
import { MOST_SHOWN } from './values.ts';
import type { Vendor } from './vendors.ts';

const bodyPattern = onceForEach(([, , body]: Vendor) => new RegExp(`${body}(?![A-Za-z0-9])`, 'y'));

/** A token that a mask interrupts still counts, if too much of it shows. */
const AROUND_MASK =
  /[\w-]{0,512}(?:(?:\*{1,80}|\.{3})(?:\[[a-z]{4,10}\])?|#{2,80}|\?{3,80}|x{3}|[[<][a-z.*]{1,10}[\]>])[\w-]{0,512}/iy;
const WORD_BEFORE = /(?<=([A-Za-z\d]{1,12})[+/_-])/y;

/** A short prefix turns up by chance inside base64, and as a word inside a longer name. */
function isAccidental(text: string, start: number, prefix: string): boolean {
  const word = matchAt(WORD_BEFORE, text, start)?.[1];
  if (word === undefined) return false;
  return !/[_.-]/.test(prefix) || (prefix.length < 5 && (text[start - 1] !== '/' || randomCharacters(word) > 4));
}

const tokenOf = (vendor: string, span: Span): Hit => ({
  rule: `${vendor.toLowerCase().replace(/\W+/g, '-')}-token`,
  what: `a token in the format of ${vendor}`,
  tier: 'certain',
  ...span,
});

function vendorToken(text: string, start: number, { text: prefix, vendor }: Prefix): Hit | undefined {
  const at = start + prefix.length;
  const whole = matchAt(bodyPattern(vendor), text, at)?.[0].replace(/\.+$/, '') ?? '';
  const masked = prefix.length > 3 && /[_.-]/.test(prefix) ? matchAt(AROUND_MASK, text, at)?.[0] : undefined;
  // No word starts as a long prefix does, so a token that was cut short counts too.
  const cut = prefix.length >= 8 ? (matchAt(/[A-Za-z\d]{12,512}/y, text, at)?.[0] ?? '') : '';
  const body = masked && masked.length > whole.length && (!whole || /\w$/.test(masked)) ? masked : whole || cut;
  if (!body || isAccidental(text, start, prefix)) return undefined;
  if (randomCharacters(body) <= Math.max(MOST_SHOWN, Math.min(whole.length, 200) / 3)) return undefined;
  return tokenOf(vendor[0], { start, end: at + body.length });
}

export function vendorTokenAt(text: string, start: number): Hit | undefined {
  for (const prefix of vendorPrefixesAt(text, start)) {
    const hit = vendorToken(text, start, prefix);
    if (hit) return hit;
  }
  return undefined;
}

/** Azure's keys carry their mark in the middle, after 52 random characters. */
export const azureKeys = cuedRule(
  ['JQQJ99'],
  /JQQJ99(?<=(?<![A-Za-z\d])[A-Za-z\d]{52}JQQJ99)[A-Za-z\d]{26}(?:[A-Za-z\d]{2}==)?/y,
  (text, { 0: rest, index }) => {
    const random = text.slice(index - 52, index);
    const span = { start: index - 52, end: index + rest.length };
    return randomCharacters(random) > 2 * MOST_SHOWN ? { ...tokenOf('Azure', span), values: [random] } : [];
  },
);
