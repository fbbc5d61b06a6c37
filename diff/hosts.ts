import type { ConnectionOutcome, HostTally } from '../evidence/proxy/log.ts';
import type { Run } from '../evidence/run.ts';
import { type ChangeCollector, changeOf, whichRun } from './collector.ts';
import type { Sides } from './model.ts';

/** How far a host's connections got. A host that was reached once was reached, whatever else befell it. */
const FURTHEST_FIRST: readonly ConnectionOutcome[] = ['allowed', 'failed', 'blocked', 'unknown'];

const outcomes = (hosts: readonly HostTally[]) =>
  new Map(hosts.map((tally) => [tally.host, FURTHEST_FIRST.find((outcome) => tally[outcome] > 0)]));

/** Whether a run's logs would show such a connection, had it been made. Some logs and quotes hold only refusals. */
const wouldShow = ({ egress }: Run, outcome: ConnectionOutcome): boolean =>
  egress.periods.some(({ sources }) =>
    sources.some(({ quote, session }) => {
      const extent = quote?.extent ?? 'whole';
      return outcome === 'blocked' ? extent !== 'part' : extent === 'whole' && session.showsAllowed;
    }),
  );

/** Hosts are never noise, even with an id in their names. How often each was contacted is. */
export function compareHosts(collector: ChangeCollector, { from, to }: Sides<Run>): void {
  const [a, b] = [outcomes(from.egress.hosts), outcomes(to.egress.hosts)];
  if (from.egress.periods.length + to.egress.periods.length === 0) collector.skip('the hosts', 'unknown in both runs');
  for (const host of [...new Set([...a.keys(), ...b.keys()])].sort()) {
    const [before, after] = [a.get(host), b.get(host)];
    if (before === after) continue;
    const blind = (run: Run, own?: ConnectionOutcome, other: ConnectionOutcome = 'unknown') =>
      own === undefined ? !wouldShow(run, other) : own === 'unknown' && a.has(host) && b.has(host);
    const [blindA, blindB] = [blind(from, before, after), blind(to, after, before)];
    if (blindA || blindB) collector.skip(host, `hosts that no log settles in ${whichRun(blindA, blindB)}`);
    else collector.add(changeOf('egress', host, before, after));
  }
}
