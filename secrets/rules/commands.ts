import { cuedRule } from '../cues.ts';
import { type Hit, hitOf } from '../hit.ts';
import { before, holdsAt, matchAt, matchesOf } from '../patterns.ts';
import { cookieListHits } from './cookies.ts';
import { unnamedHitAt } from './label.ts';
import type { NameKind } from './names.ts';
import { secretOfPair } from './values.ts';

const OPTION_CUES = [...' "\''].flatMap((lead) =>
  [...'-abcdefghijklmnopqrstuvwxyz'].map((first) => `${lead}-${first}`),
);
const OPTION =
  /[ "'](-(?:-(?:proxy-)?user|-auth|-body|-value|[A-Za-z]{0,4}[uU](?=[ "'])|[uabpPwtk]))(?:["'],\s{0,40}|[ =]{1,4})?/y;
const ARGUMENT = /"([^"\n]{1,1024})"|'([^'\n]{1,1024})'|([^\s"'`\\]{1,1024})/dy;

/** Options that mean a secret only to certain programs. */
const OPTIONS: readonly (readonly [option: RegExp, command: RegExp, kind: NameKind])[] = [
  [/^-p$/, /\b(?:mysql\w*|mariadb|sshpass|mongo\w*|login|7z|cqlsh|cypher-shell|twine)\b/, 'password'],
  [/^-P$/, /\b(?:sqlcmd|mosquitto_\w+|zip|unzip|ipmitool)\b/, 'password'],
  [/^-a$/, /\b(?:redis|valkey)-cli\b/, 'password'],
  [/^-w$/, /\b(?:ldap\w+|add-generic-password)\b/, 'password'],
  [/^-[tk]$/, /\b(?:login|auth|nuget|openssl)\b/, 'likely'],
  [/^(?:-b|--body|--value)$/, /secret|token|password|api.?key/i, 'credential'],
];

function userHits(text: string, at: number, command: string): Hit[] {
  const [start, end] = matchAt(ARGUMENT, text, at)?.indices?.slice(1).find(Boolean) ?? [];
  const pair = text.slice(start ?? 0, end ?? 0);
  if (start === undefined || /^\d+:\d+$|:\/\//.test(pair) || !(pair.includes(':') || /\bcurl\b/.test(command)))
    return [];
  const part = secretOfPair(pair);
  return part ? [hitOf('basic-auth', { start: start + part.start, end: start + part.end })] : [];
}

/** Secrets that a command line gives by an option that does not name them. */
export const commandOptions = cuedRule(OPTION_CUES, OPTION, (text, { 0: written, 1: option = '', index }) => {
  const at = index + written.length;
  const command = before(text, index, 200).replaceAll('\\\n', '').split('\n').at(-1) ?? '';
  const kind = OPTIONS.find(([name, program]) => name.test(option) && program.test(command))?.[2];
  if (/[uU]$|user|auth/.test(option) || (option === '-a' && /\b(?:https?|xh)\b/.test(command))) {
    return userHits(text, at, command);
  }
  const cookies = option === '-b' ? cookieListHits(text, at) : [];
  return cookies.length > 0 || !kind || holdsAt(/[\d:]{1,12}\s/y, text, at) ? cookies : unnamedHitAt(text, at, kind);
});

const ASKS_FOR_A_SECRET = /token|secret|passw|api.?key|priv(?:ate)?.?key|genkey|credential|\.key\b/i;
const ASKS_FOR_A_DESCRIPTION = /sha\d|md5|hash|digest|fingerprint|pub|\b(?:wc|rev-parse|address)\b|[\W_]id\b|Id\b|uuid/;
const COMMAND_THEN_WORD = /[$+%>#] (?<=^(?:\S{0,60}|PS .{1,80}) )([^\n]{1,300})\n\s{0,8}"?([^\s"]{16,8192})"?\r?$/dgm;

/** The one word that a command prints, when the command asks for a secret. */
export function printedSecrets(text: string): Hit[] {
  if (!['$ ', '+ ', '> ', '% ', '# '].some((prompt) => text.includes(prompt))) return [];
  return matchesOf(COMMAND_THEN_WORD, text).flatMap(({ 1: line = '', 2: word = '', indices }) => {
    // A credential that the command sends says nothing of what comes back.
    const command = line.replace(/(?:-H|--header|-u) (?:"[^"]*"|'[^']*'|\S+)|--[\w-]+[ =]["']?\$\S+/g, '');
    const asks =
      ASKS_FOR_A_SECRET.test(command) && !ASKS_FOR_A_DESCRIPTION.test(command.replace(/--[\w-]+-id \S+/g, ''));
    return (asks && !/^[[{<]|=[^=]/.test(word) && unnamedHitAt(text, indices?.[2]?.[0] ?? 0, 'likely')) || [];
  });
}
