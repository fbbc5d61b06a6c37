import { loadRun } from '../evidence/load.ts';
import type { ErrorData } from '../schema/errors.ts';
import type { Outcome } from '../schema/report.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { auditCoreRun, auditRun, loadForCore } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { worstOutcome } from '../verifiers/core/outcome.ts';
import type { CoreRun } from '../verifiers/core/run.ts';
import { type AuditorOptions, readAuditorFiles } from './audit.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';

export interface AuditAllOptions extends AuditorOptions, ProgressOption {}

export interface AuditedRun extends AuditBrief {
  /** Why the run could not be opened. It has then failed. */
  readonly error?: ErrorData;
}

export interface AuditAllResult {
  /** `failed` outranks `incomplete`. */
  readonly outcome: Outcome;
  readonly runs: readonly AuditedRun[];
}

/** One rubric is given for all the runs, and it says nothing of those that pin another. */
function withoutStrayRubric<Loaded extends CoreRun>(run: Loaded, given: OutsideFile | undefined): Loaded {
  const rubrics = run.rubrics.filter(
    ({ bytes, sha256 }) => bytes !== given?.bytes || sha256 === run.assessment.rubricPin,
  );
  return { ...run, rubrics };
}

export const auditTask: Task<ReturnType<typeof readAuditorFiles> & { readonly core: boolean }, AuditBrief> = {
  name: 'audit',
  batch: 4,
  async run(id, runs, { load, rules, core }) {
    const source = (await runs.store()).source(id);
    if (core)
      return briefOf(await auditCoreRun(withoutStrayRubric(await loadForCore(source, load), load.rubric), rules));
    return briefOf(await auditRun(withoutStrayRubric(await loadRun(source, load), load.rubric), rules));
  },
};

/** Audits every stored run from its bytes. No earlier result is used. */
export const auditAll = (options: AuditAllOptions = {}): Promise<AuditAllResult> =>
  withRuns(options, async (opener) => {
    const ids = [...(await opener.store()).runIds()];
    const runs: AuditedRun[] = [];
    for await (const attempt of inParallel(
      auditTask,
      ids,
      opener,
      { ...readAuditorFiles(options), core: options.core ?? false },
      options.onProgress,
    )) {
      const unknown = {
        level: null,
        meaning: null,
        target: null,
        verdict: null,
        score: null,
        failed: [],
        unchecked: [],
        retracted: false,
      };
      runs.push(
        'result' in attempt
          ? attempt.result
          : { run: attempt.item, outcome: 'failed', ...unknown, error: attempt.error },
      );
    }
    return { outcome: worstOutcome(runs.map(({ outcome }) => outcome)), runs };
  });
