/** Where a request is bound. What is checked, logged and dialled is always the same spelling of the host. */
import { formatEndpoint, normalHost } from '../../evidence/proxy/endpoint.ts';
import type { Destination } from './message.ts';

const AUTHORITY = /^(\[[\da-f:.]+\]|[^\s[\]:/?#@\\]+)(?::(\d{0,5}))?$/i;
const ABSOLUTE = /^(?:http|ws)(s?):\/\/(?:[^/?#]*@)?([^/?#]*)([^#]*)/i;

const defaultPort = (secure: boolean): number => (secure ? 443 : 80);

/** Reads `HOST[:PORT]`. */
export function parseAuthority(text: string, secure: boolean): Destination | undefined {
  const [, name, digits] = AUTHORITY.exec(text) ?? [];
  const port = digits ? Number(digits) : defaultPort(secure);
  if (!name || !URL.canParse(`http://${name}`) || port === 0 || port > 0xffff) return undefined;
  return { host: normalHost(new URL(`http://${name}`).hostname), port, secure };
}

/** Reads the whole URL that a client gives a proxy (RFC 9112, section 3.2.2). The path is left as it is. */
export function parseAbsolute(target: string): { destination: Destination; path: string } | undefined {
  const [, s, authority = '', rest = ''] = ABSOLUTE.exec(target) ?? [];
  const destination = parseAuthority(authority, Boolean(s));
  return destination && { destination, path: rest.startsWith('/') ? rest : `/${rest}` };
}

/** As a `Host` header has it. */
export const authorityOf = (destination: Destination): string =>
  formatEndpoint(destination).replace(new RegExp(`:${defaultPort(destination.secure)}$`), '');

export const urlOf = (destination: Destination, path: string): string =>
  `http${destination.secure ? 's' : ''}://${authorityOf(destination)}${path.startsWith('/') ? path : ''}`;
