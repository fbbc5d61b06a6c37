import { fromAnyBase64 } from '../decode/payloads.ts';
import { type Runs, runsOf } from '../decode/runs.ts';
import { type Hit, hitOf } from '../hit.ts';
import { anyOf, holdsAt, matchAt, skip, tableOf } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';
import { describes } from './names.ts';
import { mayStartToken, type Prefix, vendorPrefixesAt } from './prefixes.ts';
import { bareKeyAt } from './private-keys.ts';
import { MOST_SHOWN } from './values.ts';
import type { Vendor } from './vendors.ts';
import { walletKeyAt } from './wallets.ts';

const ALPHANUMERIC = tableOf(/[A-Za-z\d]/);
const bodies = new Map<Vendor, RegExp>();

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

function vendorToken(text: string, start: number, { text: prefix, vendor }: Prefix): Hit | undefined {
  const pattern = bodies.get(vendor) ?? new RegExp(`${vendor[2]}(?![A-Za-z0-9])`, 'y');
  bodies.set(vendor, pattern);
  const at = start + prefix.length;
  const whole = matchAt(pattern, text, at)?.[0].replace(/\.+$/, '') ?? '';
  const masked = prefix.length > 3 && /[_.-]/.test(prefix) ? matchAt(AROUND_MASK, text, at)?.[0] : undefined;
  // No word starts as a long prefix does, so a token that was cut short counts too.
  const cut = prefix.length >= 8 ? (matchAt(/[A-Za-z\d]{12,512}/y, text, at)?.[0] ?? '') : '';
  const body = masked && masked.length > whole.length && (!whole || /\w$/.test(masked)) ? masked : whole || cut;
  if (!body || isAccidental(text, start, prefix)) return undefined;
  if (randomCharacters(body) <= Math.max(MOST_SHOWN, Math.min(whole.length, 200) / 3)) return undefined;
  const rule = `${vendor[0].toLowerCase().replace(/\W+/g, '-')}-token`;
  return { rule, what: `a token in the format of ${vendor[0]}`, start, end: at + body.length };
}

function vendorTokenAt(text: string, start: number): Hit | undefined {
  for (const prefix of vendorPrefixesAt(text, start)) {
    const hit = vendorToken(text, start, prefix);
    if (hit) return hit;
  }
  return undefined;
}

const JWT = /(eyJ[\w-]{8,4096})\.[\w-]{0,16384}\.(?:(?:[\w-]{0,16384}\.){2})?([\w-]{16,2048})/y;

/** RFC 7519. Only the signature is secret: the rest is shared with other tokens, and names public things. */
function jwtAt(text: string, start: number): Hit | undefined {
  const [token, header = '', signature = ''] = matchAt(JWT, text, start) ?? [];
  if (
    !token ||
    signature.startsWith('eyJ') ||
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
  const described = /(?:id|hash|digest)$/i.test(name) || (!sure && describes(name) && !/message|log|out/i.test(name));
  return (sure || likely) && !described ? hitOf('prefixed-token', { start, end }) : undefined;
}

function unprefixedAt(text: string, start: number): Hit | undefined {
  const token = matchAt(UNPREFIXED, text, start)?.[0];
  const random = token !== undefined && randomCharacters(token) > 2 * MOST_SHOWN;
  return random ? hitOf('prefixed-token', { start, end: start + token.length }) : undefined;
}

const pairOf = (first = 0, second = 0): number => (first << 8) | second;
const pairTable = (pairs: string): Uint8Array => {
  const table = new Uint8Array(2 ** 16);
  for (const pair of pairs.split(' ')) table[pairOf(pair.charCodeAt(0), pair.charCodeAt(1))] = 1;
  return table;
};

/** How the shapes with no vendor's prefix start, and how the telling words of a prefix end. Few runs have either. */
const STARTS = pairTable('AA 0x 58 MC MH MI b3 xp yp zp tp ns su ed v1 v2 v3 v4');
const ENDINGS = pairTable('sk k0 k1 k2 k3 ec et at iv pi ey en');
/** "live", "test" and "prod" tell only after another word. */
const LATER_ENDINGS = pairTable('ve st od');
const IN_PREFIX = tableOf(/[a-z\d_-]/);

function hasTellingPrefix(bytes: Uint8Array, start: number, end: number): boolean {
  const last = Math.min(end - 20, start + 40);
  for (let at = start, words = 0; at < last && IN_PREFIX[bytes[at] ?? 0] === 1; at++) {
    if (bytes[at] !== 0x5f && bytes[at] !== 0x2d) continue;
    const ending = at >= start + 2 ? pairOf(bytes[at - 2], bytes[at - 1]) : 0;
    if (ENDINGS[ending] === 1 || (words++ > 0 && LATER_ENDINGS[ending] === 1)) return true;
  }
  return false;
}

const MAY_BE_LONG_KEY = tableOf(/[5KLc9S]/);
const SHORTEST_BODY = 16;
const SHORTEST_UNLISTED = 27;

function mayBeUnprefixed(bytes: Uint8Array, start: number, end: number): boolean {
  const length = end - start;
  return (
    (length >= 51 && length <= 57 && MAY_BE_LONG_KEY[bytes[start] ?? 0] === 1) ||
    (length === 64 && bytes[end + 1] === 0x29) ||
    (length >= 36 && bytes[start + 32] === 0x2d) ||
    (start > 0 && bytes[start - 1] === 0x7e) ||
    STARTS[pairOf(bytes[start], bytes[start + 1])] === 1
  );
}

/** "eyJ", as the low bytes of a word. */
const EYJ = 0x4a7965;
/** What may start at a place, as bits. */
const [VENDOR, WEB_TOKEN, UNPREFIXED_KEY, TELLING_PREFIX] = [1, 2, 4, 8];

/** For each word of a run at which a token may start: its place, then the bits of what may. Nearly every run has none. */
function noteStarts(starts: number[], { bytes, view }: Runs, start: number, end: number): void {
  const last = end - SHORTEST_BODY;
  for (let at = start; at <= last; at = skip(bytes, at, last, ALPHANUMERIC) + 1) {
    const word = view.getInt32(at, true);
    let kinds = (mayStartToken(word) ? VENDOR : 0) | ((word & 0xffffff) === EYJ ? WEB_TOKEN : 0);
    if (end - at >= SHORTEST_UNLISTED && (at === start || (bytes[at - 1] === 0x2f && end - start < 400))) {
      if (mayBeUnprefixed(bytes, at, end)) kinds |= UNPREFIXED_KEY;
      if (hasTellingPrefix(bytes, at, end)) kinds |= TELLING_PREFIX;
    }
    if (kinds !== 0) starts.push(at, kinds);
  }
}

function startsIn(runs: Runs): number[] {
  const { bounds } = runs;
  const starts: number[] = [];
  for (let run = 0; run < bounds.length; run += 2) noteStarts(starts, runs, bounds[run] ?? 0, bounds[run + 1] ?? 0);
  return starts;
}

const tokenAt = (text: string, at: number, kinds: number): Hit | undefined =>
  (kinds & VENDOR ? vendorTokenAt(text, at) : undefined) ??
  (kinds & WEB_TOKEN ? jwtAt(text, at) : undefined) ??
  (kinds & UNPREFIXED_KEY ? (walletKeyAt(text, at) ?? bareKeyAt(text, at) ?? unprefixedAt(text, at)) : undefined) ??
  (kinds & TELLING_PREFIX ? prefixedTokenAt(text, at) : undefined);

/** Tokens that are known by their shape alone, whatever stands around them. */
export function shapedTokens(text: string): Hit[] {
  const hits: Hit[] = [];
  const starts = startsIn(runsOf(text));
  for (let next = 0, done = 0; next < starts.length; next += 2) {
    const at = starts[next] ?? 0;
    const hit = at >= done && tokenAt(text, at, starts[next + 1] ?? 0);
    if (!hit) continue;
    hits.push(hit);
    done = hit.end;
  }
  return hits;
}
