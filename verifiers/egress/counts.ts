// Could the counts that the transcript and the entry state be true of the log?
import { type Count, readCounts, type StatedCount } from '../../evidence/egress/counts.ts';
import type { Period } from '../../evidence/egress/reconcile.ts';
import type { Egress, TimedConnection } from '../../evidence/egress.ts';
import type { Run } from '../../evidence/run.ts';
import { listOf, placeOf, plural } from '../../schema/words.ts';
import { type EgressFindings, having, hostsOf, total } from './findings.ts';

/** Connections that a count may be about, and whether the evidence has all that there were. */
interface Scope {
  readonly connections: readonly TimedConnection[];
  readonly allRefusals: boolean;
  readonly allTraffic: boolean;
}

interface Fault {
  readonly computed: string;
  /** The count is wrong even if the author meant only some of the connections. */
  readonly certain: boolean;
  /** Too few refusals of a host that the count names. In a format 1 run, that only warns. */
  readonly undercount?: boolean;
}

function scopeOf(periods: readonly Period[], connections: readonly TimedConnection[], complete: boolean): Scope {
  const everyPeriod = (test: (source: Period['sources'][number]) => boolean) =>
    complete && periods.length > 0 && periods.every(({ sources }) => sources.some(test));
  return {
    connections,
    allRefusals: everyPeriod(({ quote }) => quote?.extent !== 'part'),
    allTraffic: everyPeriod(({ quote, session }) => (quote?.extent ?? 'whole') === 'whole' && session.showsAllowed),
  };
}

function lifetimeScope(
  { lifetimes, periods, connections }: Egress,
  name: string | undefined,
  complete: boolean,
): Scope[] {
  const lifetime = lifetimes.find((one) => one.name === name);
  if (!lifetime) return [];
  const own = periods.filter(({ sources }) => sources.some(({ covers }) => covers.includes(lifetime)));
  const during = connections.filter((one) => one.lifetimes.includes(lifetime.name));
  const certain = during.filter((one) => one.lifetimes.length === 1);
  return [scopeOf(own, certain, complete && certain.length === during.length)];
}

/** Each thing that the sentence may be about; it need be true of only one. */
function scopesOf(egress: Egress, stated: StatedCount, whole: Scope, complete: boolean): Scope[] {
  if (stated.lifetime !== undefined) return lifetimeScope(egress, stated.lifetime, complete);
  const { periods, lifetimes } = egress;
  const above = periods.filter(({ sources }) =>
    sources.some(({ quote }) => quote && quote.block === stated.afterBlock),
  );
  // If a stored log is not quoted, a count that follows the quote of another log is still taken to be about the whole
  // run.
  const apart = lifetimes.length > 1 || periods.every(({ sources }) => sources.some(({ quote }) => quote));
  const ofQuote =
    apart && above.length > 0
      ? [
          scopeOf(
            above,
            above.flatMap(({ connections }) => connections),
            complete,
          ),
        ]
      : [];
  return [whole, ...lifetimeScope(egress, stated.section, complete), ...ofQuote];
}

/**
 * A count of refusals may be lower than the log's, but it may not be zero, and it must include every refusal of a host
 * that it names. It may never be higher than the log's.
 */
function refusalFault(
  { counted, count, narrowed, hosts: named }: Count,
  { connections, allRefusals }: Scope,
): Fault | undefined {
  const refused = having('blocked', connections);
  const [first] = refused;
  const size = (some: readonly TimedConnection[]) => (counted === 'refusals' ? total(some) : hostsOf(some).length);
  const hosts = hostsOf(refused);
  const shown =
    counted === 'refusals' ? plural(total(refused), 'refused connection') : plural(hosts.length, 'refused host');
  const computed = first ? `${shown}: ${listOf(hosts)} (${placeOf(first.place)})` : shown;
  if (count === 0) return first && { computed, certain: !narrowed };
  // At level Connect, a refused port leaves no outcome.
  if (allRefusals && count > size([...refused, ...having('unknown', connections)])) return { computed, certain: true };
  if (counted !== 'refusals' || narrowed || count >= total(refused)) return undefined;
  if (count < total(refused.filter(({ host }) => named.includes(host))))
    return { computed, certain: true, undercount: true };
  return count === hosts.length ? undefined : { computed, certain: false };
}

/** "Connections" may mean all or those let through, and with or without plain HTTP requests. */
function trafficFault({ counted, count, narrowed, hosts, allTo }: Count, scope: Scope): Fault | undefined {
  const { connections, allTraffic } = scope;
  const allowed = having('allowed', connections);
  const others = allTo ? hostsOf(allowed).filter((host) => !hosts.includes(host)) : [];
  if (hosts.length > 0 && others.length > 0 && !narrowed)
    return { computed: `connections to ${listOf(others)} too`, certain: true };
  const kinds = [
    allowed,
    [...allowed, ...having('failed', connections)],
    ...(counted === 'allowed' ? [] : [connections]),
  ];
  const readings = kinds.flatMap((kind) => [total(kind), total(kind.filter(({ port }) => port !== 80))]);
  if (readings.includes(count)) return undefined;
  const computed = `${plural(total(connections), 'connection')}, ${total(allowed)} of them established`;
  if (count > Math.max(...readings)) return allTraffic ? { computed, certain: true } : undefined;
  return narrowed || !(allTraffic || count < Math.min(...readings)) ? undefined : { computed, certain: true };
}

function faultOf(count: Count, scope: Scope): Fault | undefined {
  const { hosts, allTo, counted } = count;
  const about =
    hosts.length > 0 && !allTo ? scope.connections.filter(({ host }) => hosts.includes(host)) : scope.connections;
  return (counted.startsWith('refus') ? refusalFault : trafficFault)(count, { ...scope, connections: about });
}

const RECOUNT = 'Count again from the log, or say which part of it the count is about.';
const REWORD =
  'The count may be of only a part of the log. A form that is checked exactly: "3 CONNECTs to `a.test`. Zero blocked attempts in run 2."';

/** `complete` is false if some log is absent or unreadable, so that a count may be of more than the evidence shows. */
export function checkCounts(
  { egress, transcript, entry, manifest }: Run,
  complete: boolean,
  findings: EgressFindings,
): void {
  const whole = scopeOf(egress.periods, egress.connections, complete);
  for (const stated of transcript ? readCounts(transcript, new Set(egress.quotes.map(({ block }) => block))) : []) {
    const faults = scopesOf(egress, stated, whole, complete).map((scope) => faultOf(stated, scope));
    const [fault] = faults;
    if (!fault || faults.includes(undefined)) continue;
    const certain = faults.every((one) => one?.certain && (manifest.version > 1 || !one.undercount));
    const severity = stated.plain && certain ? 'error' : 'warn';
    const words =
      stated.hosts.length > 0
        ? `${stated.words}${stated.allTo ? ', all' : ''} to ${listOf(stated.hosts)}`
        : stated.words;
    findings[severity]('count', `the transcript says "${words}", which the log does not bear out`, {
      at: stated.place,
      claimed: words,
      computed: fault.computed,
      hint: severity === 'error' ? RECOUNT : REWORD,
    });
  }

  const count = entry?.value.egress?.blocked_hosts;
  if (!entry || count === undefined) return;
  const fault = faultOf({ counted: 'refused hosts', count, hosts: [], allTo: false, narrowed: false }, whole);
  if (!fault) return;
  findings.error('count', `the entry counts ${plural(count, 'blocked host')}, which the log does not bear out`, {
    at: entry.place('egress', 'blocked_hosts'),
    claimed: plural(count, 'blocked host'),
    computed: fault.computed,
    hint: 'Count again from the log. An entry may count fewer hosts than were refused, but not none and not more.',
  });
}
