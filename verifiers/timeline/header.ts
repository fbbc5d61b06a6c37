// Do the header's instants and its date agree?

import { DAY, formatDate, formatGap, formatInstant, HOUR } from '../../evidence/timeline/time.ts';
import type { Timeline, Uptime } from '../../evidence/timeline.ts';
import type { Claim } from '../../rubric/claim.ts';
import { placeOf } from '../../schema/words.ts';
import { CORRECT_IT, severityOf, type TimelineFindings } from './findings.ts';

export function checkOrder({ up, down }: Uptime, what: string, findings: TimelineFindings): void {
  if (!up || !down || down.value.ms + down.value.grain > up.value.ms) return;
  findings.error('order', `${what} goes down ${formatGap(up.value.ms - down.value.ms)} before it comes up`, {
    at: down.place,
    claimed: `down at ${formatInstant(down.value.ms)}`,
    computed: `not before ${formatInstant(up.value.ms)}`,
    hint: CORRECT_IT,
  });
}

export function checkRepeats(timeline: Timeline, findings: TimelineFindings): void {
  for (const { edge, time } of timeline.repeats) {
    const other = timeline[edge]?.value;
    const severity = other && severityOf(time.value.ms - other.ms, time.value, other);
    if (!other || !severity) continue;
    findings[severity]('repeated', `the header gives two different times for sandbox ${edge}`, {
      at: time.place,
      claimed: formatInstant(time.value.ms),
      computed: formatInstant(other.ms),
      hint: `Keep one row, or name each row's lifetime, as in "Sandbox ${edge} (run 2)".`,
    });
  }
}

/** A date has no time zone, so it is an error only if it is not the run's date in any zone. */
export function checkDate({ window, up }: Timeline, { value, place }: Claim<number>, findings: TimelineFindings): void {
  if (!window) return;
  const isRunDay = (west: number, east: number) => value - east < window.end && window.start < value + DAY - west;
  const local = up?.value.offset ?? 0;
  if (isRunDay(0, 0) || isRunDay(local, local)) return;
  const somewhere = isRunDay(-12 * HOUR, 14 * HOUR);
  const [claimed, computed] = [formatDate(value), formatDate(window.start)];
  const message = `the date is ${claimed}, but the sandbox came up on ${computed} (UTC)`;
  const hint = somewhere ? 'It may be a local date. Give the date in UTC, or the times with their offset.' : CORRECT_IT;
  findings[somewhere ? 'warn' : 'error']('date', message, { at: place, claimed, computed, hint });
}

/**
 * If there are no times to compare the dates with, they are compared with each other. Dates one day apart may both be
 * right.
 */
export function checkDatesAgree({ window, dates }: Timeline, findings: TimelineFindings): void {
  const [first] = dates;
  const other = first && !window && dates.find(({ value }) => Math.abs(value - first.value) > DAY);
  if (!other) return;
  const [claimed, computed] = [formatDate(other.value), formatDate(first.value)];
  const message = `the run's date is given as ${claimed} here, and as ${computed} at ${placeOf(first.place)}`;
  findings.error('date', message, { at: other.place, claimed, computed, hint: CORRECT_IT });
}
