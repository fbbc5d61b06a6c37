/** A user and a password together, in the syntax of a protocol, a database or a library. */
import { cuedRule } from '../cues.ts';
import { type Detector, hitOf } from '../hit.ts';
import { unnamedHitAt } from './label.ts';
import type { NameKind } from './names.ts';
import { namedHit } from './values.ts';

/** RFC 7617 credentials, wherever they stand. */
export const basicCredentials = cuedRule(
  ['basic'],
  /(?:[Bb]asic|BASIC)[ +]([\w+/-]{8,4096}={0,2})/y,
  (text, { 0: all, 1: value = '', index }) => {
    const hit = namedHit(text, { start: index + all.length - value.length, end: index + all.length }, 'likely');
    return hit?.rule === 'basic-auth' ? hit : undefined;
  },
);

/** The pattern ends where the password, or a token in its place, starts. */
const after = (cues: readonly string[], pattern: RegExp, kind: NameKind = 'password'): Detector =>
  cuedRule(cues, pattern, (text, { 0: lead, index }) => {
    const hit = unnamedHitAt(text, index + lead.length, kind);
    return hit && hitOf('password', hit);
  });

/** The pattern's first group is the password. */
const within = (cues: readonly string[], pattern: RegExp): Detector =>
  cuedRule(cues, pattern, (text, { indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return namedHit(text, { start, end }, 'password') && hitOf('password', { start, end });
  });

export const loginPasswords: readonly Detector[] = [
  after(['identified'], /identified (?:with \w{1,40} )?by (?=["'])/iy),
  after([' in as'], / in as [^\s]{1,60} (?:with|using|\/) /y),
  after(['alias'], /alias set \S{1,60} http\S{1,200} \S{1,60} /y),
  after(['credentials', 'login'], /(?:credentials|login)(?: (?:are|is))?:? [\w.@-]{2,60} \/ (?![a-z]+\d?\s)/iy),
  after(['name='], /name="?\w{0,20}password"?\r?\n\r?\n/iy),
  after(['htpasswd'], /htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,60} /y),
  after(['secure'], /SecureString (?:-String )?(?=["'])/y),
  after(['auth '], /AUTH (?:PLAIN |default |(?=\S{12}))/y),
  after(['login', 'auth(', 'auth ', 'auth='], /(?:login|[Aa]uth(?: ?= ?)?)\(["'][^"'\n]{1,80}["'], ?(?=["'])/y),
  after(['login'], /login (?=[\w.-]{24,200}\r?\n)/y, 'likely'),
  after(
    ['authenticat', 'logg', 'sign'],
    /(?:authenticat\w{1,3}|(?:logg|sign)\w{2,3} in) (?:with|using) (?![\da-f]{8}-|key_)/iy,
    'likely',
  ),
  // A line of .pgpass, and an address as Go's MySQL driver takes it.
  within([':5432'], /:5432:[^\s:]{1,64}:[^\s:]{1,64}:(\S{6,200})/dy),
  within(['@tcp('], /@tcp\((?<=\w:([^\s:"'`]{6,200})@tcp\()/dy),
];
