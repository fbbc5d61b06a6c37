/** A user and a password together, in the syntax of a protocol, a database or a library. */

import { cued } from '../cues.ts';
import { type Hit, hitOf } from '../hit.ts';
import { hitAt } from './label.ts';
import type { NameKind } from './names.ts';
import { namedHit } from './values.ts';

const basicSchemes = cued(['basic'], /(?:[Bb]asic|BASIC)[ +]([\w+/-]{8,4096}={0,2})/y);

/** RFC 7617 credentials, wherever they stand. */
export const basicCredentials = (text: string): Hit[] =>
  basicSchemes(text).flatMap(({ 0: all, 1: value = '', index }) => {
    const hit = namedHit(text, { start: index + all.length - value.length, end: index + all.length }, 'likely');
    return hit?.rule === 'basic-auth' ? [hit] : [];
  });

/** Each ends where a password starts. */
const BEFORE_A_PASSWORD = [
  cued(['identified'], /identified (?:with \w{1,40} )?by (?=["'])/iy),
  cued([' in as'], / in as [^\s]{1,60} (?:with|using|\/) /y),
  cued(['alias'], /alias set \S{1,60} http\S{1,200} \S{1,60} /y),
  cued(['credentials', 'login'], /(?:credentials|login)(?: (?:are|is))?:? [\w.@-]{2,60} \/ (?![a-z]+\d?\s)/iy),
  cued(['name='], /name="?\w{0,20}password"?\r?\n\r?\n/iy),
  cued(['htpasswd'], /htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,60} /y),
  cued(['secure'], /SecureString (?:-String )?(?=["'])/y),
  cued(['auth '], /AUTH (?:PLAIN |default |(?=\S{12}))/y),
  cued(['login', 'auth(', 'auth ', 'auth='], /(?:login|[Aa]uth(?: ?= ?)?)\(["'][^"'\n]{1,80}["'], ?(?=["'])/y),
];
/** Each ends where a token starts. */
const BEFORE_A_TOKEN = [
  cued(['login'], /login (?=[\w.-]{24,200}\r?\n)/y),
  cued(
    ['authenticat', 'logg', 'sign'],
    /(?:authenticat\w{1,3}|(?:logg|sign)\w{2,3} in) (?:with|using) (?![\da-f]{8}-|key_)/iy,
  ),
];
const pgpassLines = cued([':5432'], /:5432:[^\s:]{1,64}:[^\s:]{1,64}:(\S{6,200})/dy);
const goAddresses = cued(['@tcp('], /@tcp\((?<=\w:([^\s:"'`]{6,200})@tcp\()/dy);

export function loginPasswords(text: string): Hit[] {
  const after = (leads: typeof BEFORE_A_TOKEN, kind: NameKind) =>
    leads
      .flatMap((leadsIn) => leadsIn(text))
      .map(({ 0: lead, index }) =>
        hitAt({ text, start: index, end: index + lead.length, name: '', kind }, index + lead.length),
      );
  const introduced = [...after(BEFORE_A_PASSWORD, 'password'), ...after(BEFORE_A_TOKEN, 'likely')];
  const placed = [...pgpassLines(text), ...goAddresses(text)].map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return namedHit(text, { start, end }, 'password');
  });
  return [...introduced, ...placed].flatMap((hit) => (hit ? hitOf('password', hit) : []));
}
