// The header tells the run's length three ways: by its instants, by its epochs and as a wall clock.

import { formatSeconds, formatSide, type Interval, SECOND, type Time } from '../../evidence/timeline/time.ts';
import type { WallClock } from '../../evidence/timeline/wall-clock.ts';
import type { Timeline, Uptime } from '../../evidence/timeline.ts';
import type { Claim } from '../../rubric/claim.ts';
import type { Place } from '../../schema/text.ts';
import { CORRECT_IT, type Severity, severityOf, type TimelineFindings } from './findings.ts';

const HINTS: Record<Severity, string> = {
  error: CORRECT_IT,
  warn: 'So small a gap is usually two readings of one clock. Take both figures from the same reading.',
};

/** How far off "about 90 s" may be. */
const ROUGHNESS = 0.2;

interface Stretch {
  readonly up: Time;
  readonly down: Time;
}

const stretchOf = ({ up, down }: Uptime): Stretch[] => (up && down ? [{ up: up.value, down: down.value }] : []);
const lengthOf = ({ up, down }: Stretch): number => down.ms - up.ms;
const spell = (start: number, end: number): string => `${start / SECOND} → ${end / SECOND}`;

const gravest = <T extends { readonly severity: Severity | undefined }>(faults: readonly T[]): T | undefined =>
  faults.find(({ severity }) => severity === 'error') ?? faults.find(({ severity }) => severity);

function checkEpochs(
  { start, end }: Interval,
  at: Place,
  stretch: Stretch | undefined,
  findings: TimelineFindings,
): void {
  const claimed = spell(start, end);
  if (!stretch) {
    const context = { at, claimed, computed: formatSeconds(end - start), hint: CORRECT_IT };
    if (end < start) findings.error('order', `the last epoch is ${formatSide(end - start)} the first`, context);
    return;
  }
  const { up, down } = stretch;
  const [early, late] = [start - up.ms, end - down.ms];
  const faults = [
    { severity: severityOf(early, up), text: `the first epoch is ${formatSide(early)} sandbox up` },
    { severity: severityOf(late, down), text: `the last epoch is ${formatSide(late)} sandbox down` },
  ].filter(({ severity }) => severity);
  const severity = gravest(faults)?.severity;
  if (!severity) return;
  const both = `both epochs are ${formatSide(early)} the times of sandbox up and down`;
  const message = early === late ? both : faults.map(({ text }) => text).join(', and ');
  findings[severity]('epoch', message, { at, claimed, computed: spell(up.ms, down.ms), hint: HINTS[severity] });
}

/** The whole run or, in a header that has a wall clock for each lifetime, the one that fits best. */
function measuredBy({ duration, epochs }: WallClock, timeline: Timeline): Stretch | undefined {
  const periods = [timeline, ...(timeline.wallClocks.length > 1 ? timeline.lifetimes : [])];
  const miss = (one: Stretch) =>
    Math.abs(epochs ? epochs.start - one.up.ms : 0) + Math.abs((duration?.ms ?? 0) - lengthOf(one));
  return periods.flatMap(stretchOf).sort((a, b) => miss(a) - miss(b))[0];
}

/** The pauses between lifetimes may be left out of the wall clock. */
function addsUpLifetimes(ms: number, { lifetimes }: Timeline): boolean {
  const lengths = lifetimes.flatMap(stretchOf).map(lengthOf);
  return lengths.length > 1 && Math.abs(lengths.reduce((rest, length) => rest - length, ms)) < lengths.length * SECOND;
}

export function checkWallClock(
  timeline: Timeline,
  { value, place }: Claim<WallClock>,
  findings: TimelineFindings,
): void {
  const { others, epochs } = value;
  const duration = [value.duration, ...others].reduce((a, b) => (a && b && b.ms > a.ms ? b : a));
  const stretch = measuredBy(value, timeline);
  if (epochs) checkEpochs(epochs, place, stretch, findings);
  if (!duration || addsUpLifetimes(duration.ms, timeline)) return;

  const against = (ms: number, from: string, ...ends: Time[]) => {
    const nearEnough = duration.rough && Math.abs(duration.ms - ms) < ms * ROUGHNESS;
    // Cutting a length short may lose a whole unit, but rounding adds at most half of one.
    const grain = duration.ms > ms && !duration.rough ? Math.max(SECOND, duration.grain / 2) : duration.grain;
    const severity = nearEnough ? undefined : severityOf(duration.ms - ms, { ...duration, grain }, ...ends);
    const mayBePart = duration.qualified && others.length === 0 && duration.ms < ms;
    return {
      ms,
      from,
      severity: severity && mayBePart ? ('warn' as const) : severity,
    };
  };
  const byTimes = stretch ? [against(lengthOf(stretch), 'sandbox up to sandbox down', stretch.up, stretch.down)] : [];
  const byEpochs = epochs ? [against(epochs.end - epochs.start, 'the first epoch to the last')] : [];
  // Epochs drop the fractions that the times may keep, and a slight gap between the two has been reported already.
  const fault = gravest([...byTimes, ...byEpochs.filter(({ severity }) => !stretch || severity === 'error')]);
  if (!fault?.severity) return;
  const [claimed, computed] = [formatSeconds(duration.ms), formatSeconds(fault.ms)];
  const message = `the wall clock is ${claimed}, but it is ${computed} from ${fault.from}`;
  findings[fault.severity]('wall-clock', message, { at: place, claimed, computed, hint: HINTS[fault.severity] });
}
