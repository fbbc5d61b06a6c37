// The library's public names. Each is promised for good, so add one only when a caller needs it.
export type { Change, ChangeKind, RunDiff, RunSummary } from './diff/model.ts';
export { type ErrorCode, type ErrorData, ProbesealError } from './schema/errors.ts';
export type { Waiver } from './schema/manifest.ts';
export type { AuditReport, CheckId, CheckReport, CheckStatus, Finding, Outcome } from './schema/report.ts';
export type { Refusal } from './store/intake.ts';
export type { ArchivedRun, ArchiveOptions, ArchiveResult } from './store/operations/archive.ts';
export type { AuditOptions } from './store/operations/audit.ts';
export type { AuditAllOptions, AuditAllResult, AuditedRun } from './store/operations/audit-all.ts';
export type { DiffOptions } from './store/operations/diff.ts';
export type { ExportOptions, ExportResult } from './store/operations/export.ts';
export type { ImportedRun, ImportOptions, ImportResult } from './store/operations/import.ts';
export { archive, audit, auditAll, diff, exportBundle, importBundles, listRuns } from './store/operations/library.ts';
export type { ListedRun, ListOptions } from './store/operations/list.ts';
