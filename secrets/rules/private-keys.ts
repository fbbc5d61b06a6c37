import { platform } from '#platform';
import { equalBytes } from '../../schema/bytes.ts';
import { cued, cuedRule } from '../cues.ts';
import { type Detector, type Hit, hitOf } from '../hit.ts';
import { before, holdsAt, matchAt, matchesOf } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';
import type { Span } from '../spans.ts';
import { byteListAt } from './blocks.ts';

/** How each kind of key begins in base64, and the characters of it that its public key does not share. */
const LAYOUTS: readonly (readonly [start: RegExp, from: number, to?: number])[] = [
  [/^MC4CAQAwBQYDK2V/, 22, 64], // PKCS #8: Ed25519 and X25519
  [/^MI[GH].AgEAMB[AM]GByqGSM49/, 48, 88], // PKCS #8: elliptic curves
  [/^M(?:H[cQ]CAQEEI|IGkAgEBBD)/, 12, 52], // SEC 1
  [/^MII...IBA(?:DANBgkqhkiG9w0BAQEFAAS|AKC)/, 410], // PKCS #8 and PKCS #1: RSA
  [/^b3BlbnNzaC1rZXktdjEA.{35}AAAAtzc2gtZW/, 215, 257], // OpenSSH: Ed25519
  [/^b3BlbnNzaC1rZXktdjEA/, 400],
];

function keyHit(span: Span, base64: string): Hit {
  const [, from = 0, to] = LAYOUTS.find(([start]) => start.test(base64)) ?? [];
  return hitOf('private-key', span, { values: [base64.length > from + 16 ? base64.slice(from, to) : base64] });
}

/** A key in base64 that has lost its armour. */
export function bareKeyAt(text: string, start: number): Hit | undefined {
  const head = text.slice(start, start + 80);
  if (!LAYOUTS.some(([layout]) => layout.test(head))) return undefined;
  const key = matchAt(/[\w+/-]{60,16384}={0,2}/y, text, start)?.[0];
  return key ? keyHit({ start, end: start + key.length }, key) : undefined;
}

const ARMOUR = /BEGIN [A-Z\d ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)? ?-{0,5}|Private-Lines: \d{1,3}/y;
const END_OF_BODY = /-{3} ?(?:END|BEGIN)|Private-(?:MAC|Lines)|BEGIN /g;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{0,100}/g;
const LONGEST_BODY = 16384;
/** Lines of a key may each stand behind a log's prefix, or in a string of their own. */
const WIDEST_GAP = 80;

/** PEM (RFC 7468), OpenSSH, PGP and PuTTY keys, with their lines broken, escaped, quoted or flattened. */
function armouredKey(text: string, from: number): Hit[] {
  const reach = text.slice(from, from + LONGEST_BODY);
  const stop = matchAt(END_OF_BODY, reach, 0);
  const body = reach.slice(0, stop?.index).replace(HEADER, (header) => ' '.repeat(header.length));
  let start = -1;
  let end = 0;
  let base64 = '';
  for (const { 0: line, index } of matchesOf(/[A-Za-z\d+/]+={0,2}/g, body)) {
    const gap = body.slice(end, index);
    if (gap.length > WIDEST_GAP || (start >= 0 && /"\s*[:}]/.test(gap))) break;
    const last =
      start >= 0 &&
      /^\s*$/.test(gap) &&
      (line.endsWith('=') || /^\s*-*$/.test(body.slice(index + line.length, index + line.length + 40)));
    if (!last && (line.length < 16 || (start < 0 && randomCharacters(line) < 16))) continue;
    if (start < 0) start = index;
    end = index + line.length;
    base64 += line;
  }
  // The first characters of a key are the same for every key of its kind.
  return base64.length >= 40 ? [keyHit({ start: from + start, end: from + end }, base64)] : [];
}

const keyTypesIn = cued(['kty'], /kty["']?\s{0,4}[:=]/y);
const JWK_MEMBER = /(?<![\w-])(?:d|p|q|dp|dq|qi|k)["']?\s{0,4}[:=]\s{0,4}["']?([\w+/-]{20,2048})/g;

/** The private members of a JSON Web Key (RFC 7518, section 6). */
function webKeys(text: string): Hit[] {
  const hits: Hit[] = [];
  if (keyTypesIn(text).length === 0) return hits;
  for (const { 0: member, 1: value = '', index } of matchesOf(JWK_MEMBER, text)) {
    const end = index + member.length;
    const near = text.slice(Math.max(0, index - 4096), end + 4096).includes('kty');
    if (near && randomCharacters(value) >= 16) hits.push(hitOf('private-key', { start: end - value.length, end }));
  }
  return hits;
}

const SIXTY_FOUR_NUMBERS = /\[\s{0,40}(?:\d{1,3},\s{0,40}){63}\d/y;

/** A list of 64 bytes is an Ed25519 key pair if it is called one, or if its second half is the first's public key. */
function keyPairs(text: string): Hit[] {
  const hits: Hit[] = [];
  for (let at = text.indexOf('['); at >= 0; at = text.indexOf('[', at + 1)) {
    const next = text.charCodeAt(at + 1);
    const hit =
      (next <= 0x20 || (next >= 0x30 && next <= 0x39)) && holdsAt(SIXTY_FOUR_NUMBERS, text, at) && byteListAt(text, at);
    if (!hit) continue;
    const bytes = Uint8Array.from(text.slice(hit.start, hit.end).split(','), Number);
    const named = /keypair|wallet|id\.json|keygen/i.test(before(text, at, 120));
    const paired = equalBytes(platform.ed25519PublicKey(bytes.subarray(0, 32)), bytes.subarray(32));
    if (named || paired) hits.push(paired ? { ...hit, tier: 'certain' } : hit);
  }
  return hits;
}

export const privateKeys: readonly Detector[] = [
  cuedRule(['begin', 'private'], ARMOUR, (text, { 0: line, index }) => armouredKey(text, index + line.length)),
  webKeys,
  keyPairs,
];
