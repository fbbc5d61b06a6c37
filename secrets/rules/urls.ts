import { cuedRule } from '../cues.ts';
import { type Hit, hitOf } from '../hit.ts';
import { before, matchAt, matchesOf } from '../patterns.ts';
import { namesMetadata, wordsOf } from './names.ts';
import { publicPrefix } from './prefixes.ts';
import { isSecret, isUuid, secretOfPair } from './values.ts';

/** Most URLs in evidence are calls to an API that name an object by its id, and hold nothing else. */
const PLAIN_RESOURCE = /[\w.-]{0,80}\/v\d{1,2}\/[a-z_/-]{1,60}s\/[a-z]{2,10}_\w{1,40}["\s]/;
/** A URL, or a path with no host in a request line or a redirect. */
const LINK = new RegExp(`(?:://|(?:GET|POST|ocation:) (?=/))(?!${PLAIN_RESOURCE.source})`, 'y');
const USER_INFO = /([^\s/"'`<>@:]{0,200}(?::[^\s/"'`<>]{0,300})?)@[\w[]/y;
/** It ends where another URL begins, since that one is read on its own. */
const REST = /(?:[^\s"'`<>\\()|^{}[\]:]|:(?!\/\/)){1,4096}/y;

/** Words in a link, or in its name, that say it grants access to whoever holds it. */
const GRANTS_ACCESS =
  /(?:^|[^a-z])(?:claim|magic|invite|invitation|reset|recover|recovery|verify|verification|confirm|confirmation|activate|activation|onboard|onboarding|redeem|accept|join|adopt|takeover|handover|own|ownership|handoff|log[ _-]?in|sign[ _-]?in|autologin|magiclink|passwordless|one-?_?time|otp|sso|unlock|setup|enroll|set-password|impersonate|callback)(?![a-z])/i;
const WEBHOOK = /(?:^|[/.])(?:web)?hooks?(?:b2)?[/.]|incoming-?webhook/i;
const INTRODUCES =
  /anyone (?:with|who|holding)|whoever (?:has|holds|opens)|\bclaim|magic.?link|one.click|(?:sign|log).?in[ _-](?:link|url|with|here|at|using|to)|to (?:sign|log).?in|one.time|single.use|(?:reset|set|choose) (?:your|a|the)(?: new)? password|(?:verify|confirm|activate) your|accept (?:the|your|this) invit|(?:invite|invitation|reset|onboarding|account|activation|verification)[ _-]link|make it yours|take (?:over|ownership)|(?:do not|don't|never) share|secret (?:link|url)|finish (?:setting|signing) up|link (?:expires|is valid|signs|logs)|keep your (?:project|account|workspace|database)/i;
const OPENS_BY_ITSELF = /^(?:signature|x-(?:amz|goog)-signature|ticket|oobcode|otp|hmac)$/i;
/** A signed link that grants something says what, or until when. An advertisement's is signed against tampering. */
const STATES_A_GRANT =
  /[?&](?:s[evp]|e|ex|exp\w*|\w*expir\w*|valid\w*|until|ttl|policy)=|download|\/(?:files?|exports?|share)\//i;
/** A link's other parameters only say where to go next, or whom it is for. */
const CARRIES = /^(?![uv]$)[a-z]{1,2}$|^(?:token_)?hash$|(?:code|tok|tkn|token|key|secret|auth|link|jwt|guid|data)$/i;
const COLLECTION =
  /\/(?:accounts|users|orgs|organizations|projects|teams|workspaces|apps|tenants|customers|orders|tx|commit|assets|static|avatars?|docs|requests|events|logs|deliveries)\/$/;

/** A gateway to a blockchain takes its key right after the version, where other services name a collection. */
const KEY_FOLLOWS =
  /^[\w.:-]*(?:\/ws)?\/v\d\/$|^[\w.-]*(?:quiknode\.pro|chainstack\.com|p2pify\.com|getblock\.\w+|rpc\.ankr\.com\/\w+)\/$/;
const OF_A_GATEWAY = /rpc|mainnet|testnet|sepolia|infura|alchemy|quiknode|chainstack|p2pify|getblock|\beth[\W_]/i;

/** A parameter, in which base64 keeps its slashes, or a part of the path. */
const LONG_PART = /[?&#;]([\w.-]{1,40})=([^&#;]{16,})|[/#?](?![\w.-]{1,40}=[^=&])([^/?&#;]{16,})/g;
const NAME_BEFORE = /(?<=([\w-]{1,40})(?:["']?[ \t]?=[ \t]?|["']:[ \t]?|(?<=url|link|uri):[ \t])["']?[a-z]{2,8})/iy;

const grantsAccess = (link: string): boolean =>
  /^(?:claim|invite|magic)\./.test(link) || GRANTS_ACCESS.test(link.slice(Math.max(0, link.indexOf('/'))));

/** What the text just before a link says: its name in data, or else the sentence that leads to it. */
function isIntroduced(text: string, at: number): boolean {
  const name = matchAt(NAME_BEFORE, text, at)?.[1];
  if (name && !/^(?:href|url|link|location)$/i.test(name)) {
    const words = wordsOf(name).join(' ');
    return (
      GRANTS_ACCESS.test(words.replace('callback', '')) ||
      /secret|private|(?:slack|discord|incoming) webhook/.test(words)
    );
  }
  // A plain name in a record says nothing, but the record's type may.
  const lead = before(text, at, name && name !== 'href' ? 100 : 200);
  const caption = name === 'href' ? matchAt(/[^<>]{0,600}>([^<]{0,80})/y, text, at) : /\[([^[\]]*)\]\(\w*$/.exec(lead);
  // What follows a link may speak of it too, as far as the next one.
  const sequel = matchAt(
    /\S{1,600}\s{1,8}(\(anyone with|(?:this|the) link [^\n:]{0,80})|[^\s"]{1,600}", ?"(?:type|kind)": ?"([^"]{1,40})/iy,
    text,
    at,
  );
  return (
    INTRODUCES.test(`${lead.slice(lead.lastIndexOf('://') + 1)} ${caption?.[1]} ${sequel?.[1] ?? sequel?.[2]}`) ||
    GRANTS_ACCESS.test(caption?.[1] ?? '')
  );
}

const isGatewayKey = (text: string, start: number, lead: string, token: string): boolean =>
  KEY_FOLLOWS.test(lead) &&
  /^[\w-]{21,64}$/.test(token) &&
  !publicPrefix(token) &&
  OF_A_GATEWAY.test(text.slice(Math.max(0, start - 80), start + 240));

/** Whether a random part of a path is what opens the link. `lead` is the link up to it. */
function opensInPath(lead: string, token: string, introduced: () => boolean): boolean {
  // An id names a resource, which asks for a key besides.
  const id = isUuid(token) || publicPrefix(token) !== '';
  if (
    COLLECTION.test(lead) ||
    /\/(?:metadata|status|info|schema|log)\/$/.test(lead) ||
    (id && /\/v\d+\/(?:[\w-]+\/)*[\w-]+s\/$/.test(lead))
  )
    return false;
  return grantsAccess(lead) || (WEBHOOK.test(lead) && (/^hooks?\./.test(lead) || !id)) || introduced();
}

function opensInQuery(link: string, name: string, introduced: () => boolean): boolean {
  if (/^appid$/i.test(name)) return /[?&]appid=[\da-f]{32}\b/i.test(link);
  if (name === 'sig') return STATES_A_GRANT.test(link) || grantsAccess(link.split('?', 1)[0] ?? '') || introduced();
  if (OPENS_BY_ITSELF.test(name) || (name === 'code' && /[?&]state=|auth|\/api\//.test(link))) return true;
  if (
    /^id$|page|next|cursor/i.test(name) ||
    !(CARRIES.test(name) || (GRANTS_ACCESS.test(name) && !namesMetadata(name)))
  )
    return false;
  const path = link.split(/[?#]/, 1)[0] ?? '';
  return grantsAccess(path) || WEBHOOK.test(path) || introduced();
}

function linkHits(text: string, start: number, link: string, anchor: number): Hit[] {
  const introduced = () => isIntroduced(text, anchor);
  return matchesOf(LONG_PART, link).flatMap(({ 0: part, 1: name, 2: inQuery, 3: inPath = '', index }) => {
    const value = inQuery ?? inPath;
    const token = value.replace(/[.,:!]{1,4}$/, '');
    const opens =
      name === undefined
        ? isGatewayKey(text, start, link.slice(0, index + 1), token) ||
          opensInPath(link.slice(0, index + 1), token, introduced)
        : opensInQuery(link, name, introduced);
    const at = start + index + part.length - value.length;
    return opens && isSecret(token, 'likely') ? hitOf('capability-url', { start: at, end: at + token.length }) : [];
  });
}

/** Passwords in URLs, and links whose random part is all that it takes to sign in, claim or post. */
export const urlSecrets = cuedRule(['://', 'get /', 'post ', 'ocation'], LINK, (text, match) => {
  const hits: Hit[] = [];
  let start = match.index + match[0].length;
  const user = matchAt(USER_INFO, text, start)?.[1];
  // An error tracker's address holds a public key in the user's place.
  const part =
    user && !/^[\da-f]{32}@[^/]*(?:sentry|ingest)/.test(text.slice(start, start + 100)) && secretOfPair(user);
  if (part) hits.push(hitOf('url-password', { start: start + part.start, end: start + part.end }));
  if (user !== undefined) start += user.length + 1;
  const link = matchAt(REST, text, start)?.[0] ?? '';
  if (link.length > 16) hits.push(...linkHits(text, start, link, match.index));
  return hits;
});
