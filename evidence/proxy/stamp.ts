import { DAY, monthIndex, timeOfDay } from '../timeline/time.ts';

/** A log line's time, with as much as the line says of it. */
export interface Stamp {
  /** An `instant` is absolute. A `yearless` stamp has no year or zone, and a `dayless` one no date either. */
  readonly kind: 'instant' | 'yearless' | 'dayless';
  /** Epoch milliseconds, as if a missing zone were UTC, a missing year 2000 and a missing date 1 January 1970. */
  readonly ms: number;
}

/** A leap year, so that 29 February has a place. */
const ANY_YEAR = 2000;
const CYCLES = { instant: Number.POSITIVE_INFINITY, yearless: 366 * DAY, dayless: DAY };

export const instantStamp = (ms: number | undefined): Stamp | undefined =>
  ms === undefined ? undefined : { kind: 'instant', ms };

export const daylessStamp = (time: string): Stamp => ({ kind: 'dayless', ms: timeOfDay(time) });

export const yearlessStamp = (month: string, day: string, time: string): Stamp => ({
  kind: 'yearless',
  ms: Date.UTC(ANY_YEAR, monthIndex(month), Number(day)) + timeOfDay(time),
});

/** A wrapper's time may have the year and the zone that the proxy's own lacks. */
export const fullerStamp = (own: Stamp | undefined, wrapper: Stamp | undefined): Stamp | undefined =>
  wrapper?.kind === 'instant' ? wrapper : (own ?? wrapper);

/** The instant nearest to `near` at which a clock on UTC would have written this stamp. */
export function resolveStamp({ kind, ms }: Stamp, near: number): number {
  if (kind === 'instant') return ms;
  if (kind === 'dayless') return ms + Math.round((near - ms) / DAY) * DAY;
  const years = Math.round((near - ms) / (365.2425 * DAY));
  return new Date(ms).setUTCFullYear(ANY_YEAR + years);
}

/** The order of two stamps from one log, which may run over midnight or New Year. */
export function isBefore(a: Stamp, b: Stamp): boolean {
  if (a.kind !== b.kind) {
    const near = Math.max(a.ms, b.ms);
    return resolveStamp(a, near) < resolveStamp(b, near);
  }
  return Math.abs(b.ms - a.ms) > CYCLES[a.kind] / 2 ? a.ms > b.ms : a.ms < b.ms;
}
