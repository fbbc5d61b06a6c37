export type { AuditReport, CheckId, CheckReport, CheckStatus, Finding, Outcome, Severity } from './generated/report.ts';
