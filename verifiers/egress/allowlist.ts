// Was any host reached that its lifetime's allowlist does not name?
import { type Allowlist, namesHost, permits } from '../../evidence/egress/allowlist.ts';
import type { Egress, TimedConnection } from '../../evidence/egress.ts';
import { groupBy } from '../../evidence/groups.ts';
import { formatEndpoint, parseEndpoint } from '../../evidence/proxy/endpoint.ts';
import type { Run } from '../../evidence/run.ts';
import { listOf, placeOf, plural } from '../../schema/words.ts';
import { type EgressFindings, type Gaps, hostsOf, ofLifetimes, total } from './findings.ts';

export const formatAllowlist = ({ entries }: Allowlist): string =>
  entries.size > 0 ? [...entries].slice(0, 20).join(', ') : 'no host';

/** Why a connection that some allowlist forbids may yet have been in order. */
function doubtAbout(connection: TimedConnection, breaches: readonly Allowlist[], format: number): string | undefined {
  if (connection.outcome === 'unknown') return 'the log does not say whether it was let through';
  if (breaches.length < connection.lifetimes.length) return 'nothing shows in which lifetime that was';
  if (breaches.some(({ open }) => open)) return 'the allowlist is not given in full';
  // This doubt applies only from format 2 on, so that a format 1 run which failed still fails.
  if (
    format > 1 &&
    breaches.every((list) => list.nearby.includes(connection.host) && !namesHost(list, connection.host))
  )
    return 'the transcript names it just after the list';
  const portUnsure = connection.port === undefined || connection.portInDoubt;
  const hostListed = portUnsure && breaches.some((list) => namesHost(list, connection.host));
  return hostListed ? 'the log does not show for certain which port was reached' : undefined;
}

function checkGroup(
  { egress, manifest }: Run,
  group: readonly [TimedConnection, ...TimedConnection[]],
  findings: EgressFindings,
): Gaps {
  const [first] = group;
  const lifetimes = egress.lifetimes.filter(({ name }) => first.lifetimes.includes(name));
  const breaches = lifetimes.flatMap(({ allowlists }) => allowlists.find((list) => !permits(list, first)) ?? []);
  const [breach] = breaches;
  if (!breach) return [];
  const target = namesHost(breach, first.host) ? formatEndpoint(first) : first.host;
  const broken = lifetimes.filter(({ allowlists }) => allowlists.some((list) => breaches.includes(list)));
  const names = broken.map(({ name }) => name);
  const list = `the allowlist${ofLifetimes(egress, names)}`;
  const traffic = `${plural(total(group), 'connection')} to ${listOf([...new Set(group.map(formatEndpoint))], 4)}`;
  const context = { at: first.place, claimed: `only ${formatAllowlist(breach)} (${placeOf(breach.place)})` };
  const doubt = doubtAbout(first, breaches, manifest.version);
  if (first.outcome === 'failed') {
    findings.warn('not-enforced', `${target} is not on ${list}, yet the proxy tried to connect to it`, {
      ...context,
      computed: `${traffic} let through, which then failed`,
      hint: "The proxy's filter is wider than the stated allowlist. Make the two agree.",
    });
  } else if (doubt) {
    const verb = first.outcome === 'unknown' ? 'requested' : 'reached';
    findings.warn('maybe-off-allowlist', `${target} was ${verb} and is not on ${list}, but ${doubt}`, {
      ...context,
      computed: traffic,
      hint: 'Log at level Info, and give the allowlist in full: "Allowlist: `a.test`, `b.test`.", or for several lifetimes | run | allowlist | up | down |.',
    });
    return [`${target} may have been reached off the allowlist`];
  } else {
    findings.error('off-allowlist', `${target} was reached, but is not on ${list}`, {
      ...context,
      computed: `${traffic} established`,
      hint: 'If the host was allowed, add it to the stated allowlist. If not, the sandbox leaked: fix it and probe again.',
    });
  }
  return [];
}

function checkAgreement(egress: Egress, findings: EgressFindings): Gaps {
  const hint = 'State one allowlist, or one for each lifetime of the sandbox.';
  for (const {
    name,
    allowlists: [first, ...others],
  } of egress.lifetimes) {
    for (const other of others) {
      const message = `the transcript gives two allowlists${ofLifetimes(egress, [name])}; a host must be on both`;
      findings.warn('allowlists-differ', message, {
        at: other.place,
        claimed: formatAllowlist(other),
        computed: first && formatAllowlist(first),
        hint,
      });
    }
  }
  if (egress.orderAssumed) {
    findings.warn('allowlists-differ', 'several allowlists name no lifetime, and were taken to follow one another', {
      at: egress.lifetimes[1]?.allowlists[0]?.place,
      hint,
    });
  }
  for (const stray of egress.strays) {
    const context = { at: stray.place, claimed: formatAllowlist(stray), hint };
    findings.warn('allowlists-differ', 'an allowlist names no lifetime, and matches none of the others', context);
  }
  return egress.strays.length > 0 ? ['the allowlists disagree'] : [];
}

/** The transcript's allowlists govern, but the entry's is the one that readers see. */
function checkEntry({ entryAllowlist: published, connections, lifetimes }: Egress, findings: EgressFindings): void {
  if (!published || lifetimes.some(({ allowlists }) => allowlists.includes(published))) return;
  const stated = lifetimes.flatMap(({ allowlists }) => allowlists);
  const reached = groupBy(
    connections.filter(({ outcome }) => outcome === 'allowed'),
    formatEndpoint,
  ).map(([first]) => first);
  const unlisted = hostsOf(
    reached.filter((one) => !permits(published, one) && stated.some((list) => permits(list, one))),
  );
  if (unlisted.length === 0) return;
  findings.warn(
    'allowlists-differ',
    `the entry's allowlist lacks ${listOf(unlisted)}, which the transcript allows and the run reached`,
    {
      at: published.place,
      claimed: formatAllowlist(published),
      computed: listOf(unlisted),
      hint: 'List on the entry every host that any lifetime allowed.',
    },
  );
}

export function checkAllowlists(run: Run, findings: EgressFindings): Gaps {
  const { egress } = run;
  const letThrough = egress.connections.filter(({ outcome }) => outcome !== 'blocked');
  const entries = egress.lifetimes.flatMap(({ allowlists }) => allowlists.flatMap((list) => [...list.entries]));
  const portsMatter = entries.some((entry) => parseEndpoint(entry)?.port !== undefined);
  const groups = groupBy(letThrough, ({ host, port, portInDoubt, outcome, lifetimes }) =>
    [host, outcome, ...(portsMatter ? [port, portInDoubt] : []), ...lifetimes].join(' '),
  );
  const gaps = [...groups.flatMap((group) => checkGroup(run, group, findings)), ...checkAgreement(egress, findings)];
  checkEntry(egress, findings);
  const lacking = egress.lifetimes.filter(({ allowlists }) => allowlists.length === 0).map(({ name }) => name);
  const unstated = `no allowlist${ofLifetimes(egress, lacking)} is stated in a form that can be read, such as "Allowlist: \`a.test\`."`;
  return lacking.length > 0 ? [unstated, ...gaps] : gaps;
}
