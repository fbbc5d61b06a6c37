import type { Run } from '../evidence/run.ts';
import type { CheckStatus } from '../schema/report.ts';
import { plural } from '../schema/words.ts';
import type { CheckResult } from './core/findings.ts';
import type { Trust } from './core/trust.ts';

export { type CheckResult, type FindingContext, Findings } from './core/findings.ts';

/** A check does no I/O and never throws on bad evidence. */
export type Check = (run: Run, trust: Trust) => CheckResult | Promise<CheckResult>;

const WORST_LAST: readonly CheckStatus[] = ['not-applicable', 'pass', 'unchecked', 'fail'];

/**
 * Combines a core check with a check that reads the transcript or other loose evidence. The worse status wins, so the
 * reader can never improve a result. On a tie the reader's summary is used, so a reader with nothing to say must return
 * `not-applicable`.
 */
export const extend =
  (core: (run: Run, trust: Trust) => CheckResult, reader: (run: Run) => CheckResult) =>
  (run: Run, trust: Trust): CheckResult => {
    const [first, second] = [core(run, trust), reader(run)];
    const worse = WORST_LAST.indexOf(first.status) > WORST_LAST.indexOf(second.status) ? first : second;
    const findings = [...first.findings, ...second.findings];
    const details = [...(first.details ?? []), ...(second.details ?? [])];
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    return {
      status: worse.status,
      required: first.required || second.required,
      summary: first.status === 'fail' && second.status === 'fail' ? plural(errors, 'problem') : worse.summary,
      ...(details.length > 0 && { details }),
      findings,
    };
  };
