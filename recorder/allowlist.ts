import { type Endpoint, normalHost } from '../evidence/proxy/endpoint.ts';
import { ProbesealError } from '../schema/errors.ts';

const ENTRY = /^(\[[\da-f:.]+\]|[\p{L}\p{M}\p{N}_.-]+)(?::(\d{1,5}))?$/iu;
const HOST = /^(?:[\da-f]*:[\da-f:]+|[\w-]{1,63}(?:\.[\w-]{1,63})*)$/;
const LONGEST_NAME = 253;

/** Reads `HOST[:PORT]`, and spells the host as a client will send it. An entry with no port allows any. */
export function parseDestination(entry: string): Endpoint {
  const [, name, digits] = ENTRY.exec(entry) ?? [];
  const host = name && URL.canParse(`http://${name}`) ? normalHost(new URL(`http://${name}`).hostname) : '';
  const port = digits === undefined ? undefined : Number(digits);
  if (HOST.test(host) && host.length <= LONGEST_NAME && port !== 0 && (port ?? 0) <= 0xffff) return { host, port };
  throw new ProbesealError('usage', `--allow ${entry} is not a host, or a host and port`, {
    hint: 'Give one whole name to each --allow, as in "api.acme.test" or "localhost:8080": no scheme, path or wildcard.',
  });
}

/**
 * The lines of tinyproxy's filter, as POSIX basic regular expressions. They match the request's target, `HOST:PORT` or
 * `http://HOST[:PORT]/…`, since its host filter cannot see a port and its `ConnectPort` holds for every host alike.
 */
export function filterPatterns({ host, port }: Endpoint): string[] {
  const name = host.includes(':') ? `\\[${host}]` : host.replaceAll('.', '\\.');
  const authority = `${name}:${port ?? '[0-9][0-9]*'}`;
  const inUrl = port === undefined || port === 80 ? [authority, name] : [authority];
  return [`^${authority}$`, ...inUrl.flatMap((form) => [`^http://${form}$`, `^http://${form}/`])];
}
