import { type Endpoint, normalHost } from '../evidence/proxy/endpoint.ts';
import { ProbesealError } from '../schema/errors.ts';

const ENTRY = /^(\[[\da-f:.]+\]|[\p{L}\p{M}\p{N}_.-]+)(?::(\d{1,5}))?$/iu;
const HOST = /^(?:[\da-f]*:[\da-f:]+|[\w-]{1,63}(?:\.[\w-]{1,63})*)$/;
const LONGEST_NAME = 253;

/** Reads `HOST[:PORT]`, and spells the host as a client will send it. An entry with no port allows any. */
export function parseDestination(entry: string, option = '--allow'): Endpoint {
  const [, name, digits] = ENTRY.exec(entry) ?? [];
  const host = name && URL.canParse(`http://${name}`) ? normalHost(new URL(`http://${name}`).hostname) : '';
  const port = digits === undefined ? undefined : Number(digits);
  if (HOST.test(host) && host.length <= LONGEST_NAME && port !== 0 && (port ?? 0) <= 0xffff) return { host, port };
  throw new ProbesealError('usage', `${option} ${entry} is not a host, or a host and port`, {
    hint: `Give one whole name to each ${option}, as in "api.acme.test" or "localhost:8080": no scheme, path or wildcard.`,
  });
}

/** Whether an entry names this very host, on this port or any. */
export const covers = (entries: readonly Endpoint[], { host, port }: Endpoint): boolean =>
  entries.some((entry) => entry.host === host && (entry.port ?? port) === port);

/** Whether an entry and `other` have some port of one host in common. */
export const overlaps = (entries: readonly Endpoint[], other: Endpoint): boolean =>
  entries.some((entry) => covers([entry], other) || covers([other], entry));
