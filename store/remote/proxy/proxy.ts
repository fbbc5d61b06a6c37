// The proxy that $HTTPS_PROXY, $HTTP_PROXY, $ALL_PROXY and $NO_PROXY choose. No message here may quote its password.
import type { Agent } from 'node:http';
import { createRequire } from 'node:module';
import { ProbesealError } from '../../../schema/errors.ts';
import type * as Agents from './agents.ts';

export interface HttpProxy {
  /** Its address, with no credential in it. */
  readonly name: string;
  readonly agent: Agent;
}

/** As `URL` spells a host: it has already turned `127.1` and `[0::1]` into these. */
const LOOPBACK = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;

export const CHECK_PROXY =
  'Check $HTTPS_PROXY, $HTTP_PROXY and $ALL_PROXY: a proxy is written http://[USER:PASSWORD@]HOST:PORT. To go direct, name the host in $NO_PROXY.';

/** Each keeps its connections open for the next request. */
const agents = new Map<string, Agent>();

/** Gives nothing for a request that goes direct. A proxy that stays silent for `idleMs` is given up. */
export function proxyFor(url: URL, idleMs: number): HttpProxy | undefined {
  if (LOOPBACK.test(url.hostname)) return undefined;
  const library: typeof Agents = createRequire(import.meta.url)('#dist/cli/proxy-agents.cjs');
  const address = library.getProxyForUrl(url.href);
  if (!address) return undefined;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new ProbesealError('usage', `the proxy that is set for ${url.host} is not an http:// or https:// URL`, {
      hint: CHECK_PROXY,
    });
  }
  const Kind = url.protocol === 'https:' ? library.HttpsProxyAgent : library.HttpProxyAgent;
  const key = `${url.protocol} ${idleMs} ${address}`;
  const agent = agents.get(key) ?? new Kind(address, { keepAlive: true, timeout: idleMs });
  agents.set(key, agent);
  return { name: new URL(address).origin, agent };
}
