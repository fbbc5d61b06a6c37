// Compares the stored logs and the quoted logs that cover one period of time, connection by connection.
import { TOLERANCE } from '../timeline/time.ts';
import type { Lifetime } from './lifetimes.ts';
import type { LogSource } from './log-sources.ts';
import { type MatchLevel, Pool, type TimedConnection } from './pool.ts';
import type { LogQuote } from './quotes.ts';

export interface PlacedLogSource extends LogSource {
  /** The lifetimes that it is known to cover. */
  readonly covers: readonly Lifetime[];
  readonly connections: readonly TimedConnection[];
}

/** `told` is a connection as the log source `by` has it; `known` is the same one in a stored log or a fuller quote. */
export type Disagreement = { readonly by: PlacedLogSource } & (
  | { readonly kind: 'changed' | 'moved'; readonly told: TimedConnection; readonly known: TimedConnection }
  | { readonly kind: 'added'; readonly told: TimedConnection }
  | { readonly kind: 'omitted'; readonly known: TimedConnection; readonly hostShown: boolean }
);

export interface Period {
  readonly sources: readonly PlacedLogSource[];
  /**
   * Each once. Where two log sources contradict each other, both versions are here, so that neither hides the other.
   */
  readonly connections: readonly TimedConnection[];
  readonly differences: readonly Disagreement[];
}

/** It claims to be the whole log, in the proxy's own format. */
export const isWholeLog = ({ quote, session }: LogSource): boolean =>
  session.format !== 'condensed' && (quote?.extent ?? 'whole') === 'whole';

const portsDiffer = (a: TimedConnection, b: TimedConnection): boolean =>
  a.port !== b.port && ![a, b].some(({ port, portInDoubt }) => port === undefined || portInDoubt);

function likenessFor({ quote, session, span }: LogSource, anyStored: boolean): MatchLevel {
  if (!span || (quote && anyStored)) return 'event';
  return quote && session.format !== 'condensed' ? 'time' : 'second';
}

/** What the whole quotes of a period leave out of its stored logs; failing those, the hosts that a list of its refusals lacks. */
function omissions(
  sources: readonly PlacedLogSource[],
  stored: readonly TimedConnection[],
  shown: ReadonlySet<TimedConnection>,
): Disagreement[] {
  const full = sources.filter((source) => source.quote && isWholeLog(source));
  const whole = full.length > 0 ? full : sources.filter(({ quote }) => quote?.everyRefusal);
  const by = whole.find(({ quote }) => quote?.verbatim) ?? whole[0];
  if (!by) return [];
  // One stored log may span lifetimes of which the transcript quotes only some.
  const quoted = new Set(whole.flatMap(({ covers }) => covers.map(({ name }) => name)));
  const unplaced = whole.some(({ covers }) => covers.length === 0);
  const hosts = new Set([...shown].map(({ host, outcome }) => `${host} ${outcome}`));
  return stored
    .filter((known) => !shown.has(known) && (unplaced || known.lifetimes.every((name) => quoted.has(name))))
    .map((known) => ({ kind: 'omitted', by, known, hostShown: hosts.has(`${known.host} ${known.outcome}`) }) as const)
    .filter(({ known, hostShown }) => full.length > 0 || (known.outcome === 'blocked' && !hostShown));
}

export function reconcile(sources: readonly PlacedLogSource[]): Period {
  const rank = ({ quote }: { quote: LogQuote | undefined }) => Number(quote !== undefined);
  const fullestFirst = sources.toSorted((a, b) => rank(a) - rank(b) || b.connections.length - a.connections.length);
  const anyStored = sources.some(({ quote }) => !quote);
  const pool = new Pool();
  const [differences, stored, shown] = [[] as Disagreement[], [] as TimedConnection[], new Set<TimedConnection>()];
  for (const by of fullestFirst) {
    const matches = pool.match(by.connections, likenessFor(by, anyStored));
    for (const told of by.connections) {
      const known = matches.get(told);
      // A request whose outcome is not quoted contradicts nothing, and shows nothing either.
      if (known && told.outcome === 'unknown' && known.outcome !== 'unknown') continue;
      if (known && by.quote) shown.add(known);
      if (known && known.outcome === told.outcome && !portsDiffer(known, told)) {
        const gap = Math.abs((told.decidedAt ?? 0) - (known.decidedAt ?? 0));
        const moved = told.at !== undefined && Math.min(gap, Math.abs(told.at - (known.at ?? 0))) > TOLERANCE;
        if (moved) differences.push({ kind: 'moved', by, told, known });
        continue;
      }
      if (known) differences.push({ kind: 'changed', by, told, known });
      else if (by.quote && anyStored) differences.push({ kind: 'added', by, told });
      pool.connections.push(told);
      if (!by.quote) stored.push(told);
    }
  }
  return {
    sources,
    connections: pool.connections,
    differences: [...differences, ...omissions(sources, stored, shown)],
  };
}
