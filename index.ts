// The library's public names. Each is promised for good, so add one only when a caller needs it.
export type { Change, ChangeKind, RunDiff, RunSummary } from './diff/model.ts';
export type { ArchivedRun, ArchiveOptions, ArchiveResult } from './operations/archive.ts';
export type { AuditOptions } from './operations/audit.ts';
export type { Refusal } from './operations/bulk/intake.ts';
export type { AuditAllOptions, AuditAllResult, AuditedEntry, AuditedRun } from './operations/common/audited.ts';
export type { DiffOptions } from './operations/diff.ts';
export type { ExportOptions, ExportResult } from './operations/export.ts';
export type { ImportedRun, ImportOptions, ImportResult } from './operations/import.ts';
export type { InitResult } from './operations/init.ts';
export {
  archive,
  audit,
  auditAll,
  diff,
  exportBundle,
  importBundles,
  init,
  listRuns,
  status,
} from './operations/library/library.ts';
export type { ListedRun, ListOptions } from './operations/list.ts';
export type { StatusOptions, StatusResult, TargetStatus } from './operations/status.ts';
export { type ErrorCode, type ErrorData, ProbesealError } from './schema/errors.ts';
export type { Waiver } from './schema/manifest.ts';
export type { AuditReport, CheckId, CheckReport, CheckStatus, Finding, Level, Outcome } from './schema/report.ts';
