import { statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { ProbesealError } from '../schema/errors.ts';
import type { Finding } from '../schema/report.ts';
import { listOf } from '../schema/words.ts';
import { findNeighbour } from '../store/folder/neighbours.ts';
import { kindOfPath } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { explainError } from '../store/system/errors.ts';
import { briefOf, findingsOf } from '../verifiers/brief.ts';
import { worstOutcome } from '../verifiers/core/outcome.ts';
import { type AuditOptions, audit, readAuditorFiles } from './audit.ts';
import { type AuditAllResult, type AuditedRun, unopened } from './common/audited.ts';

const ONE_RUN_ONLY = ['entry', 'published', 'expect', 'originals'] as const;

/** A folder's findings name its files by their paths in the run. This gives their paths from the working folder. */
function onDisk(reference: string, findings: readonly Finding[]): readonly Finding[] {
  if (kindOfPath(reference) !== 'folder') return findings;
  const folder = resolve(statSync(reference).isDirectory() ? reference : dirname(reference));
  return findings.map((finding) => {
    const found = finding.file && !finding.code.startsWith('claims.published') && findNeighbour(folder, finding.file);
    return found ? { ...finding, file: relative('.', found) } : finding;
  });
}

/** Audits each run that is named, as `audit` does. One that cannot be opened does not stop the others. */
export async function auditEach(
  references: readonly string[],
  options: AuditOptions & ProgressOption,
): Promise<AuditAllResult> {
  const single = ONE_RUN_ONLY.filter((name) => options[name] !== undefined).map((name) => `--${name}`);
  if (references.length > 1 && single.length > 0) {
    throw new ProbesealError('usage', `${listOf(single)} can be used with only one run`, {
      hint: 'Audit the runs one by one. To compare many entries with their runs, use --all --published DIR.',
    });
  }
  // Read first, so that a fault in the auditor's own files is reported once, and not as a failure of each run.
  readAuditorFiles(options);
  const runs: AuditedRun[] = [];
  for (const reference of references) {
    try {
      const report = await audit(reference, options);
      runs.push({ ...briefOf(report), reference, findings: onDisk(reference, findingsOf(report)) });
    } catch (thrown) {
      const error = explainError(thrown);
      if (!(error instanceof ProbesealError) || references.length === 1) throw error;
      runs.push({ ...unopened(reference, error.toJSON(), true), reference });
    }
    options.onProgress?.(runs.length, references.length);
  }
  return { outcome: worstOutcome(runs.map(({ outcome }) => outcome)), runs, warnings: [] };
}
