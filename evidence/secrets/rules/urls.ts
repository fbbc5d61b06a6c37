import { before, matchAt } from '../decode/layer.ts';
import { type Hit, hitOf } from '../hit.ts';
import { describes, wordsOf } from './names.ts';
import { publicPrefix } from './prefixes.ts';
import { isSecret, isUuid, secretOfPair } from './values.ts';

const START = /:\/\/|(?:GET|POST|[Ll]ocation:) (?=\/)/g;
const USER_INFO = /([^\s/"'`<>@:]{0,200}(?::[^\s/"'`<>]{0,300})?)@[\w[]/y;
/** It ends where another URL begins, since that one is read on its own. */
const REST = /(?:[^\s"'`<>\\()|^{}[\]:]|:(?!\/\/)){1,4096}/y;

/** Words in a link, or in its name, that say it acts for whoever holds it. */
const ACTS =
  /(?:^|[^a-z])(?:claim|magic|invite|invitation|reset|recover|recovery|verify|verification|confirm|confirmation|activate|activation|onboard|onboarding|redeem|accept|join|adopt|takeover|handoff|log-?_?in|sign-?_?in|autologin|magiclink|passwordless|one-?_?time|otp|sso|unlock|setup|enroll|set-password|impersonate|callback)(?![a-z])/i;
const POSTS = /(?:^|[/.])(?:web)?hooks?(?:b2)?[/.]|incoming-?webhook/i;
const INTRODUCES =
  /anyone (?:with|who)|\bclaim|magic.?link|(?:sign|log).?in (?:link|url|with|here|at|using|to)|to (?:sign|log).?in|one.time|single.use|(?:reset|set|choose) (?:your|a|the)(?: new)? password|(?:verify|confirm|activate) your|accept (?:the|your|this) invit|invite link|take (?:over|ownership)|(?:do not|don't|never) share|secret (?:link|url)/i;
const OPENS_BY_ITSELF = /^(?:sig|signature|x-(?:amz|goog)-signature|ticket|oobcode|otp|hmac)$/i;
const CARRIED_ALONG =
  /^(?:state|next|redirect|return|continue|callback|utm_|client|nonce|scope|code_challenge|ref|user|u$|account|org|project|team|object|starting|ending|after|before|cursor|page|v$)/i;
const COLLECTION =
  /\/(?:accounts|users|orgs|organizations|projects|teams|workspaces|apps|tenants|customers|orders|tx|commit|assets|static|avatars?|docs|requests|events|logs|deliveries)\/$/;

/** What the text just before a link says: its name in data, or else the sentence that leads to it. */
function isIntroduced(text: string, at: number): boolean {
  const lead = before(text, at, 200).replace(/[a-z+]{0,12}$/, '');
  const name = /([\w-]{1,40})(?:["']?[ \t]?=[ \t]?|["']:[ \t]?|(?<=url|link|uri):[ \t])["']?$/i.exec(
    lead.slice(-48),
  )?.[1];
  if (name && !/^(?:href|url|link|location)$/i.test(name)) {
    return (
      ACTS.test(wordsOf(name).join(' ').replace('callback', '')) ||
      /secret|private|(?:slack|discord|incoming)_?webhook/i.test(name)
    );
  }
  const anchor = name === 'href' ? (/>([^<]*)/.exec(text.slice(at, at + 600))?.[1] ?? '') : '';
  return INTRODUCES.test(`${lead.slice(lead.lastIndexOf('://') + 1)} ${anchor}`) || ACTS.test(anchor);
}

function linkHits(text: string, start: number, link: string, anchor: number): Hit[] {
  const hits: Hit[] = [];
  const path = link.split(/[?#]/, 1)[0] ?? '';
  const acts =
    ACTS.test(path.slice(Math.max(0, path.indexOf('/'))).replace(/\/(?:assets|static)\/.*/, '')) ||
    /^(?:claim|invite|magic)\./.test(path);
  const posts = POSTS.test(path);
  const introduced = isIntroduced(text, anchor);
  if (!acts && !posts && !introduced && path === link) return hits;
  for (const { 0: part, 1: name, 2: value = '', index } of link.matchAll(
    /(?:[?&#;]([\w.-]{1,40})=|[/#?](?![\w.-]{1,40}=[^=&]))([^/?&#;]{16,})/g,
  )) {
    const inPath = name === undefined;
    // In a query, base64 keeps its slashes.
    const whole = inPath ? value : (/^[^&#;]+/.exec(link.slice(index + part.length - value.length))?.[0] ?? value);
    const token = whole.replace(/[.,:!]+$/, '');
    const lead = link.slice(0, index + 1);
    if (index < path.indexOf('/') || !isSecret(token, 'likely')) continue;
    // A webhook's own id is public; a path under a version is a resource of an API, which asks for a key besides.
    const resource = /\/v\d+\/(?:[\w-]+\/)*[\w-]+s\/$/.test(lead) && (isUuid(token) || publicPrefix(token) !== '');
    const opens = inPath
      ? !COLLECTION.test(lead) &&
        !resource &&
        (introduced ||
          (acts && ACTS.test(lead)) ||
          (posts && POSTS.test(lead) && (/^hooks?\./.test(link) || !(isUuid(token) || publicPrefix(token)))))
      : OPENS_BY_ITSELF.test(name) ||
        (name === 'code' && /[?&]state=|auth|\/api\//.test(link)) ||
        ((acts || posts || introduced) &&
          !CARRIED_ALONG.test(name) &&
          (/^(?:code|hash|token_hash)$/.test(name) || !describes(name)));
    const at = start + index + part.length - value.length;
    if (opens) hits.push(hitOf('capability-url', { start: at, end: at + token.length }));
  }
  return hits;
}

/** Passwords in URLs, and links whose random part is all that it takes to sign in, claim or post. */
export function urlSecrets(text: string): Hit[] {
  const hits: Hit[] = [];
  for (let match = matchAt(START, text, 0); match; match = START.exec(text)) {
    let start = START.lastIndex;
    const user = matchAt(USER_INFO, text, start)?.[1];
    // An error tracker's address holds a public key in the user's place.
    const part =
      user && !/^[\da-f]{32}@[^/]*(?:sentry|ingest)/.test(text.slice(start, start + 100)) && secretOfPair(user);
    if (part) hits.push(hitOf('url-password', { start: start + part.start, end: start + part.end }));
    if (user !== undefined) start += user.length + 1;
    const link = matchAt(REST, text, start)?.[0] ?? '';
    if (/[/?#=][^/?#&]{16}/.test(link)) hits.push(...linkHits(text, start, link, match.index));
  }
  return hits;
}
