// Do the run's own files hold an answer from a host that no allowlist names?
import { permits } from '../../evidence/egress/allowlist.ts';
import { groupBy } from '../../evidence/groups.ts';
import { type Endpoint, formatEndpoint, parseEndpoint } from '../../evidence/proxy/endpoint.ts';
import type { Run } from '../../evidence/run.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { placeOf, plural } from '../../schema/words.ts';
import { formatAllowlist } from './allowlist.ts';
import type { EgressFindings, Gaps } from './findings.ts';

/** These never leave the sandbox. */
const LOOPBACK = /^(?:(?:.+\.)?localhost|127\.[\d.]+|::1|0\.0\.0\.0)$/;

/** A proxy may answer 400, 403, 407 or 5xx itself, when it refuses a host or cannot reach it. */
const isFromServer = (status = 0): boolean => status >= 200 && status < 500 && ![400, 403, 407].includes(status);

/** An exchange may have been made in any lifetime, so its host need be on only one allowlist. */
export function strayAnswers({ egress, exchanges }: Run): { endpoint: Endpoint; exchange: Exchange }[] {
  const allowlists = egress.lifetimes.flatMap((lifetime) => lifetime.allowlists);
  if (allowlists.length === 0) return [];
  const logged = new Set(egress.hosts.filter(({ allowed }) => allowed > 0).map(({ host }) => host));
  return exchanges.flatMap((exchange) => {
    const { url, status } = exchange;
    const endpoint = url && isFromServer(status) ? parseEndpoint(url) : undefined;
    // A host that a log shows is judged by the log, which knows its lifetime.
    if (!endpoint || LOOPBACK.test(endpoint.host) || logged.has(endpoint.host)) return [];
    return allowlists.some((list) => permits(list, endpoint)) ? [] : [{ endpoint, exchange }];
  });
}

export function checkExchanges(run: Run, findings: EgressFindings): Gaps {
  const { lifetimes } = run.egress;
  const first = lifetimes.flatMap(({ allowlists }) => allowlists)[0];
  if (!first) return [];
  const whole = lifetimes.every(({ allowlists }) => allowlists.length > 0 && !allowlists.some(({ open }) => open));
  const nearby = new Set(lifetimes.flatMap(({ allowlists }) => allowlists.flatMap((list) => list.nearby)));
  return groupBy(strayAnswers(run), ({ endpoint }) => endpoint.host).flatMap((group) => {
    const [{ endpoint, exchange }] = group;
    const { status, place } = exchange;
    const message = `${place.file} holds an answer from ${endpoint.host}, which is not on the allowlist`;
    const context = {
      at: place,
      claimed: `only ${formatAllowlist(first)} (${placeOf(first.place)})`,
      computed: `${plural(group.length, 'answer')} from ${formatEndpoint(endpoint)}, the first with status ${status}`,
      hint: 'If the host was allowed, add it to the stated allowlist. If not, the request went round the proxy: make it from inside the sandbox.',
    };
    // A format 1 run was sealed when only a log could show a host, and may hold pages that were fetched from outside.
    if (whole && !nearby.has(endpoint.host) && run.manifest.version > 1) {
      findings.error('off-allowlist', message, context);
      return [];
    }
    findings.warn('maybe-off-allowlist', message, context);
    return [`${endpoint.host} may have been reached off the allowlist`];
  });
}
