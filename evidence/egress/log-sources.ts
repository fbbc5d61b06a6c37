// Puts every log on the run's clock. tinyproxy writes neither the year nor the zone, so both are inferred.

import type { Claim } from '../../rubric/claim.ts';
import type { ProxyLog } from '../proxy/builder.ts';
import type { Mark, Session } from '../proxy/session.ts';
import { resolveStamp, type Stamp } from '../proxy/stamp.ts';
import { DAY, type Interval, isNear, zoneOffsets } from '../timeline/time.ts';
import { intervalOf, type Timeline } from '../timeline.ts';
import type { LogQuote } from './quotes.ts';

/** One session of the proxy, from start to stop, as one stored file or one quote shows it. */
export interface LogSource {
  readonly session: Session;
  /** Absent for a stored log. */
  readonly quote: LogQuote | undefined;
  /** The lifetime that its lines, its caption or its file's name give. */
  readonly label: string | undefined;
  /** Of the log's clock, east of UTC. */
  readonly offset: number;
  readonly earliest: Claim<number> | undefined;
  readonly latest: Claim<number> | undefined;
  readonly span: Interval | undefined;
  /** Epoch milliseconds. */
  instant(stamp: Stamp): number;
}

export interface LabelledLog {
  readonly log: ProxyLog;
  readonly quote?: LogQuote;
  readonly label: string | undefined;
}

const marksOf = ({ earliest, latest }: Session): Mark[] => (earliest && latest ? [earliest, latest] : []);

const onClock = (stamp: Stamp, offset: number, near: number): number =>
  stamp.kind === 'instant' ? stamp.ms : resolveStamp(stamp, near + offset) - offset;

/** A time near which the logs were written, and whether it is a real one or only serves to order them. */
export function referenceTime(
  { window, start }: Timeline,
  told: readonly LabelledLog[],
): { near: number; real: boolean } {
  if (window) return { near: (window.start + window.end) / 2, real: true };
  const stamps = told.flatMap(({ log }) => log.sessions.flatMap(marksOf)).map(({ stamp }) => stamp);
  const dated = stamps.find(({ kind }) => kind === 'instant')?.ms;
  const real = dated ?? (start === undefined ? undefined : start + (start % DAY === 0 ? DAY / 2 : 0));
  const any = stamps.find(({ kind }) => kind === 'yearless') ?? stamps[0];
  return { near: real ?? any?.ms ?? 0, real: real !== undefined };
}

/** Each session gets the offset that fits it best into the run; among equals, the one that fits the most others. */
function inferOffsets(sessions: readonly Session[], timeline: Timeline, near: number): (session: Session) => number {
  const { window } = timeline;
  const lifetimes = timeline.lifetimes.flatMap((lifetime) => intervalOf(lifetime) ?? []);
  const fit = (session: Session, offset: number): number => {
    const times = marksOf(session).map(({ stamp }) => onClock(stamp, offset, near));
    const inLifetime = lifetimes.length === 0 || lifetimes.some((one) => times.every((at) => isNear(at, one)));
    const inside = times.filter((at) => window && isNear(at, window)).length;
    return inside + Number(inside > 0 && inLifetime);
  };
  const BEST = 3;
  const zoneless = sessions.filter(({ earliest }) => earliest && earliest.stamp.kind !== 'instant');
  if (!window || zoneless.every((session) => fit(session, 0) === BEST)) return () => 0;
  const sample = zoneless.slice(0, 100);
  const ranked = zoneOffsets()
    .map((offset) => ({ offset, total: sample.reduce((sum, session) => sum + fit(session, offset), 0) }))
    .filter(({ offset, total }) => total > 0 || offset === 0)
    .sort((a, b) => b.total - a.total)
    .map(({ offset }) => offset);
  return (session) => {
    const fits = ranked.map((offset) => fit(session, offset));
    return session.earliest?.stamp.kind === 'instant' ? 0 : (ranked[fits.indexOf(Math.max(...fits))] ?? 0);
  };
}

export function toLogSources(told: readonly LabelledLog[], timeline: Timeline, near: number): LogSource[] {
  const offsetOf = inferOffsets(
    told.flatMap(({ log }) => log.sessions),
    timeline,
    near,
  );
  return told.flatMap(({ log, quote, label }) =>
    log.sessions.map((session): LogSource => {
      const offset = offsetOf(session);
      const instant = (stamp: Stamp) => onClock(stamp, offset, near);
      const [earliest, latest] = marksOf(session).map(({ stamp, place }) => ({ value: instant(stamp), place }));
      const span = earliest && latest && { start: earliest.value, end: latest.value };
      const own = session.lifetime ?? (log.sessions.length === 1 ? label : undefined);
      return { session, quote, label: own, offset, earliest, latest, span, instant };
    }),
  );
}

/** Groups the log sources that overlap in time, since they describe the same traffic. The groups come in order. */
export function toPeriods(sources: readonly LogSource[]): LogSource[][] {
  const timed = sources.flatMap((source) => (source.span ? [{ source, ...source.span }] : []));
  const periods: LogSource[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  let last: LogSource | undefined;
  for (const { source, start, end } of timed.sort((a, b) => a.start - b.start || b.end - a.end)) {
    // Where times have whole seconds, one life of the proxy may begin in the second in which another ended.
    const sameLog = !source.quote && !last?.quote && last?.session.place.file === source.session.place.file;
    const overlaps = !sameLog && (start < reach || end <= reach);
    if (overlaps) periods.at(-1)?.push(source);
    else periods.push([source]);
    [reach, last] = [Math.max(reach, end), source];
  }
  return periods;
}
