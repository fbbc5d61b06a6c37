export type {
  AuditReport,
  CheckId,
  CheckReport,
  CheckStatus,
  Finding,
  MaskingReport,
  Outcome,
  Severity,
} from './generated/report.ts';
