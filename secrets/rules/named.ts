import { cued } from '../cues.ts';
import type { Hit } from '../hit.ts';
import { holdsAt, matchAt } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';
import { assignedHits, pairedHits } from './assignments.ts';
import { isSentToBystander } from './bystanders.ts';
import { namesASession } from './cookie-values.ts';
import { cookieHits, cookieRecordHits } from './cookies.ts';
import type { Label } from './label.ts';
import { KEYWORD, KEYWORD_CUES, kindOf } from './names.ts';
import { proseHits } from './prose.ts';
import { columnHits, isDescribedAbove, rowHits } from './tables.ts';

/** Longer than any name on each side, so that a name which is too long shows as that. */
const NAME_AROUND = /(?<=([\w.-]{0,96}))[\w.-]{0,96}/y;
const LONGEST_NAME = 80;
/** The rest of a name, and then a value that is never a secret. Most values in data are of these. */
const HARMLESS_VALUE = /\w{0,40}"?: ?(?:null|true|false|\d{1,5}|""|"\*?\[redacted\]")[,}\r\n]/;
const keywordsIn = cued(KEYWORD_CUES, new RegExp(`(?:${KEYWORD.source})(?!${HARMLESS_VALUE.source})`, 'iy'));
const WORDS_BEFORE = /(?<=((?:\b[A-Za-z][A-Za-z\d-]{0,19} ){1,2}))/y;
const FUNCTION_WORDS = /^(?:.* )?(?:a|an|the|your|my|our|its|this|that|with|and|or|is|has|for|from|to|of|new) /i;
/** As in "checksum/secret", "sha256(token)" and "the id of the key". */
const ABOUT_IT =
  /(?<=(?:checksum|hash|digest|fingerprint|sha-?\d{1,3}|md5|\bid|length|prefix)(?:\/| ?\(| of (?:\w{1,12} ){0,3})|\{\{-? ?(?=[\w.]{1,80} \|)|arn:[\w:/-]{1,120})/iy;

const BASE64_AROUND = /(?<=([\w+/-]{0,64}))([\w+/-]{0,64})(:|=[^=\s])?/y;

/** Lines of base64 spell a short name now and then, by chance. */
function isInBase64(text: string, end: number): boolean {
  const [, lead = '', rest = '', sign] = matchAt(BASE64_AROUND, text, end) ?? [];
  const run = lead + rest;
  return !(sign && rest === '') && run.length >= 56 && randomCharacters(run) >= 0.6 * run.length;
}

function hitsOf(label: Label): Hit[] {
  // Under a vague name, a cookie is judged as cookies are.
  const cookie = label.kind !== 'credential' && label.kind !== 'password' && cookieRecordHits(label);
  if (cookie) return cookie;
  if (label.kind === 'cookie') return cookieHits(label);
  const assigned = assignedHits(label);
  // A heading of HTML may name its row or its column.
  if (assigned) return label.text.startsWith('</th>', label.end) ? [...assigned, ...columnHits(label)] : assigned;
  const beside = [...rowHits(label), ...proseHits(label)].filter(
    ({ start }, at) => at > 1 || !isDescribedAbove(label.text, start),
  );
  return [...pairedHits(label), ...columnHits(label), ...beside];
}

/** Finds each name of a credential, and reads its value in whatever layout the name stands. */
export function namedValues(text: string): Hit[] {
  const hits: Hit[] = [];
  let from = 0;
  for (const { index } of keywordsIn(text)) {
    if (index < from) continue;
    const [rest = '', lead = ''] = matchAt(NAME_AROUND, text, index) ?? [];
    const start = index - lead.length;
    let end = index + rest.length;
    from = end;
    if (end - start > LONGEST_NAME) continue;
    while (text[end - 1] === '.') end--;
    const name = text.slice(start, end);
    // In a sentence or a heading, the words before a name are part of it.
    const spaced = text[start - 1] === ' ' && text[end] !== '=' && /^[A-Za-z]+$/.test(name);
    const qualifiers = spaced ? (matchAt(WORDS_BEFORE, text, start)?.[1] ?? '') : '';
    const phrase = qualifiers.replace(FUNCTION_WORDS, '') + name;
    // A function that takes a credential may go on to say what it makes of it.
    const subject = text[end] === '(' ? phrase.replace(/(?:To[A-Z]|_to_)\w*$/, '') : phrase;
    const kind = kindOf(subject);
    // In a test runner's output, PASS is a result and not a password.
    if (!kind || (name === 'PASS' && text[end] !== '=')) continue;
    const found = hitsOf({ text, start, end, name, kind });
    if (found.length === 0 || holdsAt(ABOUT_IT, text, start) || isInBase64(text, end)) continue;
    if ((kind === 'likely' || kind === 'possible') && !namesASession(name) && isSentToBystander(text, start)) continue;
    for (const hit of found) hits.push(hit);
  }
  return hits;
}
