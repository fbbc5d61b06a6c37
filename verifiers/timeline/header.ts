// The header tells the run's times three ways: as instants, as epochs and as a wall clock.
import type { Claim } from '../../evidence/claim.ts';
import {
  DAY,
  formatDate,
  formatGap,
  formatInstant,
  formatSeconds,
  formatSide,
  HOUR,
  type Reading,
  SECOND,
  type Time,
  TOLERANCE,
} from '../../evidence/timeline/time.ts';
import type { Period, Timeline, WallClock } from '../../evidence/timeline.ts';
import type { TimelineFindings } from './findings.ts';

const CORRECT_IT = 'Correct whichever is wrong from the record of the run, such as its proxy log.';
const TWO_READINGS = 'So small a gap is usually two readings of one clock. Take both figures from the same reading.';

const GRAVITY = [undefined, 'warn', 'error'] as const;

/** 0 for what rounding explains, 1 for an oddity and 2 for a contradiction. */
function gravity(gap: number, ...readings: readonly Pick<Reading, 'grain'>[]): 0 | 1 | 2 {
  const rounding = readings.reduce((sum, { grain }) => sum + grain - SECOND, 0);
  const beyondRounding = Math.abs(gap) - rounding;
  return beyondRounding > TOLERANCE ? 2 : beyondRounding >= SECOND ? 1 : 0;
}

const hintFor = (severity: 'warn' | 'error'): string => (severity === 'error' ? CORRECT_IT : TWO_READINGS);
const epochOf = (ms: number): string => String(ms / SECOND);

export function checkOrder({ up, down }: Period, what: string, findings: TimelineFindings): void {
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
    const severity = other && GRAVITY[gravity(time.value.ms - other.ms, time.value, other)];
    if (!other || !severity) continue;
    findings[severity]('repeated', `the header gives two different times for sandbox ${edge}`, {
      at: time.place,
      claimed: formatInstant(time.value.ms),
      computed: formatInstant(other.ms),
      hint: `Keep one row, or name each row's lifetime, as in "Sandbox ${edge} (run 2)".`,
    });
  }
}

interface Stretch {
  readonly up: Time;
  readonly down: Time;
}

const stretchOf = ({ up, down }: Period): Stretch[] => (up && down ? [{ up: up.value, down: down.value }] : []);
const lengthOf = ({ up, down }: Stretch): number => down.ms - up.ms;

function checkEpochs({ value, place }: Claim<WallClock>, { up, down }: Stretch, findings: TimelineFindings): void {
  if (!value.epochs) return;
  const { start, end } = value.epochs;
  const [early, late] = [start - up.ms, end - down.ms];
  const severity = GRAVITY[Math.max(gravity(early, up), gravity(late, down))];
  if (!severity) return;
  const faults = [
    gravity(early, up) > 0 && `the first epoch is ${formatSide(early)} sandbox up`,
    gravity(late, down) > 0 && `the last epoch is ${formatSide(late)} sandbox down`,
  ];
  const message = early === late ? `both epochs are ${formatSide(early)} the times of sandbox up and down` : undefined;
  findings[severity]('epoch', message ?? faults.filter(Boolean).join(', and '), {
    at: place,
    claimed: `${epochOf(start)} → ${epochOf(end)}`,
    computed: `${epochOf(up.ms)} → ${epochOf(down.ms)}`,
    hint: hintFor(severity),
  });
}

export function checkWallClock(timeline: Timeline, claim: Claim<WallClock>, findings: TimelineFindings): void {
  const { duration, epochs } = claim.value;
  const lifetimes = timeline.lifetimes.flatMap(stretchOf);
  // A header with several wall clocks has one for each lifetime.
  const miss = (one: Stretch) =>
    Math.abs(epochs ? epochs.start - one.up.ms : 0) + Math.abs((duration?.ms ?? 0) - lengthOf(one));
  const [stretch] = [...stretchOf(timeline), ...(timeline.wallClocks.length > 1 ? lifetimes : [])].sort(
    (a, b) => miss(a) - miss(b),
  );
  if (stretch) checkEpochs(claim, stretch, findings);
  else if (epochs && epochs.end < epochs.start) {
    findings.error('order', `the last epoch is ${formatSide(epochs.end - epochs.start)} the first`, {
      at: claim.place,
      claimed: epochOf(epochs.end),
      computed: `not before ${epochOf(epochs.start)}`,
      hint: CORRECT_IT,
    });
  }
  if (!duration) return;

  // The pauses between lifetimes may be left out of the wall clock.
  const busy = lifetimes.reduce((sum, lifetime) => sum + lengthOf(lifetime), 0);
  if (lifetimes.length > 1 && Math.abs(duration.ms - busy) < lifetimes.length * SECOND) return;
  const measures = [
    stretch && { ms: lengthOf(stretch), from: 'sandbox up to sandbox down', grains: [stretch.up, stretch.down] },
    epochs && { ms: epochs.end - epochs.start, from: 'the first epoch to the last', grains: [] },
  ].flatMap((measure) =>
    measure ? [{ ...measure, level: gravity(duration.ms - measure.ms, duration, ...measure.grains) }] : [],
  );
  const [worst] = measures.sort((a, b) => b.level - a.level);
  const severity =
    worst && GRAVITY[duration.rough && Math.abs(duration.ms - worst.ms) < worst.ms / 5 ? 0 : worst.level];
  if (!worst || !severity) return;
  const message = `the wall clock is ${formatSeconds(duration.ms)}, but it is ${formatSeconds(worst.ms)} from ${worst.from}`;
  findings[severity]('wall-clock', message, {
    at: claim.place,
    claimed: formatSeconds(duration.ms),
    computed: formatSeconds(worst.ms),
    hint: hintFor(severity),
  });
}

/** A date has no zone, so only one that is the run's nowhere on Earth contradicts it. */
export function checkDate({ window, up }: Timeline, { value, place }: Claim<number>, findings: TimelineFindings): void {
  if (!window) return;
  const isRunDay = (west: number, east: number) => value - east < window.end && window.start < value + DAY - west;
  const local = up?.value.offset ?? 0;
  if (isRunDay(0, 0) || isRunDay(local, local)) return;
  const somewhere = isRunDay(-12 * HOUR, 14 * HOUR);
  const [claimed, computed] = [formatDate(value), formatDate(window.start)];
  findings[somewhere ? 'warn' : 'error'](
    'date',
    `the date is ${claimed}, but the sandbox came up on ${computed} (UTC)`,
    {
      at: place,
      claimed,
      computed,
      hint: somewhere ? 'It may be a local date. Give the date in UTC, or the times with their offset.' : CORRECT_IT,
    },
  );
}
