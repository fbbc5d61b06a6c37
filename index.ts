// The library's public names. Each is promised for good, so add one only when a caller needs it.
export type { DiffOptions, RunDiff } from './evidence/diff/model.ts';
export { type ErrorCode, ProbesealError } from './schema/errors.ts';
export type { AuditReport, CheckReport, Finding, Outcome } from './schema/report.ts';
export { type ArchiveOptions, type ArchiveResult, archive } from './store/operations/archive.ts';
export { type AuditOptions, audit } from './store/operations/audit.ts';
export { auditAll, type StoreAudit } from './store/operations/audit-all.ts';
export { diff } from './store/operations/diff.ts';
export { type ExportOptions, type ExportResult, exportBundle } from './store/operations/export.ts';
export { type ImportResult, importBundles } from './store/operations/import.ts';
export { type ListedRun, type ListOptions, listRuns } from './store/operations/list.ts';
