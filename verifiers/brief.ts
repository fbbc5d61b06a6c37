import type { AuditReport, CheckId, Finding } from '../schema/report.ts';
import { isRetracted } from './core/outcome.ts';
import { type OutcomeAndLevel, outcomeAndLevelOf } from './levels.ts';

/** An audit in one line's worth of data. The library's results extend it, so its keys are public. */
export interface AuditBrief extends OutcomeAndLevel {
  readonly run: string;
  readonly target: string | null;
  readonly verdict: string | null;
  /** As recomputed, whatever was published. */
  readonly score: number | null;
  readonly failed: readonly CheckId[];
  readonly unchecked: readonly CheckId[];
  readonly retracted: boolean;
}

export function briefOf(report: AuditReport): AuditBrief {
  const { run, target, verdict, score, checks } = report;
  const named = (status: string) => checks.filter((check) => check.status === status).map(({ id }) => id);
  return {
    run,
    ...outcomeAndLevelOf(report),
    target,
    verdict,
    score: score.total,
    failed: named('fail'),
    unchecked: named('unchecked'),
    retracted: isRetracted(checks),
  };
}

/** Every finding of a report, errors first. A gap may have no finding of its own, so an incomplete audit adds one. */
export function findingsOf({ checks, outcome, summary }: AuditReport): Finding[] {
  const found = checks.flatMap((check) => check.findings).sort((a, b) => a.severity.localeCompare(b.severity));
  if (outcome !== 'incomplete') return found;
  const hint = 'Audit this run alone, with --verbose, to see every check.';
  return [{ code: 'audit.incomplete', severity: 'warning', message: summary.replace(/\.$/, ''), hint }, ...found];
}
