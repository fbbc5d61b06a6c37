/**
 * A bystander is a third-party site from which a page in a HAR fetched a pixel, a script or a frame. The ids that it is
 * sent identify a visitor and sign nobody in, so they are not secrets. A value that does sign in is found where it is
 * used for that, and its copies are then masked too.
 */
import { before, matchAt, matchesOf } from '../patterns.ts';

/** How far an entry's request may lie from a place in the entry. */
const REACH = 2 ** 15;
const REQUEST = '"request":';
const URL_HOST = /"url": ?"https?:\/\/([^/:"?]+)/;
const IS_GET = /"method": ?"GET"/;
/** A header, with its name first or last. */
const headerOf = (name: string, value: string): RegExp =>
  new RegExp(`"name": ?"${name}",\\s*"value": ?"${value}|"value": ?"${value}[^"]*",\\s*"name": ?"${name}"`, 'i');
const REFERRER_HOST = headerOf('referer', 'https?://([^/:"?]+)');
/** The browser went to that page itself, as it does to sign in with another site, or a script called an API there. */
const ON_PURPOSE = [headerOf('sec-fetch-dest', '(?:document|empty)'), /"name": ?"(?:authorization|origin)"/i];

/** The name that a host's owner registered, less its suffix, so that `acme.com` and `api.acme.co.uk` are one site. */
const siteOf = (host: string): string | undefined =>
  /([^.]+)\.(?:(?:com?|org|net|ac|gov|ne|or)\.[a-z]{2}|[a-z]+)$/.exec(host.toLowerCase())?.[1];

const BRACE = /[{}]/g;

/** Where the object in which a text starts is closed, or else the text's length. */
function endOfObject(text: string): number {
  for (let depth = 0, brace = matchAt(BRACE, text, 0); brace; brace = BRACE.exec(text)) {
    depth += brace[0] === '{' ? 1 : -1;
    if (depth < 0) return brace.index;
  }
  return text.length;
}

/** Whether the object in which a text ends was opened before the text. */
function endsInOuterObject(text: string): boolean {
  let open = 0;
  for (const [brace] of matchesOf(BRACE, text)) open = brace === '{' ? open + 1 : Math.max(0, open - 1);
  return open === 0;
}

/** Where the request of the entry that holds a place starts. Recorders write an entry's members in any order. */
function requestAround(text: string, at: number): number | undefined {
  const lead = before(text, at, REACH);
  const earlier = lead.slice(Math.max(0, lead.lastIndexOf(REQUEST)));
  if (earlier.startsWith(REQUEST) && endOfObject(earlier) === earlier.length) return at - earlier.length;
  const rest = text.slice(at, at + REACH);
  const between = rest.slice(0, Math.max(0, rest.indexOf(REQUEST)));
  return between !== '' && endsInOuterObject(between) ? at + between.length : undefined;
}

function isBystander(request: string): boolean {
  const [, first, second] = REFERRER_HOST.exec(request) ?? [];
  const [site, page] = [URL_HOST.exec(request)?.[1], first ?? second].map((host) => host && siteOf(host));
  return !!site && !!page && site !== page && IS_GET.test(request) && !ON_PURPOSE.some((sign) => sign.test(request));
}

/** Whether a place is in an exchange with a bystander. In doubt, it is not. */
export function isSentToBystander(text: string, at: number): boolean {
  const start = requestAround(text, at);
  if (start === undefined) return false;
  const rest = text.slice(start, start + REACH);
  const members = rest.slice(rest.indexOf('{') + 1);
  const end = endOfObject(members);
  return end < members.length && isBystander(members.slice(0, end));
}
