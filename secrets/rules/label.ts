import { fromAnyBase64 } from '../decode/payloads.ts';
import type { Hit } from '../hit.ts';
import { anyOf, before, matchAt } from '../patterns.ts';
import type { Span } from '../spans.ts';
import { isVagueName, type NameKind } from './names.ts';
import { publicPrefix } from './prefixes.ts';
import { isIdOf, isUuid, looksLikeId, namedHit, randomCharactersShown } from './values.ts';

/** A credential's name, where it stands in a text. */
export interface Label extends Span {
  readonly text: string;
  readonly name: string;
  readonly kind: NameKind;
}

/** For a value that is less closely tied to its name, and so must be long and random whatever the name. */
export const asLikely = (label: Label): Label => (label.kind === 'possible' ? label : { ...label, kind: 'likely' });

/** What may come before a value: markup, emphasis, or a call that wraps it; and then a quote. */
const WRAPPER = anyOf(
  '',
  /<!\[CDATA\[/,
  /(?:<(?:code|pre|b|strong|span|td|dd|string|value)\b[^<>]{0,120}>\s{0,40}){1,3}/,
  /\*\*(?=[\w`][^*\s]{0,200}\*\*)/,
  /(?:new )?[A-Za-z][\w.:]{0,40}\((?:["'][A-Z_]{1,60}["'], ?)?(?=b?["'])/,
  /[\w.]{1,60} (?:\|\||\?\?) /,
);
const OPENING = new RegExp(`(?:${WRAPPER.source})?(?:[bruN]?("""|'''|["'\`]))?`, 'y');
const SCHEME =
  /(?:(?:bearer|basic|token|bot|api-?key|key|oauth|jwt|ssws|dpop|negotiate|ntlm|splunk|[a-z]{2,16}(?:-[a-z]{2,10})?-?(?:key|token|auth))[ +]{1,4}(?:(?:token|key|apikey)="?)?)/iy;
const QUOTED: Record<string, RegExp> = {
  '"': /(?![,:}\]])(?:[^"\\\n]|\\.){1,8192}(?=")/y,
  "'": /(?![,:}\]])(?:[^'"\n]|"(?![,:}\]\s])){1,8192}(?=')/y,
  '`': /[^`"\n]{1,8192}(?=`)/y,
};
const PART = /[^\s\0-\x1f"'`,;&<>\\|(){}[\]=:]{1,8192}/.source;
const BARE = new RegExp(
  `(?:\\*?\\[[A-Za-z]{4,10}\\](?=[\\w*.]))?${PART}(?:[=:|]{1,2}${PART}){0,4}={0,2}(?:\\[[A-Za-z]{4,10}\\])?`,
  'y',
);
const REST_OF_LINE = /[^\s"'`\\]{6,200}?(?=[,;']?[ \t]{0,8}(?:\r?\n|$))/y;
const REST_OF_ELEMENT = /(?<=>)[^\s<]{6,200}(?=<\/)/y;
const BRACKETED = /[[<](?:redacted|masked|hidden)[: ]{1,2}(?!sha|md5|hash|fingerprint|fp)/iy;

/** The ways to read the value that starts at a position, the widest first. */
function* readingsAt(text: string, at: number, kind: NameKind): Generator<Span> {
  const [opening = '', quote] = matchAt(OPENING, text, at) ?? [];
  let start = at + opening.length;
  const anyScheme = /authorization\W{1,4}$/i.test(before(text, at, 18))
    ? matchAt(/[A-Z][A-Za-z-]{2,24} (?=[\w+/.-]{16,4096}=?=?(?![\w"]{2}))/y, text, start)
    : null;
  start += (matchAt(SCHEME, text, start) ?? anyScheme ?? matchAt(BRACKETED, text, start))?.[0].length ?? 0;
  const free = kind === 'password' && !/[?&;,{][ \w-]*[=:] ?$/.test(before(text, at, 40)) && !/[>\]]$/.test(opening);
  const pattern = quote ? QUOTED[quote.charAt(0)] : free && text[at - 1] !== '>' ? REST_OF_LINE : undefined;
  const whole = pattern && matchAt(pattern, text, start)?.[0];
  // A YAML tag says that what follows is to be looked up or decrypted.
  if (!quote && matchAt(/![A-Za-z]{3,12} /y, text, start)) return;
  // A password may hold any mark, and only its element says where it ends.
  const element = kind === 'password' && matchAt(REST_OF_ELEMENT, text, start)?.[0];
  if (element && /^\w/.test(element)) yield { start, end: start + element.length };
  if (whole) yield { start, end: start + whole.length };
  // If the whole value was rejected, a part of it is not tried, unless the value has several words.
  if (whole && !/\s/.test(whole)) return;
  const bare = matchAt(BARE, text, start)?.[0];
  if (bare && text[start + bare.length] !== '(' && !(whole && randomCharactersShown(bare) < 16))
    yield { start, end: start + bare.replace(/(?<!\.)\.$|\*\*$(?<=\w..)/, '').length };
}

/** As in `users/ID/avatar` and `linux-npm-DIGEST`. */
const isComposite = (value: string): boolean =>
  /^[a-z\d_-]{1,24}[/:#]|^(?:[A-Za-z]{2,12}\d{0,2}-){2}[\da-f]{32}/.test(value);

const SUPPORT =
  /secret|\bonce\b|shown again|keep (?:it|this)|store (?:it|this)|save (?:it|this)|api[ _-]?keys?|scopes?\b|permissions|authenticat|credential|log(?:ged)?[ -]?in|sign(?:ed)?[ -]in|bearer|wallet|private|revoke/i;
const DOUBT =
  /cache|idempoten|public|verify(?:ing)?.?key|bucket|partition|\bflag|experiment|"kty"|etag|checkout|analytics|random/i;

/** A name such as "key" says little. The text around must agree, or the value must look like nothing but a key. */
function isSupported(text: string, { start, end }: Span, name: string): boolean {
  const around = `${before(text, start, 160)} ${text.slice(end, end + 160)}`;
  const value = text.slice(start, end);
  if (DOUBT.test(around)) return false;
  // Vault's AppRole calls its password an id.
  if (/secret[_ -]?id$/i.test(name))
    return isUuid(value) && /role[_-]?id|approle|secret[_-]?id[_-]?(?:accessor|ttl)/i.test(around);
  if (/s(?:ess(?:ion)?)?[_. -]?id$/i.test(name))
    return (
      (/[?&;]\w+=$/.test(before(text, start, 20)) || /httponly/i.test(around)) && !publicPrefix(value) && !isUuid(value)
    );
  if (/session/i.test(name) && (isUuid(value) || publicPrefix(value))) return false;
  if (SUPPORT.test(around)) return true;
  const body = value.slice(publicPrefix(value).length);
  if (/[?&](?:pass)?key=$|--key[ =]$/.test(before(text, start, 10))) return !isUuid(value);
  const plain = /^[\w-]+$/.test(body) || (/^[\w+/]+$/.test(body) && !isComposite(body));
  return plain && /[a-z]/.test(body) && /[A-Z]/.test(body) && randomCharactersShown(value) >= 28;
}

const ON_A_LEDGER = /decimals|symbol|\bmint|usdc|lamports|solana|blockhash|program/i;
/** A page names its site to an analytics service by a token that every visitor is given. */
const SENT_BY_EVERY_PAGE = /distinct_id|mp_lib|mixpanel\.com\/(?:track|decide|engage)|go-mpulse\.net/;
const IN_A_LISTING =
  /paginat|paging|cursor|has_?more|per_?page|page_?size|truncated|rel="?next|"next(?:_?link|_?url)?":/i;

/** What a program looks things up by: a UUID, a digest, or parts joined together. */
const isLookup = (value: string): boolean =>
  isUuid(value) || /^(?:[\da-f]{40}|[\da-f]{64})$/.test(value) || isComposite(value);

/** Whether a value only shares its name with a credential: an address, a place in a listing, an object's id. */
function onlySharesName(text: string, { start, end }: Span, name: string): boolean {
  const value = text.slice(start, end);
  // OpenPGP names a key by its fingerprint.
  if (/^(?:[\dA-F]{16}|[\dA-F]{40})$/.test(value)) {
    if (
      /^(?:[\w.]*signing.?)?key$/i.test(name) ||
      /\b(?:gpg2?|apt-key) [^\n]*-keys?[ =]$/.test(before(text, start, 120))
    )
      return true;
  }
  // To a card issuer, an authorization is an object.
  if (name === 'authorization' && looksLikeId(value) && isIdOf(name, value)) return true;
  if (isVagueName(name) && isLookup(value)) return !SUPPORT.test(before(text, start - name.length - 2, 120));
  if (/secret|priv|api|auth.+token|access|pass|refresh|session|bearer/i.test(name)) return false;
  const around = `${before(text, start, 200)} ${text.slice(end, end + 200)}`;
  if (/^(?:token|key)$/.test(name) && SENT_BY_EVERY_PAGE.test(`${before(text, start, 900)}${around}`)) return true;
  if (/^[1-9A-HJ-NP-Za-km-z]{43,44}$/.test(value)) return ON_A_LEDGER.test(around);
  if (/token$/i.test(name) && name !== name.toUpperCase()) {
    if (IN_A_LISTING.test(around) || (name.length > 5 && fromAnyBase64(value)?.startsWith('{"'))) return true;
  }
  return /^[a-z]+$/.test(name) && !isUuid(value) && looksLikeId(value) && /"object"|"id"/.test(around);
}

/** The hit for a span that a label names, if it is a secret. */
export function hitFor({ text, name, kind }: Label, span: Span): Hit | undefined {
  if (span.end - span.start < 6) return undefined;
  const hit = namedHit(text, span, kind);
  if (!hit || onlySharesName(text, span, name)) return undefined;
  return kind !== 'possible' || isSupported(text, span, name) ? hit : undefined;
}

/** The hit for the value, quoted or bare, that starts at a position. */
export function hitAt(label: Label, at: number): Hit | undefined {
  for (const span of readingsAt(label.text, at, label.kind)) {
    const hit = hitFor(label, span);
    if (hit) return hit;
  }
  return undefined;
}

/** The hit for a value that something other than a name introduces: an option, a phrase or a flag. */
export const unnamedHitAt = (text: string, at: number, kind: NameKind): Hit | undefined =>
  hitAt({ text, start: at, end: at, name: '', kind }, at);

/** The line that holds a position, or as much of it as lies within `reach`. */
export function lineAround(text: string, at: number, reach = 400): Span {
  const head = before(text, at, reach);
  const tail = text.slice(at, at + reach);
  const length = tail.search(/\r?\n/);
  return { start: at - head.length + head.lastIndexOf('\n') + 1, end: at + (length < 0 ? tail.length : length) };
}
