// Evidence that is dated outside the run. Clocks drift and answers are cached, so none of this is a contradiction.

import type { Run } from '../../evidence/run.ts';
import { stepTimes } from '../../evidence/timeline/step-times.ts';
import {
  beyond,
  DAY,
  formatInstant,
  formatOffset,
  formatSide,
  HOUR,
  type Interval,
  isNear,
  SECOND,
  zoneOffsets,
} from '../../evidence/timeline/time.ts';
import type { Claim } from '../../rubric/claim.ts';
import { listOf } from '../../schema/words.ts';
import type { TimelineFindings } from './findings.ts';

/** A server's clock is not the sandbox's. */
const SERVER_SKEW = 5 * SECOND;

const contextOf = ({ value, place }: Claim<number>, { start, end }: Interval, hint: string) => ({
  at: place,
  claimed: `the run lasts from ${formatInstant(start)} to ${formatInstant(end - SECOND)}`,
  computed: formatInstant(value),
  hint,
});

const strayOf = (window: Interval, ...times: (Claim<number> | undefined)[]) =>
  times.find((time) => time && !isNear(time.value, window));

export function checkLifetimes({ timeline }: Run, window: Interval, findings: TimelineFindings): void {
  for (const { name, up, down } of timeline.lifetimes) {
    const stray = strayOf(window, ...[up, down].map((time) => time && { ...time, value: time.value.ms }));
    if (!stray) continue;
    const hint = 'The header should span every lifetime, from the first up to the last down.';
    const message = `lifetime ${name} has a time ${formatSide(beyond(stray.value, window))} the run`;
    findings.warn('lifetime', message, contextOf(stray, window, hint));
  }
}

/** Returns how many logs had times to check. */
export function checkLogTimes({ egress }: Run, window: Interval, findings: TimelineFindings): number {
  const periods = egress.periods.map(({ sources }) => sources.filter(({ span }) => span));
  for (const sources of periods) {
    // A quote of a stored log would only say the same again.
    const [stray] = sources
      .toSorted((a, b) => Number(a.quote !== undefined) - Number(b.quote !== undefined))
      .flatMap(({ earliest, latest }) => strayOf(window, earliest, latest) ?? []);
    if (!stray) continue;
    const hint = 'The log may be of another run, or the times in the header may be wrong.';
    const message = `a line of the proxy log is dated ${formatSide(beyond(stray.value, window))} the run`;
    findings.warn('log-time', message, contextOf(stray, window, hint));
  }
  const offsets = new Set(periods.flat().flatMap(({ offset }) => (offset === 0 ? [] : formatOffset(offset))));
  if (offsets.size > 0) findings.detail(`the proxy's clock names no zone, and fits the run at ${listOf([...offsets])}`);
  return periods.filter((sources) => sources.length > 0).length;
}

/** Returns how many times there were to check. A server whose clock is off gives one warning, not one for each step. */
export function checkStepTimes({ steps }: Run, window: Interval, findings: TimelineFindings): number {
  const times = stepTimes(steps);
  for (const source of ['date header', 'request id']) {
    const strays = times.filter(({ source: own, value, age }) => {
      const widened = { start: window.start - age - SERVER_SKEW, end: window.end + SERVER_SKEW };
      return own === source && beyond(value, widened) !== 0;
    });
    const [first] = strays;
    if (!first) continue;
    const others = [...new Set(strays.map(({ step }) => step))].slice(1);
    const more = others.length > 0 ? `; outside it too: ${listOf(others, 4)}` : '';
    const message = `the ${source} of step ${first.step} is dated ${formatSide(beyond(first.value, window))} the run${more}`;
    const hint = "The answer may be from another run or a cache, or the server's clock may be off.";
    findings.warn('step-time', message, contextOf(first, window, hint));
  }
  return times.length;
}

/** More than a clock's drift can explain. */
const DRIFT = 10 * SECOND;

/**
 * Whether a proxy log and a server agree with each other on a time outside the run, which one stray clock cannot explain.
 * Times that name no zone may be on a local clock, and with no times there is only the date, in any zone.
 */
export function isDatedElsewhere({ timeline: { window, up, dates }, egress, steps }: Run): boolean {
  const days = dates.map(({ value }) => ({ start: value - 14 * HOUR, end: value + DAY + 12 * HOUR }));
  const zones = up && up.value.offset === undefined ? zoneOffsets() : [0];
  const claims = window
    ? [zones.map((zone) => ({ start: window.start - zone, end: window.end - zone }))]
    : days.map((day) => [day]);
  const logs = egress.periods.flatMap(({ sources }) => sources.flatMap(({ span }) => span ?? []));
  const times = stepTimes(steps).flatMap(({ value, age }) =>
    age === 0 && logs.some((log) => Math.abs(beyond(value, log)) <= SERVER_SKEW) ? value : [],
  );
  return claims.some((readings) =>
    readings.every((reading) => times.some((time) => Math.abs(beyond(time, reading)) > DRIFT)),
  );
}
