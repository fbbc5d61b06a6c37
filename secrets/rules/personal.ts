import { cuedRule } from '../cues.ts';
import { type Detector, type Hit, hitOf } from '../hit.ts';
import { before, matchAt, matchesOf } from '../patterns.ts';

/** How a service tells a caller its own address. A server's address is public knowledge, and is not sought. */
const OWN_NAME =
  /ip(?<=(?:your|my|client|caller|public|external|egress|source|real|connecting|request|origin)[ _-]?ip)(?:[ _-]?addr(?:ess)?)?|forwarded[_-]?for|remote[_-]?addr|(?<=")(?:origin|ip|ip_address)/;
const GIVES = /(?:["']?\s?[:=]| is)?\s{0,4}["'`[]{0,2}/;
const ADDRESS = /\d{1,3}(?:\.\d{1,3}){3}(?![\w.]\d|\w)|[23][\da-f]{3}:[\da-f]{1,4}:[\da-f]{0,4}:[\da-f:]{1,29}/;
const RESERVED_ADDRESS =
  /^(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168|192\.0\.[02]|198\.1[89]|198\.51\.100|203\.0\.113|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|2(?:2[4-9]|[3-5]\d))\.|^2001:db8:/;

const publicAddresses = cuedRule(
  [...[...'"\'`[:= \t_-a'].map((next) => `ip${next}`), 'forwarded', 'remote', 'origin'],
  new RegExp(`(?:${OWN_NAME.source})${GIVES.source}(${ADDRESS.source})`, 'iy'),
  (_, { 0: all, 1: address = '', index }) => {
    const end = index + all.length;
    return RESERVED_ADDRESS.test(address) ? [] : hitOf('public-ip', { start: end - address.length, end });
  },
);

const DOMAIN = /(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,12}(?![\w-]|:\w)/iy;
const RESERVED_DOMAIN =
  /(?:^|\.)(?:example(?:\.\w+)?|test|invalid|localhost|local|internal|png|jpe?g|svg|webp|js|service|(?:your)?(?:domain|company)\.com|acme\.\w+|noreply\.github\.com|gserviceaccount\.com|(?:openssh|libssh)\.\w+)$/i;
const ROLE =
  /^(?:no-?reply|do-?not-?reply|support|help|info|hello|contact|sales|security|abuse|privacy|legal|billing|admin|team|press|api|postmaster|notifications?|git|root|you|your.*|user(?:name)?|name|email|someone|test)$/i;

function emailAddresses(text: string): Hit[] {
  const hits: Hit[] = [];
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    const domain = matchAt(DOMAIN, text, at + 1)?.[0];
    if (!domain || RESERVED_DOMAIN.test(domain)) continue;
    const lead = before(text, at, 120);
    const local = /(?<![\w.+-])[\w.+-]{2,64}$/.exec(lead)?.[0];
    if (!local || ROLE.test(local) || /:\/\/[^\s/"]*$/.test(lead)) continue;
    hits.push(hitOf('email', { start: at - local.length, end: at + 1 + domain.length }));
  }
  return hits;
}

/** An error message that quotes a key with both of its ends showing. */
function partialKeys(text: string): Hit[] {
  if (!text.includes('***')) return [];
  return matchesOf(/\*{3}([A-Za-z\d]{4,8})(?![\w*])/g, text).flatMap(({ 0: tail, index }) => {
    const head = /[a-z]{2,8}[_-][\w-]{0,20}[A-Za-z\d][*.]*$/.exec(before(text, index, 160))?.[0];
    return head ? [hitOf('partial-key', { start: index - head.length, end: index + tail.length })] : [];
  });
}

/** What is no secret, and what an operator may still not wish to publish. */
export const personalData: readonly Detector[] = [publicAddresses, emailAddresses, partialKeys];
