import { cued } from '../cues.ts';
import { type Hit, hitOf } from '../hit.ts';
import { before, matchAt, matchesOf } from '../patterns.ts';
import { pairedValueStart, valueStart } from './assignments.ts';
import { hitAt, type Label } from './label.ts';
import { isSecret, isUuid } from './values.ts';

const SIGNS_IN = /sess|sid$|auth|token|jwt|login|logged|remember|secret|key$|ident|ticket|sso|access|refresh/i;
/** Cookies that count, route, remember a choice or guard a form. */
const HARMLESS =
  /csrf|xsrf|forgery|^_{1,2}(?:ga|gid|gat|gcl|fbp|fbc|utm|hj|cf|clck|clsk|uet|pk_|stripe_|dd_)|^(?:ajs|amp|mp|ph)_|^aws(?:alb|elb)|affinity|^(?:cf_|bm_|ak_bmsc|_abck)|consent|optanon|visitor|guest|unauth|cart|ingress|anon|device|track|analytics|experiment|variant|bucket|^ab_|locale|lang|theme|timezone|pref|route|server|sticky|^lb|region|version|build|request|trace|nonce|redirect|return/i;
const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority|version|comment)$/i;

function cookieHit(text: string, name: string, start: number, length: number): Hit[] {
  const value = text.slice(start, start + length);
  if (ATTRIBUTE.test(name) || (HARMLESS.test(name) && !/sess(?:ion)?(?:_?id)?$|(?<!un)auth/i.test(name))) return [];
  const secret = SIGNS_IN.test(name)
    ? isSecret(value, 'credential')
    : isSecret(value, 'cookie') &&
      ((!isUuid(value) && !/id$/i.test(name)) || /httponly/i.test(text.slice(start, start + length + 120)));
  return secret ? [hitOf('cookie', { start, end: start + length })] : [];
}

const PAIR = /([\w.$%[\]-]{1,80})=("?)([^\s;,"'`\\<>]{0,8192})\2/y;
/** To the next pair, past attributes that have no value and the rest of a date. */
const BETWEEN =
  /(?:, \d\d[ -]\w{3}[ -][\d :]{10,14} ?\w{3})?(?:; ?[A-Za-z]{1,12}(?=[;,"']))*(?:[;,] ?|["'],\s{0,40}["'])/y;
const MOST_PAIRS = 200;

/** The secrets in `a=1; b=2`, as a Cookie or Set-Cookie header writes it. */
export function cookieListHits(text: string, from: number): Hit[] {
  const hits: Hit[] = [];
  let at = from + (matchAt(/\[?\s{0,40}["'`]?/y, text, from)?.[0].length ?? 0);
  for (let count = 0; count < MOST_PAIRS; count++) {
    const [pair, name = '', quote = '', value = ''] = matchAt(PAIR, text, at) ?? [];
    if (!pair || /^(?:set-)?cookies?$/i.test(name)) break;
    hits.push(...cookieHit(text, name, at + name.length + 1 + quote.length, value.length));
    const gap = matchAt(BETWEEN, text, at + pair.length)?.[0];
    if (!gap) break;
    at += pair.length + gap.length;
  }
  return hits;
}

const RECORD = /["']?\b([\w.$-]{1,80})["']?[ \t]{0,4}[:=][ \t]{0,4}["']?([^\s"',;{}[\]]{1,4096})/g;
const REACH = 8192;

/** Cookies as data: a map of names to values, or a list of records with a name and a value each. */
function jarHits(text: string, from: number): Hit[] {
  const end = text[from] === '[' ? /\}\s*\]|^\[\s*\]|cookies/i : text[from] === '{' ? /\}|cookies/i : /\n\S|cookies/i;
  const reach = text.slice(from, from + REACH);
  const jar = reach.slice(0, Math.max(0, reach.search(end)) || (end.test(reach) ? 0 : REACH));
  const members = matchesOf(RECORD, jar);
  const records = members.some(([, key = '']) => /^value$/i.test(key));
  return members.flatMap(({ 0: member, 1: key = '', 2: value = '', index }) => {
    const at = from + index + member.length - value.length;
    if (!records) return cookieHit(text, key, at, value.length);
    const start = /^(?:name|key)$/i.test(key) ? pairedValueStart(text, at, at + value.length) : undefined;
    const held = start === undefined ? null : matchAt(/(["']?)([^\s"',;}]{1,8192})/y, text, start);
    return held ? cookieHit(text, value, held.index + (held[1]?.length ?? 0), held[2]?.length ?? 0) : [];
  });
}

/** The secrets that follow the word "cookie", in a header, an option, a record or a sentence. */
export function cookieHits(label: Label): Hit[] {
  const { text, start, end } = label;
  const [call, name = '', value = ''] = matchAt(/\(["']([\w.-]{1,80})["'], ?["']([^\s"']{1,8192})/y, text, end) ?? [];
  if (call) return cookieHit(text, name, end + call.length - value.length, value.length);
  const paired = /name["']?: ?["']?$/.test(before(text, start, 12)) ? pairedValueStart(text, start, end) : undefined;
  const at = valueStart(label) ?? paired ?? end + (matchAt(/(?: \w{2,8}){0,2}:? /y, text, end)?.[0].length ?? 0);
  const listed = [at, end + 1].map((from) => cookieListHits(text, from)).find((hits) => hits.length > 0);
  if (listed) return listed;
  if (matchAt(/\{|\[(?!\s{0,40}["'\w])|\r?\n[ -]/y, text, at)) return jarHits(text, at);
  const hit = matchAt(/["'`]?[\w.$-]{1,80}=[^=\s"']/y, text, at) || at === end ? undefined : hitAt(label, at);
  return hit ? [hit] : [];
}

const jarLines = cued(['\tTRUE', '\tFALSE'], /\t(?:TRUE|FALSE)\t\d{1,20}\t([^\t\n]{1,200})\t([^\s"]{1,8192})/y);

/** The cookie file of curl and wget. */
export const cookieFiles = (text: string): Hit[] =>
  jarLines(text).flatMap(({ 0: line, 1: name = '', 2: value = '', index }) =>
    cookieHit(text, name, index + line.length - value.length, value.length),
  );
