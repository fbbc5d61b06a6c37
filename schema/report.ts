export type {
  AuditReport,
  CheckId,
  CheckReport,
  CheckStatus,
  Finding,
  MaskingReport,
  Outcome,
  QuoteCounts,
  Severity,
} from './generated/report.ts';
