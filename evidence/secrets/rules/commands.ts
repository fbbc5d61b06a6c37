import { before, matchAt } from '../decode/layer.ts';
import { type Hit, hitOf } from '../hit.ts';
import { cookieListHits } from './cookies.ts';
import { hitAt } from './label.ts';
import type { NameKind } from './names.ts';
import { namedHit, secretOfPair } from './values.ts';

const OPTION =
  /-(?<=[\s"']-)(?:-(?:proxy-)?user|-auth|[A-Za-z]{0,4}[uU](?=[ "'])|[uabpPwtk])(?:["'],\s{0,40}|[ =]{1,4})?/g;
const ARGUMENT = /"([^"\n]{1,1024})"|'([^'\n]{1,1024})'|([^\s"'`\\]{1,1024})/dy;

/** Options whose letter means a secret only to certain programs. */
const SHORT_OPTIONS: readonly (readonly [option: string, command: RegExp, kind: NameKind])[] = [
  ['-p', /\b(?:mysql\w*|mariadb|sshpass|mongo\w*|login|7z)\b/, 'password'],
  ['-P', /\b(?:sqlcmd|mosquitto_\w+|zip|unzip|ipmitool)\b/, 'password'],
  ['-a', /\b(?:redis|valkey)-cli\b/, 'password'],
  ['-w', /\b(?:ldap\w+|add-generic-password)\b/, 'password'],
  ['-t', /\b(?:login|auth)\b/, 'likely'],
  ['-k', /\b(?:login|auth|push|openssl)\b/, 'likely'],
];

function userHits(text: string, at: number, option: string): Hit[] {
  const match = matchAt(ARGUMENT, text, at);
  const [start, end] = match?.indices?.slice(1).find(Boolean) ?? [];
  const pair = text.slice(start ?? 0, end ?? 0);
  const alone = !pair.includes(':');
  if (start === undefined || /^\d+:\d+$|:\/\//.test(pair)) return [];
  if (alone && (option === '-a' || !/\bcurl\b[^\n]*$/.test(before(text, at, 200)))) return [];
  const part = secretOfPair(pair);
  return part ? [hitOf('basic-auth', { start: start + part.start, end: start + part.end })] : [];
}

/** Secrets that a command line gives by an option that does not name them. */
export function commandOptions(text: string): Hit[] {
  return Array.from(text.matchAll(OPTION)).flatMap(({ 0: written, index }) => {
    const option = /^[\w-]+/.exec(written)?.[0] ?? '';
    const at = index + written.length;
    const command = before(text, index, 200).replaceAll('\\\n', '').split('\n').at(-1) ?? '';
    if (option === '-b') return cookieListHits(text, at);
    if (/[uU]$|^--/.test(option) || (option === '-a' && /\b(?:https?|xh)\b/.test(command))) {
      return userHits(text, at, option);
    }
    const kind = SHORT_OPTIONS.find(([letter, program]) => letter === option && program.test(command))?.[2];
    if (!kind || /^[\d:]+\s/.test(text.slice(at, at + 12))) return [];
    return hitAt({ text, start: index, end: at, name: option, kind }, at) ?? [];
  });
}

const BASIC = /(?:Basic|basic|BASIC|AUTH PLAIN)[ +]([\w+/-]{8,4096}={0,2})/g;

/** RFC 7617 credentials, wherever they stand. */
export const basicCredentials = (text: string): Hit[] =>
  Array.from(text.matchAll(BASIC)).flatMap(({ 0: all, 1: value = '', index }) => {
    const hit = namedHit(text, { start: index + all.length - value.length, end: index + all.length }, 'likely');
    return hit && (hit.rule === 'basic-auth' || all.startsWith('AUTH')) ? [hit] : [];
  });
