import type { CheckReport, CheckStatus, Outcome } from '../../schema/report.ts';
import { listOf, plural } from '../../schema/words.ts';

const warningsOf = (checks: readonly CheckReport[]): number =>
  checks.flatMap((check) => check.findings).filter((finding) => finding.severity === 'warning').length;

export const isRetracted = (checks: readonly CheckReport[]): boolean =>
  checks.some(({ findings }) => findings.some(({ code }) => code === 'log.retracted'));

export function outcomeOf(checks: readonly CheckReport[], strict: boolean): Outcome {
  if (checks.some((check) => check.status === 'fail')) return 'failed';
  const gap = checks.some((check) => check.status === 'unchecked' && (check.required || strict));
  return gap || (strict && warningsOf(checks) > 0) ? 'incomplete' : 'verified';
}

/** The outcome of several audits: `failed` outranks `incomplete`. */
export const worstOutcome = (outcomes: readonly Outcome[]): Outcome =>
  outcomes.includes('failed') ? 'failed' : outcomes.includes('incomplete') ? 'incomplete' : 'verified';

function signing(signature: CheckReport | undefined, signer: string | null): string {
  if (signature?.status === 'fail') return 'No trusted signature covers the run.';
  // The check is required exactly when the auditor gave a key, and it fails unless that key signed.
  if (signature?.required) return `Signed by the trusted key ${signer}.`;
  return signer
    ? `Signed by ${signer}, a key that you have not said you trust.`
    : 'The run is unsigned: anyone could have sealed it.';
}

/** Never says more than was checked: it names every gap, and says who signed. */
export function closingLine(
  outcome: Outcome,
  checks: readonly CheckReport[],
  signer: string | null,
  remarks: readonly string[],
): string {
  const named = (status: CheckStatus) => checks.filter((check) => check.status === status).map((check) => check.id);
  const [failed, unchecked, warnings] = [named('fail'), named('unchecked'), warningsOf(checks)];
  const opening = {
    failed: `Failed: ${listOf(failed, checks.length)}.`,
    incomplete: 'Incomplete: nothing failed.',
    verified: `Verified: ${plural(named('pass').length, 'check')} passed.`,
  }[outcome];
  return [
    opening,
    isRetracted(checks) && 'The run is retracted.',
    unchecked.length > 0 && `Not checked: ${listOf(unchecked, checks.length)}.`,
    warnings > 0 && `${plural(warnings, 'warning')}.`,
    ...remarks,
    signing(
      checks.find((check) => check.id === 'signature'),
      signer,
    ),
  ]
    .filter(Boolean)
    .join(' ');
}
