// Matches each log with its lifetime: by time where the transcript gives times, else by name or by order.
import { isNear, TOLERANCE } from '../timeline/time.ts';
import type { Lifetime } from './lifetimes.ts';
import { type LogSource, toPeriods } from './log-sources.ts';

export interface Placing {
  /** The lifetimes that the log source is known to cover. */
  readonly covers: readonly Lifetime[];
  /** Those in which a connection made at that time may have been. */
  during(at: number | undefined): readonly Lifetime[];
}

function labelOf(period: readonly LogSource[]): string | undefined {
  const labels = new Set(period.flatMap(({ label }) => label ?? []));
  return labels.size === 1 ? [...labels][0] : undefined;
}

/** With as many periods as lifetimes, the first is of the first, and so on. */
function byOrder(periods: readonly (readonly LogSource[])[], lifetimes: readonly Lifetime[]): Map<LogSource, Lifetime> {
  if (periods.length !== lifetimes.length) return new Map();
  return new Map(lifetimes.flatMap((lifetime, index) => periods[index]?.map((one) => [one, lifetime] as const) ?? []));
}

function place(source: LogSource, hints: readonly (Lifetime | undefined)[], lifetimes: readonly Lifetime[]): Placing {
  const { span } = source;
  const overlapping = lifetimes.filter(
    ({ window }) => !span || !window || (span.start <= window.end + TOLERANCE && window.start - TOLERANCE <= span.end),
  );
  const holding = overlapping.filter(
    ({ window }) => span && window && isNear(span.start, window) && isNear(span.end, window),
  );
  const possible = holding.length > 0 ? holding : overlapping.length > 0 ? overlapping : lifetimes;
  const hinted = possible.length === 1 ? possible[0] : hints.find((hint) => hint && possible.includes(hint));
  // One proxy may outlive several allowlists, so each of its connections is placed by its own time.
  const spanned = span && holding.length === 0 ? overlapping.filter(({ window }) => window) : [];
  return {
    covers: spanned.length > 1 ? spanned : hinted ? [hinted] : [],
    during(at) {
      const then = at === undefined ? [] : spanned.filter(({ window }) => window && isNear(at, window));
      if (then.length > 0) return hinted && then.includes(hinted) ? [hinted] : then;
      return hinted ? [hinted] : possible;
    },
  };
}

export function placeLogSources(
  sources: readonly LogSource[],
  periods: readonly (readonly LogSource[])[],
  lifetimes: readonly Lifetime[],
): (source: LogSource) => Placing {
  const named = (name: string | undefined) => lifetimes.find((lifetime) => lifetime.name === name);
  const stored = byOrder(toPeriods(sources.filter(({ quote }) => !quote)), lifetimes);
  const all = byOrder(periods, lifetimes);
  const agrees = [...all].every(([{ label }, { name }]) => (label ?? name) === name);
  const shared = new Map<LogSource, (Lifetime | undefined)[]>();
  for (const period of periods) {
    const ofStored = new Set(period.flatMap((source) => stored.get(source) ?? []));
    const hints = [ofStored.size === 1 ? [...ofStored][0] : undefined, named(labelOf(period))];
    for (const source of period) shared.set(source, hints);
  }
  return (source) => {
    const [ofStored, ofPeriod] = shared.get(source) ?? [];
    // The order of the stored logs outranks a caption, which is only the author's word.
    const hints = [stored.get(source), ofStored, named(source.label), ofPeriod, agrees ? all.get(source) : undefined];
    return place(source, hints, lifetimes);
  };
}
