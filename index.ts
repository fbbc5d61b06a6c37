// The library's public names. Each is promised for good, so add one only when a caller needs it.
export type { Change, ChangeKind, RunDiff, RunSummary } from './evidence/diff/model.ts';
export { type ErrorCode, type ErrorData, ProbesealError } from './schema/errors.ts';
export type { Waiver } from './schema/manifest.ts';
export type { AuditReport, CheckId, CheckReport, CheckStatus, Finding, Outcome } from './schema/report.ts';
export type { Refusal } from './store/intake.ts';
export { type ArchivedRun, type ArchiveOptions, type ArchiveResult, archive } from './store/operations/archive.ts';
export { type AuditOptions, audit } from './store/operations/audit.ts';
export { type AuditAllOptions, type AuditAllResult, type AuditedRun, auditAll } from './store/operations/audit-all.ts';
export { type DiffOptions, diff } from './store/operations/diff.ts';
export { type ExportOptions, type ExportResult, exportBundle } from './store/operations/export.ts';
export { type ImportedRun, type ImportOptions, type ImportResult, importBundles } from './store/operations/import.ts';
export { type ListedRun, type ListOptions, listRuns } from './store/operations/list.ts';
