import type { EntryFile } from '../rubric/entry.ts';
import { baseName } from '../schema/paths.ts';
import { type Allowlist, entryAllowlist } from './egress/allowlist.ts';
import { readAllowlistStatements } from './egress/allowlist-statements.ts';
import { type Lifetimes, settleLifetimes } from './egress/lifetimes.ts';
import { type LabelledLog, type LogSource, referenceTime, toLogSources, toPeriods } from './egress/log-sources.ts';
import { type Placing, placeLogSources } from './egress/placing.ts';
import type { TimedConnection } from './egress/pool.ts';
import { type LogQuote, readLogQuotes } from './egress/quotes.ts';
import { type Period, type PlacedLogSource, reconcile } from './egress/reconcile.ts';
import { type HostTally, type ProxyLog, tallyHosts } from './proxy/log.ts';
import { lifetimeIn } from './timeline/lifetimes.ts';
import type { Timeline } from './timeline.ts';
import type { Transcript } from './transcript/transcript.ts';

export type { TimedConnection };

export interface Egress extends Lifetimes {
  /** From stored and quoted logs, each connection once. */
  readonly connections: readonly TimedConnection[];
  /** Sorted by host. */
  readonly hosts: readonly HostTally[];
  readonly logs: readonly ProxyLog[];
  readonly quotes: readonly LogQuote[];
  /** The logs and quotes, grouped by the period that they cover. */
  readonly periods: readonly Period[];
  readonly entryAllowlist: Allowlist | undefined;
}

interface EgressInput {
  readonly transcript: Transcript | undefined;
  readonly entry: EntryFile | undefined;
  readonly timeline: Timeline;
  readonly logs: readonly ProxyLog[];
}

const SEVERAL = /\b(?:lifetimes|re-?ups?|re-?upped|restarted|widened|(?:initial|final|second|new) allow[ -]?list)\b/i;

function withConnections(source: LogSource, { covers, during }: Placing): PlacedLogSource {
  const connections = source.session.connections.map((connection): TimedConnection => {
    const [at, decidedAt] = [connection.stamp, connection.decided].map((stamp) => stamp && source.instant(stamp));
    return { at, decidedAt, lifetimes: during(at).map(({ name }) => name), ...connection };
  });
  return { ...source, covers, connections };
}

/**
 * A quote with no times, or with times that overlap no stored log, is grouped with its lifetime's log. So its
 * connections are not counted twice, and changing its times does not avoid the comparison.
 */
function adoptStrays(groups: readonly PlacedLogSource[][], several: boolean): PlacedLogSource[][] {
  const isStored = (group: readonly PlacedLogSource[]) => group.some(({ quote }) => !quote);
  const lifetimeOf = ([first]: readonly PlacedLogSource[]) =>
    first?.covers.length === 1 ? first.covers[0] : undefined;
  const homes = new Map<unknown, PlacedLogSource[]>();
  for (const group of groups) {
    const home = homes.get(lifetimeOf(group));
    if (!home || (isStored(group) && !isStored(home))) homes.set(lifetimeOf(group), group);
  }
  const unquoted = new Set([...homes.values()].filter((home) => home.every(({ quote }) => !quote)));
  return groups.filter((group) => {
    const home = lifetimeOf(group) && homes.get(lifetimeOf(group));
    if (!home || home === group || isStored(group) || (group[0]?.span && (several || !unquoted.has(home)))) return true;
    for (const source of group) home.push(source);
    return false;
  });
}

export function readEgress({ transcript, entry, timeline, logs }: EgressInput): Egress {
  const quotes = transcript ? readLogQuotes(transcript) : [];
  const told: LabelledLog[] = [
    ...logs.map((log) => ({ log, label: lifetimeIn(baseName(log.path)) })),
    ...quotes.map((quote) => ({ log: quote.log, quote, label: quote.lifetime })),
  ];
  const { near, real } = referenceTime(timeline, told);
  const sources = toLogSources(told, timeline, near);
  const timed = toPeriods(sources);

  const fallback = entryAllowlist(entry);
  const saysSeveral = SEVERAL.test(transcript?.file.text ?? '');
  const settled = settleLifetimes({
    statements: transcript ? readAllowlistStatements(transcript) : [],
    timeline,
    fallback,
    logged: sources.flatMap(({ label }) => label ?? []),
    several: saysSeveral || timed.length > 1,
  });

  const { lifetimes } = settled;
  const placingOf = placeLogSources(sources, timed, lifetimes);
  const groups = [...timed, ...sources.filter(({ span }) => !span).map((source) => [source])].map((group) =>
    group.map((source) => withConnections(source, placingOf(source))),
  );
  const periods = adoptStrays(groups, saysSeveral && lifetimes.length === 1).map(reconcile);
  const all = periods.flatMap((period) => period.connections);
  // With no year from anywhere, the times served only to put the logs in order.
  const connections = real ? all : all.map((connection) => ({ ...connection, at: undefined, decidedAt: undefined }));
  return { ...settled, connections, hosts: tallyHosts(all), logs, quotes, periods, entryAllowlist: fallback };
}
