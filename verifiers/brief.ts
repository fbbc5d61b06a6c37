import type { AuditReport, CheckId, Level, Outcome } from '../schema/report.ts';
import { isRetracted } from './core/outcome.ts';

/** An audit in one line's worth of data. The library's results extend it, so its keys are public. */
export interface AuditBrief {
  readonly run: string;
  readonly outcome: Outcome;
  /** What the verdict rests on, if the checks pass. */
  readonly level: Level | null;
  readonly target: string | null;
  readonly verdict: string | null;
  /** As recomputed, whatever was published. */
  readonly score: number | null;
  readonly failed: readonly CheckId[];
  readonly unchecked: readonly CheckId[];
  readonly retracted: boolean;
}

export function briefOf({ run, outcome, level, target, verdict, score, checks }: AuditReport): AuditBrief {
  const named = (status: string) => checks.filter((check) => check.status === status).map(({ id }) => id);
  return {
    run,
    outcome,
    level,
    target,
    verdict,
    score: score.total,
    failed: named('fail'),
    unchecked: named('unchecked'),
    retracted: isRetracted(checks),
  };
}
