import { unescaped } from '../decode/escapes.ts';
import { fromAnyBase64 } from '../decode/payloads.ts';
import { type Hit, hitOf } from '../hit.ts';
import { anyOf } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';
import type { Span } from '../spans.ts';
import type { NameKind } from './names.ts';
import { publicPrefix } from './prefixes.ts';

/** A mask may leave this many random characters showing. */
export const MOST_SHOWN = 8;
const LONG = 16;

/** Values that may look random, but are no secret under any name: links, references, digests, public keys and ids. */
const PUBLIC = anyOf(
  '',
  /^(?:[a-z][a-z\d+.-]{1,20}:\/\/|\/\/[a-z]+\.[a-z])/,
  /^(?:arn|urn|did|vault|secretsmanager|ssm|keyring|keychain|env|file|ref|kms|alias|eip155|data):/,
  /^(?:(?:sha|SHA)-?\d{1,3}|md5|MD5|blake[23]b?|hmac-sha\d+)[:=-]|^\$(?:2[abxy]|argon2\w*|scrypt|pbkdf2[\w-]*|[156y])\$|^pbkdf2|^ENC\[/,
  // A password's hash, as crypt, LDAP and PostgreSQL write it.
  /^\$[a-z\d-]{1,14}\$[^$]{2,60}\$[\w./+=$,]{16,}$|^\{(?:S?SHA\d*|S?MD5|CRYPT|PBKDF2[\w-]*|ARGON2|[bs]crypt|argon2|pbkdf2|cipher)\}|^SCRAM-SHA-\d+\$|^md5[\da-f]{32}$/,
  // The UUIDs that documentation uses.
  /^(?:123e4567-e89b|550e8400-e29b|3fa85f64-5717)-/,
  /^0x[\da-fA-F]{40}$|^(?:bc1|tb1|age1|npub1|[xyzt]pub|bafy|bafk)\w{30,}$|^(?:ssh|ecdsa)-\w|^AAAA[BCE][\dA-Za-z]{3}/,
  /^(?:MII[\w+/]{3}ANBgkq|MFkwEwYH|MCowBQYD|MIGfMA0G|-----)/,
  /^(?:[a-z]{2,12}[_-])?(?:pk\d?|pub|public|publishable|phc)[_.-]|^(?:AKIA|ASIA)[A-Z\d]{16}(?:$|\/\d{8}\/)/,
  /^(?:acct|cus|req|usr|user|org|prj|proj|evt|pm|card|src|ch|txn|kid|tid|id)_[A-Za-z\d]{8,32}$/,
  // A path, unless it is base64 that happens to start like one.
  /^(?![A-Za-z\d/]*(?:\+[A-Za-z\d+/]*=?|=)=?$)(?:\/?[a-z][a-z._-]{2,}\/[\w.-]+\/|\/(?:[a-z]{3,}|Users)\/)/,
  /^(?:~|\.{1,2}|[A-Z]:)[\\/]|^(?:[a-z\d-]+\.)+(?:com|io|net|org|dev|test)(?:[/:]|$)/,
  /\.(?:json|ya?ml|toml|txt|pem|key|crt|csv|png|jpe?g|svg|pdf|html?|js|css|log|gz|zip|p12|env)$/,
  /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$|^\d{4}-\d\d-\d\d(?:[T ]|$)|^\d{8}T\d{6}Z?$/,
  // A JSON Web Token that has lost its signature.
  /^eyJ(?:hbGci|0eXAi|raWQi)[\w-]*(?:\.[\w-]*)?(?:\.[\w-]{0,8})?(?:\.{3}|\*|\.?$|\.\W)/,
);
const MASKED = /\*{2}|\*(?:$|\[|\()|^\*|\.{3}|[xX#]{4}|[[<(](?:redacted|hidden|masked|removed|filtered)/i;
/** Data or code, of which each part is judged on its own. */
const STRUCTURE = /["']\s?[:,]\s?["']|[{[]"|^(?:this|self)\.\w/;
const CALL = /^[\w.$]+[([]/;
/** With more random characters than this, `name(argument)` is no call, but a password that holds brackets. */
const MOST_IN_A_CALL = 10;
/** Any large binary file has a short name followed by a few bytes somewhere. A letter in UTF-8 is not such a byte. */
const BINARY = /[^ -~]/;
const ACCENTED = /[\xc3-\xc5\xd0\xd1][\x80-\xbf]/g;
const LABELLED_DIGEST = /(?:sha-?\d*|md5|hash|digest|fingerprint|fp)[:= ]{1,2}[\w+/]+/gi;
const REFERENCE =
  /^\$[A-Za-z_(]|\$\{|\{\{|^%\w+%$|^[<[{(!@#].*[>\]})]$|^<|\w[([]|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$|^\$\d$|^@[a-z]+$|^\/\/|^U?[Ii]nt\d/;
const PLACEHOLDER =
  /your|(?:^|[^a-z])(?:my|here|todo|tbd|none|null|foo|bar|xxx|not|no)(?![a-z])|example|placeholder|change.?(?:me|it|this)|replace|insert|dummy|sample|redacted|hidden|masked|removed|^pass(?:word|wd)?\d{0,3}$|[_-](?:code|pin|otp)$|^0x[\da-f]{1,8}$|^(?:sha|aes|argon|pbkdf|base|utf|u?int|[hre]s)-?\d+\w{0,4}$/i;
/** The name of a variable or an algorithm, or a rule for passwords. */
const TECHNICAL =
  /^(?:[#%@]?[{(_%]{1,2}\w+[})_%]{1,2}[#%@]?|(?:[a-z]+\d?[_.-]){0,4}(?:password|secret|token|key)(?:[_.-][a-z]{0,12}\d{0,2}){0,3}|[a-z]+\d?(?:[A-Z][a-z]+)*(?:Password|Secret|Token|Key)\d?|[a-z_]{4,}=\d{1,4})$/;
const JARGON = /sha-?(?:1|256|512)|[bs]crypt|argon2|pbkdf2|hmac|^rfc\d|char(?:acter)?s\b|\bdigits|^@\w+\.\w+\(/i;
const GRAMMAR =
  /(?:^|[^a-z])(?:a|an|and|are|at|be|by|for|from|in|is|it|must|of|on|or|see|should|the|this|to|too|was|will|with|been|does|cannot|enter|invalid|required|missing|pass\w*|secret|token|key)(?![a-z])/i;

export const isUuid = (value: string): boolean => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);

/** The random characters that a value shows, its prefix and any digest of it aside. */
export const randomCharactersShown = (value: string): number =>
  randomCharacters(value.slice(publicPrefix(value).length).replace(LABELLED_DIGEST, ' '));

/** A UUID, or a short value with a prefix that does not mark it as secret. */
export function looksLikeId(value: string): boolean {
  const prefix = publicPrefix(value);
  return (
    isUuid(value) || (prefix !== '' && !/sec|sk|live|test|pat|0x/.test(prefix) && randomCharactersShown(value) <= 26)
  );
}

/** Whether a value is the id of what its name says: its prefix shortens that name, as in `"meter": "mtr_…"`. */
export function isIdOf(name: string, value: string): boolean {
  const [, prefix = ''] = /^([a-z]{3,8})_/.exec(value) ?? [];
  // A letter before it may say which product the object belongs to.
  const shortens = (letters: string) => new RegExp(`^${[...letters].join('.*')}`).test(name);
  return prefix !== '' && (shortens(prefix) || (prefix.length > 4 && shortens(prefix.slice(1))));
}

/** Chosen by a person: a word with digits or marks in it, or several unrelated words. */
function isChosenPassword(value: string): boolean {
  const words = value.split(/[ ._-]/);
  if (words.every((word) => /^[A-Za-z]+$/.test(word))) {
    if (words.length === 1)
      return randomCharacters(value) >= 8 && !/^(?:[a-z]{3,}|[A-Z]{2,})(?:[A-Z][a-z]{2,})+$/.test(value);
    return words.length >= 4 && value !== value.toUpperCase() && !GRAMMAR.test(value);
  }
  if (/\s|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^v?[\d.]+[a-z]{0,2}$|^[a-z]+[:=]/.test(value)) return /^\d{6,}$/.test(value);
  return (
    value.length >= 6 &&
    /[A-Za-z]/.test(value) &&
    /\d|[!@#$%^&*+~]\w\w/.test(value) &&
    !(
      /^[a-z_.-]+[_.-]v?\d{1,2}$/.test(value) &&
      (words.length < 3 || /v\d+$|\bdb\b/.test(value) || GRAMMAR.test(value))
    )
  );
}

const needsLength = (kind: NameKind): boolean => kind === 'likely' || kind === 'possible' || kind === 'cookie';

/** Whether a value is a secret, given what its name says. */
export function isSecret(written: string, kind: NameKind): boolean {
  if (written.length < (needsLength(kind) ? LONG : 6)) return false;
  // A password may hold a "%" that is no escape.
  const decoded = unescaped(written);
  const value =
    written.includes('%') && BINARY.test(decoded) && !/%(?:0[AD]|[C-E].%)/i.test(written) ? written : decoded;
  return isHardToGuess(value, kind) && !PUBLIC.test(value.slice(0, 600)) && !STRUCTURE.test(value);
}

/** Whether a value is unusual enough for its kind of name. A mask is judged only by what it leaves showing. */
function isHardToGuess(value: string, kind: NameKind): boolean {
  const shown = /\s/.test(value) ? 0 : randomCharactersShown(value);
  if (
    kind === 'password' &&
    /^[A-Za-z\d]+\([A-Za-z\d]+\)$/.test(value) &&
    randomCharactersShown(value.replace('(', '')) > MOST_IN_A_CALL
  )
    return true;
  if (/^[a-z][\w.]{3,}\([\w.]*\)$/.test(value)) return false;
  if (needsLength(kind)) return shown >= LONG && !/^[\d.:-]+$/.test(value);
  if (shown >= LONG) return true;
  if (MASKED.test(value)) return shown > MOST_SHOWN;
  const placeholder =
    PLACEHOLDER.test(value) &&
    !(kind === 'password' && randomCharactersShown(value.replace(PLACEHOLDER, '')) > MOST_SHOWN);
  if (placeholder || BINARY.test(value.replace(ACCENTED, ''))) return false;
  if (TECHNICAL.test(value) && /password|secret|token|key|=/i.test(value)) return false;
  if (JARGON.test(value)) return false;
  // A generated password may hold any mark, and so read like code.
  const literal = !REFERENCE.test(value) || (kind === 'password' && !/^[$%]\{|^\{\{/.test(value) && !CALL.test(value));
  if (shown > MOST_SHOWN && literal && (kind !== 'credential' || /\D/.test(value))) return true;
  if (REFERENCE.test(value)) return false;
  // Codes, and the passwords that services issue to programs, come in groups.
  const grouped = /^[A-Za-z\d]{4,6}(?:[ -][A-Za-z\d]{4,6}){1,7}$/.test(value);
  if (grouped && kind !== 'credential' && randomCharacters(value.replace(/[ -]/g, '')) >= 8) return true;
  if (kind === 'code') return /^[\d -]{6,}$/.test(value) ? !/^(.)\1+$|^123456/.test(value) : shown >= 8;
  if (kind === 'password') return isChosenPassword(value);
  // Words with a serial number, as a test server issues. A year is no serial number.
  return /^[A-Za-z][\w-]{6,}[_-](?!19|20|0000|1234)\d{4,}$/.test(value);
}

/** The secret half of `user:password`. A key may stand for the user, with nothing or a dummy after it. */
export function secretOfPair(pair: string): Span | undefined {
  const colon = pair.includes(':') ? pair.indexOf(':') : pair.length;
  const user = pair.slice(0, colon);
  const password = pair.slice(colon + 1);
  if (isSecret(password, 'password')) return { start: colon + 1, end: pair.length };
  const dummy = /^(?:x|x-oauth-basic|api_token)?$/i.test(password);
  return dummy && isSecret(user, colon < pair.length ? 'credential' : 'likely') ? { start: 0, end: colon } : undefined;
}

/** The hit for a value that a name introduces, if it is a secret. A value in base64 is judged by what it says. */
export function namedHit(text: string, span: Span, kind: NameKind): Hit | undefined {
  const value = text.slice(span.start, span.end);
  const decoded = value.length >= 8 ? fromAnyBase64(value) : undefined;
  if (decoded && /^[\w.@+/-]*:[ -~]*$/.test(decoded) && !decoded.includes('://')) {
    const part = secretOfPair(decoded);
    if (part) return hitOf('basic-auth', span, { values: [decoded.slice(part.start, part.end)] });
    if (decoded.length > 8 && randomCharactersShown(decoded) < LONG) return undefined;
  }
  const rule = kind === 'password' ? 'password' : kind === 'cookie' ? 'cookie' : 'named-value';
  if (decoded && /^[!-~]{9,}\n?$/.test(decoded) && !/["',]/.test(decoded)) {
    const plain = decoded.trimEnd();
    return isSecret(plain, kind) ? hitOf(rule, span, { values: [plain] }) : undefined;
  }
  return isSecret(value, kind) ? hitOf(rule, span) : undefined;
}
