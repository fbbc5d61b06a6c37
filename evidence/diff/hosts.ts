import type { ConnectionOutcome, HostTally } from '../proxy/log.ts';
import type { Run } from '../run.ts';
import { changeOf, type Ledger, whichRun } from './ledger.ts';
import type { Sides } from './model.ts';

/** How far a host's connections got. A host that was reached once was reached, whatever else befell it. */
const FURTHEST_FIRST: readonly ConnectionOutcome[] = ['allowed', 'failed', 'blocked', 'unknown'];

const outcomes = (hosts: readonly HostTally[]) =>
  new Map(hosts.map((tally) => [tally.host, FURTHEST_FIRST.find((outcome) => tally[outcome] > 0)]));

/** Hosts are never noise, even with an id in their names. How often each was contacted is. */
export function compareHosts(ledger: Ledger, { from, to }: Sides<Run>): void {
  const [a, b] = [outcomes(from.egress.hosts), outcomes(to.egress.hosts)];
  if (a.size === 0 || b.size === 0) {
    ledger.skip('the hosts', `${whichRun(a.size === 0, b.size === 0)} shows no proxy log`);
    return;
  }
  for (const host of [...new Set([...a.keys(), ...b.keys()])].sort()) {
    if (a.get(host) !== b.get(host)) ledger.add(changeOf('egress', host, a.get(host), b.get(host)));
  }
}
