import { ProbesealError } from '../schema/errors.ts';
import { withRuns } from '../store/open.ts';
import { briefOf, findingsOf } from '../verifiers/brief.ts';
import { worstOutcome } from '../verifiers/core/outcome.ts';
import { checkNumbers, type NumberUse, numbersUsedBy } from '../verifiers/notary-numbers.ts';
import { readAuditorFiles } from './audit.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';
import {
  type AuditAllOptions,
  type AuditAllResult,
  type AuditedRun,
  auditStored,
  type StoreAudit,
  unopened,
} from './common/audited.ts';

interface Audited {
  readonly brief: AuditedRun;
  readonly numbers: readonly NumberUse[];
}

export const auditTask: Task<StoreAudit & { readonly findings: boolean }, Audited> = {
  name: 'audit',
  batch: 4,
  async run(id, runs, options) {
    const { run, report } = await auditStored((await runs.store()).sourceToReadWhole(id), options);
    const brief = { ...briefOf(report), ...(options.findings && { findings: findingsOf(report) }) };
    return { brief, numbers: numbersUsedBy(run, options.rules) };
  },
};

const auditStore = (options: AuditAllOptions): Promise<AuditAllResult> =>
  withRuns(options, async (opener) => {
    const { core = false, findings = false, onProgress } = options;
    const ids = [...(await opener.store()).runIds()];
    const given = { ...readAuditorFiles(options), core, findings };
    const runs: AuditedRun[] = [];
    const numbers: NumberUse[] = [];
    for await (const attempt of inParallel(auditTask, ids, opener, given, onProgress)) {
      if ('result' in attempt) numbers.push(...attempt.result.numbers);
      runs.push('result' in attempt ? attempt.result.brief : unopened(attempt.item, attempt.error, findings));
    }
    const warnings = checkNumbers(numbers, new Set(runs.filter(({ retracted }) => retracted).map(({ run }) => run)));
    const ofWarnings = options.strict && warnings.length > 0 ? 'incomplete' : 'verified';
    return { outcome: worstOutcome([ofWarnings, ...runs.map(({ outcome }) => outcome)]), runs, warnings };
  });

/** Audits every stored run, or those that a repository's entries report, from their bytes. No earlier result is used. */
export async function auditAll(options: AuditAllOptions = {}): Promise<AuditAllResult> {
  const { published, exclude } = options;
  if (published !== undefined) return (await import('./gate/gate.ts')).auditPublished(published, options);
  if (!exclude?.length) return auditStore(options);
  throw new ProbesealError(
    'usage',
    'with --all, --exclude only leaves out files of the folder that --published names',
    {
      hint: 'Add --published DIR, or leave out --exclude.',
    },
  );
}
