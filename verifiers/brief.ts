import type { AuditReport, CheckId, Outcome } from '../schema/report.ts';
import { isRetracted } from './core/outcome.ts';

/** An audit in one line's worth of data. The library's results extend it, so its keys are public. */
export interface AuditBrief {
  readonly run: string;
  readonly outcome: Outcome;
  readonly target: string | null;
  readonly verdict: string | null;
  /** As recomputed, whatever was published. */
  readonly score: number | null;
  readonly failed: readonly CheckId[];
  readonly unchecked: readonly CheckId[];
  readonly retracted: boolean;
}

export function briefOf({ run, outcome, target, verdict, score, checks }: AuditReport): AuditBrief {
  const named = (status: string) => checks.filter((check) => check.status === status).map(({ id }) => id);
  return {
    run,
    outcome,
    target,
    verdict,
    score: score.total,
    failed: named('fail'),
    unchecked: named('unchecked'),
    retracted: isRetracted(checks),
  };
}
