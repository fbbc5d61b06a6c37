import { type Reading, SECOND, TOLERANCE } from '../../evidence/timeline/time.ts';
import type { Findings } from '../check.ts';

export type TimelineCode =
  'order' | 'wall-clock' | 'epoch' | 'repeated' | 'date' | 'unreadable' | 'lifetime' | 'log-time' | 'step-time';

export type TimelineFindings = Pick<Findings<TimelineCode>, 'error' | 'warn' | 'detail'>;

export type Severity = 'error' | 'warn';

export const CORRECT_IT = 'Correct whichever is wrong from the record of the run, such as its proxy log.';

/** The severity of a gap between readings that should agree. There is none if their rounding explains the gap. */
export function severityOf(gap: number, ...readings: readonly Reading[]): Severity | undefined {
  const unexplained = readings.reduce((rest, { grain }) => rest - (grain - SECOND), Math.abs(gap));
  return unexplained > TOLERANCE ? 'error' : unexplained >= SECOND ? 'warn' : undefined;
}
