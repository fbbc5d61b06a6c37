/** A user and a password together, in the syntax of a protocol, a database or a library. */

import { type Hit, hitOf } from '../hit.ts';
import { matchesOf } from '../patterns.ts';
import { hitAt } from './label.ts';
import { namedHit } from './values.ts';

const BASIC = /(?:[Bb]asic|BASIC)[ +]([\w+/-]{8,4096}={0,2})/g;

/** RFC 7617 credentials, wherever they stand. */
export const basicCredentials = (text: string): Hit[] =>
  matchesOf(BASIC, text).flatMap(({ 0: all, 1: value = '', index }) => {
    const hit = namedHit(text, { start: index + all.length - value.length, end: index + all.length }, 'likely');
    return hit?.rule === 'basic-auth' ? [hit] : [];
  });

/** Each ends where a password starts. */
const BEFORE_A_PASSWORD = [
  /identified (?:with \w{1,40} )?by (?=["'])/gi,
  / in as [^\s]{1,60} (?:with|using|\/) /g,
  /SecureString (?:-String )?(?=["'])/g,
  /AUTH (?:PLAIN |default |(?=\S{12}))/g,
  /login(?:\(["'][^"'\n]{1,80}["'], ?(?=["'])| (?=[\w.-]{24,200}\r?\n))/g,
];
const PGPASS_LINE = /:5432:[^\s:]{1,64}:[^\s:]{1,64}:(\S{6,200})/dg;
const GO_ADDRESS = /@tcp\((?<=\w:([^\s:"'`]{6,200})@tcp\()/dg;

export function loginPasswords(text: string): Hit[] {
  const introduced = BEFORE_A_PASSWORD.flatMap((pattern) => matchesOf(pattern, text)).map(({ 0: lead, index }) => {
    const kind = lead === 'login ' ? 'likely' : 'password';
    return hitAt({ text, start: index, end: index + lead.length, name: '', kind }, index + lead.length);
  });
  const placed = [...matchesOf(PGPASS_LINE, text), ...matchesOf(GO_ADDRESS, text)].map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return namedHit(text, { start, end }, 'password');
  });
  return [...introduced, ...placed].flatMap((hit) => (hit ? hitOf('password', hit) : []));
}
