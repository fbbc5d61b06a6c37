import { capKind, unusedNumbers } from '../../evidence/guess/caps.ts';
import { unusedRequirements } from '../../evidence/guess/requirements.ts';
import type { Run } from '../../evidence/run.ts';
import { formatPointer } from '../../schema/exact-json.ts';
import { listOf } from '../../schema/words.ts';
import { pinnedIn } from '../core/assessment.ts';
import { type CheckResult, Findings } from '../core/findings.ts';

/** What the full audit adds to `score`: a profile may not pass over a cap or a table of points. */
export function checkUnusedNumbers({ rubrics, assessment }: Run): CheckResult {
  const findings = new Findings<'unused'>('score', { required: true });
  const { mapped, rubric } = pinnedIn(rubrics, assessment.rubricPin) ?? {};
  const unused = mapped && rubric ? unusedNumbers(mapped, rubric) : [];
  if (unused.length === 0) return findings.notApplicable('the profile reads every number that counts');
  for (const node of unused.slice(0, 10)) {
    const what = capKind(node) ? 'a cap' : 'a part of the score';
    findings.warn(
      'unused',
      `the rubric has ${node.value} at ${formatPointer(node.keys)}, which looks like ${what}, and the profile does not use it`,
      {
        at: mapped?.source.place(node.keys),
        hint: 'Point to it in the profile. An auditor can bring their own with --profile FILE.',
      },
    );
  }
  return findings.unchecked(
    `the profile does not use ${listOf(
      unused.map(({ keys }) => formatPointer(keys)),
      3,
    )} of the rubric`,
  );
}

/** What the full audit adds to `basis`: a profile may not pass over what the rubric requires. */
export function checkUnusedRequirements({ rubrics, assessment }: Run): CheckResult {
  const { mapped } = pinnedIn(rubrics, assessment.rubricPin) ?? {};
  const unused = mapped?.misfits.length === 0 ? unusedRequirements(mapped) : [];
  const findings = new Findings<'unused'>('basis', { required: unused.length > 0 });
  if (unused.length === 0) return findings.notApplicable('no judgement cites evidence');
  for (const { keys } of unused.slice(0, 10)) {
    findings.warn('unused', `the rubric has conditions at ${formatPointer(keys)}, and the profile does not use them`, {
      at: mapped?.source.place(keys),
      hint: 'Point to them in the profile, as with `rungs.requires`. An auditor can bring their own with --profile FILE.',
    });
  }
  return findings.unchecked('the profile leaves out conditions that the rubric requires');
}
