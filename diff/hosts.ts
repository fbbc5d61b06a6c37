import type { ConnectionOutcome } from '../evidence/proxy/log.ts';
import { changeOf, union, whichRun } from './collector.ts';
import type { Change, Sides } from './model.ts';
import type { Snapshot } from './snapshot.ts';

interface HostComparison {
  readonly changes: Change[];
  /** Each host that may have changed, and the run whose logs do not say. */
  readonly unsettled: { readonly host: string; readonly where: string }[];
}

/** Hosts are never noise, even with an id in their names. How often each was contacted is. */
export function compareHosts({ from, to }: Sides<Snapshot>): HostComparison {
  const [a, b] = [new Map(Object.entries(from.hosts)), new Map(Object.entries(to.hosts))];
  const found: HostComparison = { changes: [], unsettled: [] };
  for (const host of union(a.keys(), b.keys()).sort()) {
    const [before, after] = [a.get(host), b.get(host)];
    if (before === after) continue;
    const blind = ({ logs }: Snapshot, own?: ConnectionOutcome, other?: ConnectionOutcome) =>
      own === undefined ? !logs[other === 'blocked' ? other : 'others'] : own === 'unknown' && other !== undefined;
    const [blindA, blindB] = [blind(from, before, after), blind(to, after, before)];
    if (blindA || blindB) found.unsettled.push({ host, where: whichRun(blindA, blindB) });
    else found.changes.push(changeOf('egress', host, before, after));
  }
  return found;
}
