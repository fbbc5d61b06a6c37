/** Judges one cookie. Most that a browser holds count visitors or pick advertisements, and sign nobody in. */
import { remembering } from '../memo.ts';
import { bitsOf } from '../randomness.ts';
import { isSecret, isUuid } from './values.ts';

interface Cookie {
  readonly name: string;
  readonly value: string;
  /** What a header or a record says of it besides, such as `Secure`. */
  readonly attributes: string;
  /** A browser sent it, and sends whatever it was given. A program sends only those that it needs. */
  fromBrowser(): boolean;
  /** A page merely fetched something from the cookie's site. */
  toBystander(): boolean;
}

/** These name a session on any site. */
const SIGNS_IN =
  /[Ss]ess|SESS|SID$|(?:^|[\W_])sid$|[Aa]uth|AUTH|[Ll]og(?:in|ged)|[Rr]emember|[_-]at$|[Tt]oken|TOKEN|jwt|JWT/;
/** Advertisers use these words too. */
const MAY_SIGN_IN = /sess|sid$|auth|token|jwt|login|logged|remember|secret|key$|ident|ticket|sso|access|refresh/i;
/** Cookies that count, route, remember a choice or guard a form. */
const HARMLESS =
  /csrf|xsrf|forgery|^_{1,3}(?:ga|gid|gat|gcl|fbp|fbc|utm|hj|cf|clck|clsk|uet|pk_|stripe_|dd_|sp_)|^(?:ajs|amp|mp|ph|s)_(?!sess)|^aws(?:alb|elb)|affinity|^(?:cf_|bm_|ak_bmsc|_abck)|incap_|consent|optanon|visitor|guest|unauth|cart|ingress|anon|device|track|analytics|uniq|experiment|variant|bucket|^ab_|locale|lang|theme|timezone|pref|route|server|sticky|persist$|^n?lb|region|version|build|request|trace|nonce|redirect|return/i;
/** The same, by the names that makers of advertising, monitoring and load balancers give them. */
const THIRD_PARTY =
  /^(?:IDE|DSID|NID|AEC|ANID|MUIDB?|fr|li_gc|lidc|bcookie|UserMatchHistory|demdex|dtCookie|rxvt|ACOOKIE|TS01[\da-f]{6}|_cfuvid|hubspotutk)$|^(?:NSC_|BIGip|ADRUM|BV[A-Z]|KRTB|AMCV|_px|datadome)/;
/** A cookie that outlasts the visit under such a name recognises someone, and does not sign them in. */
const RECOGNISES = /(?:user|client|id)[\d_]*$/i;
/** Fields with names of their own, a time, or packed data: a record about a visitor. */
const RECORD = /=[^=]|%3D.*%3D|(?<![A-Za-z\d])1[3-9]\d{8}(?:\d{3})?(?![A-Za-z\d])|^H4sI|^eJ|^\[/i;
/** More than it takes to tell visitors apart. */
const BROWSER_BITS = 200;

export const isLongToken = remembering(
  (value) => /^[\w+/=.-]+$/.test(value) && /[g-z]/.test(value) && /[G-Z]/.test(value) && bitsOf(value) >= BROWSER_BITS,
);

/** If the cookie's name gives no clue, its attributes and its value decide. */
function seemsToSignIn({ name, value, attributes, fromBrowser }: Cookie): boolean {
  const id = isUuid(value) || /id[\d_]*$/i.test(name);
  const shared = /domain=/i.test(attributes);
  const lasting = /(?:expires|max-age)=/i.test(attributes);
  const secure = /\bsecure\b/i.test(attributes);
  if (/httponly/i.test(attributes))
    return (
      (secure || !(lasting && (shared || RECORD.test(value)))) && !(lasting && isUuid(value) && RECOGNISES.test(name))
    );
  if (id || RECORD.test(value) || ((shared || lasting) && !secure) || (shared && lasting)) return false;
  return !fromBrowser() || isLongToken(value);
}

export const namesASession = (name: string): boolean => SIGNS_IN.test(name);

const isKnownHarmless = (name: string): boolean =>
  THIRD_PARTY.test(name) || (HARMLESS.test(name) && !/sess(?:ion)?(?:_?id)?$|(?<!un)auth/i.test(name));

export function isSessionCookie(cookie: Cookie): boolean {
  const { name, value } = cookie;
  if (namesASession(name)) return isSecret(value, 'credential') && !isKnownHarmless(name);
  if (isKnownHarmless(name)) return false;
  const seems = MAY_SIGN_IN.test(name)
    ? isSecret(value, 'credential')
    : seemsToSignIn(cookie) && isSecret(value, 'cookie');
  return seems && !cookie.toBystander();
}
