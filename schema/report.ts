import type { Level } from './generated/report.ts';

export type {
  AuditReport,
  CheckId,
  CheckReport,
  CheckStatus,
  Finding,
  Level,
  MaskingReport,
  Outcome,
  QuoteCounts,
  Severity,
} from './generated/report.ts';

/** Lowest first. */
export const LEVELS: readonly Level[] = ['stated', 'evidenced', 'recorded', 'notarised'];

export const isBelow = (level: Level | null, other: Level | null): boolean =>
  (level ? LEVELS.indexOf(level) : -1) < (other ? LEVELS.indexOf(other) : -1);
