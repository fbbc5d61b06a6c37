import { eachMatch } from '../../secrets/patterns.ts';
import { type Endpoint, parseEndpoint } from '../proxy/endpoint.ts';

export interface HostMention extends Endpoint {
  /** Into the text that was searched. */
  readonly start: number;
  readonly end: number;
  /** It is part of a URL, or has a path. */
  readonly page: boolean;
}

const NAME = String.raw`(?:\*?\.)?(?:[a-z\d_-]{1,63}\.){1,9}(?:[a-z]{2,24}|xn--[a-z\d-]{1,59})`;
const ADDRESS = String.raw`localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]{2,45}\]|(?<=\x60)[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:]{1,35}(?=\x60)`;
/** A name with no dot, as on a container network, counts only as a code span of its own. */
const SHORT_NAME = String.raw`(?<=\x60)[a-z][a-z\d_-]{0,62}(?=(?::\d{1,5})?\x60)`;
const HOST = new RegExp(
  String.raw`(?<![\w@./-])(?<scheme>https?://)?(?<host>(?:${NAME}|${ADDRESS}|(?<short>${SHORT_NAME}))(?:\.?:\d{1,5})?)(?![\w@-])(?<path>/[^\s\x60)>\]"|]{0,400})?`,
  'gi',
);
const FILE_NAME = /\.(?:txt|json|ya?ml|toml|log|conf|cfg|ini|html?|xml|csv|md|m?js|ts|out|err)$/i;

/** Host names, addresses and URLs. `shortNames` is for text that is known to list hosts. */
export function findHosts(text: string, { shortNames = false } = {}): HostMention[] {
  return [...eachMatch(HOST, text)].flatMap(({ 0: whole, index, groups: { scheme, host = '', short, path } = {} }) => {
    // A URL's scheme says how a page was fetched; only a written port narrows an allowlist.
    const endpoint = parseEndpoint(host);
    const page = Boolean(scheme ?? path);
    if (!endpoint || (short && !shortNames) || (!page && FILE_NAME.test(host))) return [];
    return [{ ...endpoint, start: index, end: index + whole.length, page }];
  });
}

/** Where the first host stands in a text that may list hosts. Infinity if none is near its start. */
export const firstHostAt = (text: string): number =>
  findHosts(text.slice(0, 400), { shortNames: true })[0]?.start ?? Number.POSITIVE_INFINITY;

/** The hosts of a text that has nothing else but keys and comments, as a filter file or YAML has them. Else nothing. */
export function hostsAlone(text: string): string {
  const bare = text
    .slice(0, 8000)
    .replace(/#.{0,200}(?:\n|$)|\w+:\s/g, ' ')
    .replace(/[\\^$]/g, '');
  const hosts = findHosts(bare).map(({ start, end }) => bare.slice(start, end));
  return bare.split(/[\s,]+/).filter((word) => /\w/.test(word)).length === hosts.length ? hosts.join(', ') : '';
}
