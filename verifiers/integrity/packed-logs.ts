import type { Run } from '../../evidence/run.ts';
import { listOf } from '../../schema/words.ts';
import { type CheckResult, Findings } from '../core/findings.ts';
import { unreadableLogs } from '../egress/logs.ts';

/**
 * What the full audit adds to `integrity`: a withheld log counts as lost, even one that was compressed and so was not
 * recognised as a log.
 */
export function checkPackedLogs(run: Run): CheckResult {
  const findings = new Findings('integrity', { required: true });
  const lost = unreadableLogs(run).filter(({ state, role }) => state === 'withheld' && role === 'other');
  if (lost.length === 0) return findings.notApplicable('no packed log was withheld');
  return findings.unchecked(`${listOf(lost.map(({ path }) => `${path} (withheld)`))} cannot be read`);
}
