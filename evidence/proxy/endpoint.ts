export interface Endpoint {
  /** In lower case, with no final dot, and no brackets round an IPv6 address. */
  readonly host: string;
  readonly port: number | undefined;
}

const DEFAULT_PORTS = new Map([
  ['http', 80],
  ['https', 443],
  ['ftp', 21],
]);

/** RFC 3986, section 3. The user's part may hold a mask, so it takes any character that does not end the authority. */
const TARGET =
  /^(?:([a-z]{2,8}):\/\/)?(?:[^/?#]{0,800}@)?(?:\[([^\]/]{2,64})\]|([^:/?#@]{1,300}))(?::(\d{0,5}))?(?:[/?#]|$)/i;
const BARE_IPV6 = /^[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:.]{1,40}$/i;

export const normalHost = (host: string): string => host.toLowerCase().replace(/^\[|\]$|\.$/g, '');

/** Reads a URL, `host:port` or a bare host. */
export function parseEndpoint(target: string): Endpoint | undefined {
  if (BARE_IPV6.test(target)) return { host: normalHost(target), port: undefined };
  const [, scheme, address, name, port] = TARGET.exec(target) ?? [];
  const host = normalHost(address ?? name ?? '');
  if (!host) return undefined;
  return { host, port: port ? Number(port) : DEFAULT_PORTS.get(scheme?.toLowerCase() ?? '') };
}

export function formatEndpoint({ host, port }: Endpoint): string {
  if (port === undefined) return host;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
