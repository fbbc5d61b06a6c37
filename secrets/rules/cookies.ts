import { cuedRule } from '../cues.ts';
import { type Hit, hitOf } from '../hit.ts';
import { lazily } from '../memo.ts';
import { before, matchAt, matchesOf, skip } from '../patterns.ts';
import type { Span } from '../spans.ts';
import { pairedValueStart, valueStart } from './assignments.ts';
import { isSentToBystander } from './bystanders.ts';
import { isLongToken, isSessionCookie, namesASession } from './cookie-values.ts';
import { hitAt, type Label, lineAround } from './label.ts';

const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority|version|comment)$/i;
const ATTRIBUTES =
  /"?(?:; ?(?:(?:path|domain|expires|max-age|samesite|priority|version|comment)=[^;"'\n]{0,100}|httponly|secure|partitioned)){0,10}/iy;
/** A program sends only the few cookies that it needs. With more, the sender is taken for a browser. */
const MOST_FROM_A_PROGRAM = 3;
const BROWSER_REACH = 4000;
const BROWSER = /Mozilla\/5|"httpOnly": ?false/;

/** A cookie's name, and where its value stands. */
interface Placed extends Span {
  readonly name: string;
  readonly attributes?: string;
}

function hitsAmong(text: string, placed: readonly Placed[]): Hit[] {
  const cookies = placed.filter(({ name }) => !ATTRIBUTE.test(name));
  const at = cookies[0]?.start;
  if (at === undefined) return [];
  const isBrowsing = lazily(
    () =>
      cookies.length > MOST_FROM_A_PROGRAM ||
      BROWSER.test(text.slice(Math.max(0, at - BROWSER_REACH), at + BROWSER_REACH)),
  );
  const toBystander = lazily(() => isSentToBystander(text, at));
  return cookies.flatMap(({ name, start, end, attributes = matchAt(ATTRIBUTES, text, end)?.[0] ?? '' }) => {
    const fromBrowser = () => !/secure/i.test(attributes) && isBrowsing();
    return isSessionCookie({ name, value: text.slice(start, end), attributes, fromBrowser, toBystander })
      ? hitOf('cookie', { start, end })
      : [];
  });
}

const placedAt = (name: string, start: number, value: string): Placed => ({ name, start, end: start + value.length });

/** A list, a quote, or the wrapping that OpenTelemetry gives a value. */
const OPENING = /(?:(?:[[{]\s{0,40}|"\w{0,8}[vV]alues?": ?){1,8}|\r?\n {0,40}- )?\s{0,40}["'`]?/y;
const PAIR = /([\w.$%[\]-]{1,80})=("?)([^\s;,"'`\\<>]{0,8192})\2/y;
/** To the next pair, past attributes that have no value and the rest of a date. A recorder may put each on a line. */
const BETWEEN =
  /(?:, \d\d[ -]\w{3}[ -][\d :]{10,14} ?\w{3})?(?:; ?[A-Za-z]{1,12}(?=[;,"']))*(?:[;,] ?|["'],\s{0,40}["']|\n(?: {0,40}- )?(?=[\w.-]{1,80}=[^\s;]*; ?(?:[Pp]ath|[Dd]omain|[Ee]xpires|[Mm]ax-|[Hh]ttp|[Ss]ecure|[Ss]ame)))/y;
const MOST_PAIRS = 200;

/** The secrets in `a=1; b=2`, as a Cookie or Set-Cookie header writes it. */
export function cookieListHits(text: string, from: number): Hit[] {
  const cookies: Placed[] = [];
  let at = skip(OPENING, text, from);
  for (let count = 0; count < MOST_PAIRS; count++) {
    const [pair, name = '', quote = '', value = ''] = matchAt(PAIR, text, at) ?? [];
    if (!pair || /^(?:set-)?cookies?$/i.test(name)) break;
    cookies.push(placedAt(name, at + name.length + 1 + quote.length, value));
    const gap = matchAt(BETWEEN, text, at + pair.length)?.[0];
    if (!gap) break;
    at += pair.length + gap.length;
  }
  return hitsAmong(text, cookies);
}

const RECORD = /["']?\b([\w.$-]{1,80})["']?[ \t]{0,4}[:=][ \t]{0,4}["']?([^\s"',;{}[\]]{1,4096})/g;
const REACH = 8192;

/** The other members of a cookie's record, as a header would write them. */
function attributesOfRecord(text: string, { end }: Span): string {
  const rest = text.slice(end, end + 400).split(/\}|\n\s*- /, 1)[0] ?? '';
  return matchesOf(RECORD, rest)
    .filter(([, key, value = '']) => !/^(?:false|null|-1)$/i.test(value) && (key !== 'domain' || value.startsWith('.')))
    .map(([, key]) => `; ${key}=`)
    .join('');
}

/** An indented block ends at a line that is no deeper than its name's, unless that is an item of its list. */
function endOfBlock(text: string, from: number): RegExp {
  const line = lineAround(text, from);
  const margin = Math.max(0, text.slice(line.start, line.end).search(/[^ -]/));
  return new RegExp(`\\n(?! {${margin}}[ -])|cookies`, 'i');
}

/** Cookies as data: a map of names to values, or a list of records with a name and a value each. */
function jarHits(text: string, from: number): Hit[] {
  const end =
    text[from] === '[' ? /\}\s*\]|^\[\s*\]|cookies/i : text[from] === '{' ? /\}|cookies/i : endOfBlock(text, from);
  const reach = text.slice(from, from + REACH);
  const jar = reach.split(end, 1)[0] ?? '';
  const members = matchesOf(RECORD, jar);
  const records = members.some(([, key = '']) => /^value$/i.test(key));
  const cookies = members.flatMap(({ 0: member, 1: key = '', 2: value = '', index }) => {
    const at = from + index + member.length - value.length;
    if (!records) return placedAt(key, at, value);
    const start = /^(?:name|key)$/i.test(key) ? pairedValueStart(text, at, at + value.length) : undefined;
    const held = start === undefined ? null : matchAt(/(["']?)([^\s"',;}]{1,8192})/y, text, start);
    if (!held) return [];
    const cookie = placedAt(value, held.index + (held[1]?.length ?? 0), held[2] ?? '');
    return { ...cookie, attributes: attributesOfRecord(text, cookie) };
  });
  return hitsAmong(text, cookies);
}

const NAMES_A_RECORD = /(?<="name": ?")[^"]{1,80}",\s{0,40}"value": ?"([^\s"]{1,8192})(?="[^{}]{0,400}"httpOnly")/y;

/** The secret in a browser's record of a cookie, if a label is that cookie's name. */
export function cookieRecordHits({ text, start, name }: Label): Hit[] | undefined {
  const [record, value = ''] = matchAt(NAMES_A_RECORD, text, start) ?? [];
  if (!record) return undefined;
  const cookie = placedAt(name, start + record.length - value.length, value);
  return hitsAmong(text, [{ ...cookie, attributes: attributesOfRecord(text, cookie) }]);
}

/** The secrets that follow the word "cookie", in a header, an option, a record or a sentence. */
export function cookieHits(label: Label): Hit[] {
  const { text, start, end } = label;
  const [call, name = '', value = ''] = matchAt(/\(["']([\w.-]{1,80})["'], ?["']([^\s"']{1,8192})/y, text, end) ?? [];
  if (call) return hitsAmong(text, [placedAt(name, end + call.length - value.length, value)]);
  const paired = /(?:name|key)["']?: ?["']?$/.test(before(text, start, 12))
    ? pairedValueStart(text, start, end)
    : undefined;
  const at = valueStart(label) ?? paired ?? skip(/(?: \w{2,8}){0,2}:? /y, text, end);
  const listed = [at, end + 1].map((from) => cookieListHits(text, from)).find((hits) => hits.length > 0);
  if (listed) return listed;
  if (matchAt(/\{|\[(?!\s{0,40}["'\w])|\r?\n[ -]/y, text, at)) return jarHits(text, at);
  const hit = matchAt(/["'`]?[\w.$-]{1,80}=[^=\s"']/y, text, at) || at === end ? undefined : hitAt(label, at);
  if (!hit || namesASession(label.name)) return hit ? [hit] : [];
  // In a query or a list of cookies, a name such as `partnerCookie` only says where an id came from.
  const passedOn = text[end] === '=' ? /[?&;] ?$/.test(before(text, start, 2)) : paired !== undefined;
  const isId =
    passedOn && /^(?!set)[a-z]\w+[Cc]ookie$/.test(label.name) && !isLongToken(text.slice(hit.start, hit.end));
  return isId || isSentToBystander(text, at) ? [] : [hit];
}

/** The cookie file of curl and wget. */
export const cookieFiles = cuedRule(
  ['\tTRUE', '\tFALSE'],
  /\t(?:TRUE|FALSE)\t\d{1,20}\t([^\t\n]{1,200})\t([^\s"]{1,8192})/y,
  (text, { 0: line, 1: name = '', 2: value = '', index }) =>
    hitsAmong(text, [placedAt(name, index + line.length - value.length, value)]),
);
