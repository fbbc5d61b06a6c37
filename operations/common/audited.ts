// What the audits of many runs share: of a whole store, of several named runs, and of a repository's entries.
import type { LoadOptions } from '../../evidence/load.ts';
import type { RunSource } from '../../evidence/source.ts';
import type { ErrorData } from '../../schema/errors.ts';
import type { AuditReport, Finding, Outcome } from '../../schema/report.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import type { ProgressOption } from '../../store/progress.ts';
import { auditCoreRun, loadForCore } from '../../verifiers/audit-core.ts';
import type { AuditBrief } from '../../verifiers/brief.ts';
import type { AuditRules } from '../../verifiers/core/audit.ts';
import type { CoreRun } from '../../verifiers/core/run.ts';
import type { NumberWarning } from '../../verifiers/notary-numbers.ts';
import type { AuditorOptions } from '../audit.ts';
import { loadReaders } from './readers.ts';

export interface AuditAllOptions extends AuditorOptions, ProgressOption {
  /**
   * An index's repository, or its folder of entries. Each entry is then compared with its run, and no other run is
   * audited.
   */
  readonly published?: string | undefined;
  /** Patterns, as in .gitignore, of files in that folder that are not entries. */
  readonly exclude?: readonly string[] | undefined;
  /** Gives each run its `findings`. */
  readonly findings?: boolean | undefined;
}

export interface AuditedRun extends AuditBrief {
  /** Why the run could not be opened. It has then failed. */
  readonly error?: ErrorData;
  /** The argument that named it, if one did. */
  readonly reference?: string;
  readonly findings?: readonly Finding[];
}

/** A published entry. Each of its findings has its `file`. */
export interface AuditedEntry {
  readonly file: string;
  readonly outcome: Outcome;
  /** The runs that it was compared with: one for each probe that it reports. */
  readonly runs: readonly string[];
  readonly findings: readonly Finding[];
}

export interface AuditAllResult {
  /** `failed` outranks `incomplete`. */
  readonly outcome: Outcome;
  readonly runs: readonly AuditedRun[];
  /** Only with `published`. */
  readonly entries?: readonly AuditedEntry[];
  /**
   * They report gaps in a notary's numbers, and a statement that appears in several runs. Under `strict`, any makes the
   * outcome `incomplete`.
   */
  readonly warnings: readonly NumberWarning[];
}

export interface StoreAudit {
  readonly load: LoadOptions;
  readonly rules: AuditRules;
  readonly core: boolean;
}

/** `--rubric` is given once for all the runs, so it is dropped from each run that pins another rubric. */
function withoutStrayRubric<Loaded extends CoreRun>(run: Loaded, given: OutsideFile | undefined): Loaded {
  const rubrics = run.rubrics.filter(
    ({ bytes, sha256 }) => bytes !== given?.bytes || sha256 === run.assessment.rubricPin,
  );
  return { ...run, rubrics };
}

export async function auditStored(source: RunSource, { load, rules, core }: StoreAudit) {
  async function audit<Loaded extends CoreRun>(
    run: Loaded,
    check: (run: Loaded, given: AuditRules) => Promise<AuditReport>,
  ): Promise<{ run: CoreRun; report: AuditReport }> {
    return { run, report: await check(withoutStrayRubric(run, load.rubric), rules) };
  }
  if (core) return audit(await loadForCore(source, load), auditCoreRun);
  const { loadRun, auditRun } = await loadReaders();
  return audit(await loadRun(source, load), auditRun);
}

export function unopened(run: string, error: ErrorData, withFindings = false): AuditedRun {
  const { message, hint } = error;
  return {
    run,
    outcome: 'failed',
    level: null,
    meaning: null,
    target: null,
    verdict: null,
    score: null,
    failed: [],
    unchecked: [],
    retracted: false,
    error,
    ...(withFindings && { findings: [{ code: 'audit.unopened', severity: 'error', message, hint }] }),
  };
}
