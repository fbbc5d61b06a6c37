import { fingerprintOf } from '../../schema/keys.ts';
import { describeNumbers } from '../../schema/notary.ts';
import { excerpt, listOf } from '../../schema/words.ts';
import { Findings } from './findings.ts';
import { checkOtherFiles, checkRecords, checkSignedFiles, type FileCode } from './notary/files.ts';
import { checkPlans, type PlanCode } from './notary/plan.ts';
import { isTrusted, type Notarisation, notarisationsIn, openFile, statementFiles } from './notary/statements.ts';
import type { CoreCheck } from './run.ts';
import type { Trust } from './trust.ts';

type Code = 'invalid' | 'other-key' | 'stopped' | 'not-fixed' | FileCode | PlanCode;

function checkSigner(signed: Notarisation, trust: Trust, findings: Findings<Code>): void {
  const { path, signer, statement } = signed;
  const { started, ended, numbers, stopped, plan } = statement.predicate;
  const [at, given] = [{ file: path }, (trust.notaries ?? []).map(fingerprintOf)];
  findings.detail(`${path}: ${started} to ${ended}; ${describeNumbers(numbers)}`);
  findings.detail(`its probe could reach ${listOf(plan.allowlist.map((entry) => excerpt(entry)))}`);
  if (given.length > 0 && !isTrusted(signed, trust)) {
    findings.error('other-key', `${path} is signed by ${signer}, and you gave ${listOf(given)}`, {
      at,
      hint: 'Anyone can run a notary. If you trust this one, get its key from it, never from the run.',
    });
  }
  if (stopped === undefined) return;
  findings.warn('stopped', `the notary ended the probe: ${excerpt(stopped, 200)}`, {
    at,
    hint: "What the probe could not do after that is not the target's doing.",
  });
}

/** It passes only if trusted notaries signed every capture of the run, which is what the level `notarised` adds. */
export const checkNotary: CoreCheck = (run, trust) => {
  const findings = new Findings<Code>('notary', { required: (trust.notaries ?? []).length > 0 });
  const [files, signed] = [statementFiles(run.files), notarisationsIn(run.files)];
  if (files.length === 0) {
    const reason = 'no notary signed any capture of the run';
    return findings.required ? findings.unchecked(reason) : findings.notApplicable(reason);
  }
  for (const file of files) {
    const opened = openFile(file);
    if (!opened || 'value' in opened) continue;
    findings.error('invalid', `${file.path} is not a notary's valid statement: ${opened.fault}`, {
      at: { file: file.path },
      hint: 'Seal the statement as the notary returned it.',
    });
  }
  for (const one of signed) checkSigner(one, trust, findings);
  const isWhole = checkSignedFiles(run, signed, findings);
  const { open, unknown } = checkPlans(run, signed, findings);
  if (open.length > 0) {
    findings.warn('not-fixed', `the operator could have chosen the ${listOf(open)} after seeing the answers`, {
      hint: 'Give --rubric and --task-from along with --notary, for every lifetime of the sandbox.',
    });
  }
  if (signed.length < files.length)
    return findings.unchecked("a notary's statement was masked, withheld or purged, or is too large to read");
  const isAll = checkOtherFiles(run, signed, findings);

  const by = `signed by ${listOf([...new Set(signed.map(({ signer }) => signer))])}`;
  const onPlan = open.length > 0 ? `; not fixed before the probe ran: the ${listOf(open)}` : '';
  if (!isWhole || !isAll) return findings.unchecked(`not every capture is stored as it was ${by}${onPlan}`);
  if (!checkRecords(run, findings)) return findings.unchecked(`${by}, and not every record could be read`);
  if (unknown.length > 0)
    return findings.unchecked(`${by}; not at hand to compare with the plan: the ${listOf(unknown)}`);
  if (!findings.required) return findings.unchecked(`validly ${by}${onPlan}; give --notary to say whom you trust`);
  return findings.pass(`every capture is ${by}${onPlan}`);
};
