import { base58btc } from 'multiformats/bases/base58';
import { platform } from '#platform';
import { equalBytes } from '../../../schema/bytes.ts';
import { before, matchAt } from '../decode/layer.ts';
import { fromAnyBase64 } from '../decode/payloads.ts';
import { forEachRun, tableOf } from '../decode/runs.ts';
import { type Hit, hitOf } from '../hit.ts';
import { randomCharacters } from '../randomness.ts';
import { describes } from './names.ts';
import { vendorPrefixesAt } from './prefixes.ts';
import { bareKeyAt } from './private-keys.ts';
import { MOST_SHOWN } from './values.ts';
import type { Vendor } from './vendors.ts';

const ALPHANUMERIC = tableOf(/[A-Za-z\d]/);
const bodies = new Map<Vendor, RegExp>();

/** A token that is cut short by a mask still counts, if too much of it shows. */
const BEFORE_MASK = /[\w-]{9,512}(?=\*|\.{3}|\[redacted)|[\w-]{0,8}(?:\*{1,80}|\.{3})[\w-]{9,512}/iy;

function vendorTokenAt(text: string, start: number): Hit | undefined {
  for (const { text: prefix, vendor } of vendorPrefixesAt(text, start) ?? []) {
    const pattern = bodies.get(vendor) ?? new RegExp(`${vendor[2]}(?![A-Za-z0-9])`, 'y');
    bodies.set(vendor, pattern);
    // A prefix of a few letters turns up by chance inside base64.
    const distinct = /[_.-]/.test(prefix);
    if (!distinct && /\w[+/_-]$/.test(before(text, start, 2))) continue;
    const at = start + prefix.length;
    const body = (matchAt(pattern, text, at) ??
      (distinct && prefix.length > 3 ? matchAt(BEFORE_MASK, text, at) : null))?.[0].replace(/\.+$/, '');
    if (!body || randomCharacters(body) <= Math.max(MOST_SHOWN, Math.min(body.length, 200) / 3)) continue;
    if (
      prefix.length < 5 &&
      /[A-Za-z\d]{4}[+/_-]$/.test(before(text, start, 5)) &&
      randomCharacters(
        before(text, start, 12)
          .split(/[^\w+-]/)
          .at(-1) ?? '',
      ) > 6
    )
      continue;
    if (prefix === 'key-' && /[\w-]/.test(text.charAt(start - 1))) continue;
    const rule = `${vendor[0].toLowerCase().replace(/\W+/g, '-')}-token`;
    return { rule, what: `a token in the format of ${vendor[0]}`, start, end: at + body.length };
  }
  return undefined;
}

const JWT = /(eyJ[\w-]{8,4096})\.[\w-]{0,16384}\.((?:[\w-]{0,16384}\.){2})?([\w-]{16,2048})/y;

/** RFC 7519. Only the signature is secret: the rest is shared with other tokens, and names public things. */
function jwtAt(text: string, start: number): Hit | undefined {
  const [token, header = '', , signature = ''] = matchAt(JWT, text, start) ?? [];
  if (!token || !fromAnyBase64(header)?.includes('"alg"') || randomCharacters(signature) <= MOST_SHOWN)
    return undefined;
  return hitOf('jwt', { start, end: start + token.length }, { values: [signature] });
}

const WALLET_KEY = /(?:[5KLc9][1-9A-HJ-NP-Za-km-z]{50,51}|[xyzt]prv[1-9A-HJ-NP-Za-km-z]{107})(?![A-Za-z\d])/y;

/** Wallet import format and BIP-32 extended keys, which carry a base58check checksum. */
function walletKeyAt(text: string, start: number): Hit | undefined {
  const key = matchAt(WALLET_KEY, text, start)?.[0];
  if (!key) return undefined;
  const bytes = base58btc.baseDecode(key);
  const checksum = platform.sha256(platform.sha256(bytes.subarray(0, -4))).subarray(0, 4);
  const valid = key.includes('prv', 1) || equalBytes(checksum, bytes.subarray(-4));
  return valid ? hitOf('wallet-key', { start, end: start + key.length }) : undefined;
}

/** Shapes that belong to no one prefix. The first group is the secret. */
const OTHER_SHAPES: readonly (readonly [rule: 'prefixed-token' | 'wallet-key', pattern: RegExp])[] = [
  ['wallet-key', /(?:nsec1|suiprivkey1|edsk)[A-Za-z\d]{50,100}/y],
  ['prefixed-token', /(?<=\d{8}:)AA[\w-]{32,33}(?![\w-])/y],
  ['prefixed-token', /(?<=\dQ~)[\w~.-]{31,34}(?![\w~.-])/y],
  ['prefixed-token', /[\da-f]{32}-us\d{1,2}\b/y],
  ['prefixed-token', /v[1-4]\.local\.[\w-]{60,4096}/y],
];
const SECRET_PREFIX =
  /(?:[a-z][a-z\d]{0,11}[_-]){0,2}?(?:[a-z]{0,3}sk\d?|[a-z]{0,4}sec|secret|pat|apikey|api|token|priv|(?<=^|[a-z][_-])(?:live|test|prod))[_-](?:[a-z]{2,10}\d{0,2}[_-]){0,2}([A-Za-z\d][\w-]{23,512})/y;
const PUBLIC_PREFIX =
  /^(?:\w+[_-])?(?:pk\d?|pub|public|publishable|cs|client|task|disk|risk|ask|desk|mask|rzp|test|live|prod)[_-]/;

/** The convention that many vendors follow without being listed: a prefix that says "secret", then randomness. */
function prefixedTokenAt(text: string, start: number): Hit | undefined {
  const [token, body = ''] = matchAt(SECRET_PREFIX, text, start) ?? [];
  if (!token || PUBLIC_PREFIX.test(token) || !/[A-Za-z\d]{16}/.test(body) || randomCharacters(body) < 24)
    return undefined;
  const sure = /(?:^|[_-])(?:sk\d?|secret|sec|pat)[_-]/.test(token.slice(0, -body.length));
  if (
    !sure &&
    (!/[A-Z]/.test(body) || (text[start + token.length] === '.' && /\w/.test(text.charAt(start + token.length + 1))))
  )
    return undefined;
  const name = /([\w-]+)["']?\s?[:=]\s?["']?$/.exec(before(text, start, 48))?.[1] ?? '';
  return describes(name) && (!sure || /id$/i.test(name))
    ? undefined
    : hitOf('prefixed-token', { start, end: start + token.length });
}

function unlistedAt(text: string, start: number): Hit | undefined {
  for (const [rule, pattern] of OTHER_SHAPES) {
    const token = matchAt(pattern, text, start)?.[0];
    if (token && randomCharacters(token) > 2 * MOST_SHOWN) return hitOf(rule, { start, end: start + token.length });
  }
  return walletKeyAt(text, start) ?? bareKeyAt(text, start) ?? prefixedTokenAt(text, start);
}

/** Tokens that are known by their shape alone, whatever stands around them. */
export function shapedTokens(text: string): Hit[] {
  const hits: Hit[] = [];
  forEachRun(text, (start, end) => {
    for (let at = start; at < end - MOST_SHOWN; at++) {
      const first = at === start || (text[at - 1] === '/' && end - start < 400);
      const hit =
        vendorTokenAt(text, at) ??
        (text.startsWith('eyJ', at) ? jwtAt(text, at) : undefined) ??
        (first && end - at >= 27 ? unlistedAt(text, at) : undefined);
      if (hit) hits.push(hit);
      at = hit?.end ?? at;
      while (at < end && ALPHANUMERIC[text.charCodeAt(at)] === 1) at++;
    }
  });
  return hits;
}
