import { cued } from '../cues.ts';
import { fromAnyBase64 } from '../decode/payloads.ts';
import { type Hit, hitOf } from '../hit.ts';
import { anyOf, holdsAt, matchAt } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';
import {
  ENDS_LATER_PREFIX,
  ENDS_PREFIX,
  IN_PREFIX,
  SHORT_PREFIX,
  STARTS_LONG_KEY,
  STARTS_TOKEN,
} from '../sieve/loops/layout.ts';
import { defineClass, definePairs, sift } from '../sieve/sieve.ts';
import { kindOf, namesMetadata } from './names.ts';
import { PREFIXES } from './prefixes.ts';
import { bareKeyAt } from './private-keys.ts';
import { isIdOf, MOST_SHOWN } from './values.ts';
import { vendorTokenAt } from './vendor-tokens.ts';
import { walletKeyAt } from './wallets.ts';

const JWT = /(eyJ[\w-]{8,4096})\.[\w-]{0,16384}\.(?:(?:[\w-]{0,16384}\.){2})?([\w-]{16,2048})/y;

const GUARDS_A_FORM = /(?<=[cx]srf[\w-]{0,12}(?:=|"?: ?"?|",\s{0,40}"value": ?"))/iy;

/** RFC 7519. Only the signature is secret: the rest is shared with other tokens, and names public things. */
function jwtAt(text: string, start: number): Hit | undefined {
  const [token, header = '', signature = ''] = matchAt(JWT, text, start) ?? [];
  if (
    !token ||
    signature.startsWith('eyJ') ||
    holdsAt(GUARDS_A_FORM, text, start) ||
    !fromAnyBase64(header)?.includes('"alg"') ||
    randomCharacters(signature) <= MOST_SHOWN
  )
    return undefined;
  return hitOf('jwt', { start, end: start + token.length }, { values: [signature] });
}

/** Tokens that are known by something other than a prefix: Telegram's, Entra's, Mailchimp's, and PASETO. */
const UNPREFIXED = anyOf(
  'y',
  /AA(?<=\d{8}:AA)[\w-]{32,33}(?![\w-])/,
  /(?<=\dQ~)[\w~.-]{31,34}(?![\w~.-])/,
  /[\da-f]{32}-us\d{1,2}\b/,
  /v[1-4]\.local\.[\w-]{60,4096}/,
);
const PREFIXED = /((?:[a-z][a-z\d]{0,11}[_-]){1,4})([A-Za-z\d][\w-]{19,512})/y;
const SAYS_SECRET = /(?:^|[_-])(?:[a-z]{0,2}sk\d?|[a-z]{0,4}sec|secret|pat|priv)[_-]/;
const SAYS_KEY = /(?:^|[_-])(?:apikey|api|token)[_-]|[a-z\d][_-](?:live|test|prod)[_-]/;
const SAYS_PUBLIC = /(?:^|[_-])(?:[a-z]?pk\d?|pub|public|publishable|cs|client|id|req|[dr]isk|[mt]?ask|desk)[_-]/;
const NAME_BEFORE = /(?<=([\w-]{1,40})["']?\s?[:=]\s?["']?)/y;

/** The convention that many vendors follow without being listed: a prefix that says "secret", then randomness. */
function prefixedTokenAt(text: string, start: number): Hit | undefined {
  const [token, prefix = '', body = ''] = matchAt(PREFIXED, text, start) ?? [];
  const sure = SAYS_SECRET.test(prefix);
  if (!sure && !SAYS_KEY.test(prefix)) return undefined;
  if (!token || SAYS_PUBLIC.test(prefix) || !/[A-Za-z\d]{16}/.test(body) || randomCharacters(body) < (sure ? 20 : 24))
    return undefined;
  const end = start + token.length;
  const likely = SAYS_KEY.test(prefix) && /[A-Z]/.test(body) && body.length >= 28 && !holdsAt(/\.\w/y, text, end);
  const name = matchAt(NAME_BEFORE, text, start)?.[1] ?? '';
  const names = (namesMetadata(name) && !/message|log|out/i.test(name)) || (!kindOf(name) && isIdOf(name, token));
  const described = /(?:id|hash|digest)$/i.test(name) || (!sure && names);
  return (sure || likely) && !described
    ? hitOf('prefixed-token', { start, end }, { tier: sure ? 'certain' : 'likely' })
    : undefined;
}

function unprefixedAt(text: string, start: number): Hit | undefined {
  const token = matchAt(UNPREFIXED, text, start)?.[0];
  const random = token !== undefined && randomCharacters(token) > 2 * MOST_SHOWN;
  return random ? hitOf('prefixed-token', { start, end: start + token.length }, { tier: 'certain' }) : undefined;
}

const PASETO = [1, 2, 3, 4].map((version) => `v${version}.local.`);
const LISTED = PREFIXES.map(({ text }) => text);
const prefixesIn = cued(
  [...LISTED.filter(({ length }) => length > 2), 'eyJ', ...PASETO],
  /(?<![A-Za-z\d])\w(?=[\w+/.~!:%-]{15})/y,
);

// How the other shapes start, and how the words end that mark a prefix as secret. Few runs have either.
definePairs(
  SHORT_PREFIX,
  LISTED.filter(({ length }) => length === 2),
);
definePairs(STARTS_TOKEN, 'AA 0x 58 MC MH MI b3 xp yp zp tp ns su ed'.split(' '));
defineClass(STARTS_LONG_KEY, /[5KLc9S]/g);
defineClass(IN_PREFIX, /[a-z\d_-]/g);
definePairs(ENDS_PREFIX, 'sk k0 k1 k2 k3 k4 k5 k6 k7 k8 k9 ec et at iv pi ey en'.split(' '));
definePairs(ENDS_LATER_PREFIX, ['ve', 'st', 'od']);

const listedAt = (text: string, at: number): Hit | undefined =>
  vendorTokenAt(text, at) ?? jwtAt(text, at) ?? unprefixedAt(text, at);

const unlistedAt = (text: string, at: number): Hit | undefined =>
  vendorTokenAt(text, at) ??
  walletKeyAt(text, at) ??
  bareKeyAt(text, at) ??
  unprefixedAt(text, at) ??
  prefixedTokenAt(text, at);

/** Tokens that are known by their shape alone, whatever stands around them. */
export function shapedTokens(text: string): Hit[] {
  const listed = prefixesIn(text).map(({ index }) => ({ at: index, tokenAt: listedAt }));
  const unlisted = sift(text, 'tokens').map((at) => ({ at, tokenAt: unlistedAt }));
  const hits: Hit[] = [];
  for (const { at, tokenAt } of [...listed, ...unlisted].sort((a, b) => a.at - b.at)) {
    const hit = at >= (hits.at(-1)?.end ?? 0) && tokenAt(text, at);
    if (hit) hits.push(hit);
  }
  return hits;
}
