import { loadRun } from '../evidence/load.ts';
import type { ErrorData } from '../schema/errors.ts';
import type { AuditReport, Outcome } from '../schema/report.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { auditCoreRun, auditRun, loadForCore } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { worstOutcome } from '../verifiers/core/outcome.ts';
import type { CoreRun } from '../verifiers/core/run.ts';
import { checkNumbers, type NumberUse, type NumberWarning, numbersUsedBy } from '../verifiers/notary-numbers.ts';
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
  /** Of gaps in a notary's numbers, and of one statement in several runs. Under `strict`, any makes the outcome `incomplete`. */
  readonly warnings: readonly NumberWarning[];
}

/** One rubric is given for all the runs, and it says nothing of those that pin another. */
function withoutStrayRubric<Loaded extends CoreRun>(run: Loaded, given: OutsideFile | undefined): Loaded {
  const rubrics = run.rubrics.filter(
    ({ bytes, sha256 }) => bytes !== given?.bytes || sha256 === run.assessment.rubricPin,
  );
  return { ...run, rubrics };
}

interface Audited {
  readonly brief: AuditBrief;
  readonly numbers: readonly NumberUse[];
}

export const auditTask: Task<ReturnType<typeof readAuditorFiles> & { readonly core: boolean }, Audited> = {
  name: 'audit',
  batch: 4,
  async run(id, runs, { load, rules, core }) {
    const source = (await runs.store()).source(id);
    async function audit<Loaded extends CoreRun>(
      run: Loaded,
      check: (run: Loaded, given: typeof rules) => Promise<AuditReport>,
    ) {
      const report = await check(withoutStrayRubric(run, load.rubric), rules);
      return { brief: briefOf(report), numbers: numbersUsedBy(run, rules) };
    }
    return core ? audit(await loadForCore(source, load), auditCoreRun) : audit(await loadRun(source, load), auditRun);
  },
};

/** Audits every stored run from its bytes. No earlier result is used. */
export const auditAll = (options: AuditAllOptions = {}): Promise<AuditAllResult> =>
  withRuns(options, async (opener) => {
    const ids = [...(await opener.store()).runIds()];
    const runs: AuditedRun[] = [];
    const numbers: NumberUse[] = [];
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
      if ('result' in attempt) numbers.push(...attempt.result.numbers);
      runs.push(
        'result' in attempt
          ? attempt.result.brief
          : { run: attempt.item, outcome: 'failed', ...unknown, error: attempt.error },
      );
    }
    const warnings = checkNumbers(numbers, new Set(runs.filter(({ retracted }) => retracted).map(({ run }) => run)));
    const ofWarnings = options.strict && warnings.length > 0 ? 'incomplete' : 'verified';
    return { outcome: worstOutcome([ofWarnings, ...runs.map(({ outcome }) => outcome)]), runs, warnings };
  });
