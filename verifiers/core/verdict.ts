import { isWholeEntry } from '../../rubric/entry.ts';
import { boundsOf, type VerdictCode, verdictMisfits } from '../../rubric/misfits.ts';
import { lookUp } from '../../rubric/names.ts';
import { listOf } from '../../schema/words.ts';
import { pinnedIn } from './assessment.ts';
import { Findings } from './findings.ts';
import { reportMisfits, whyNoRubric } from './judged.ts';
import type { CoreCheck } from './run.ts';

type Code = VerdictCode | 'not-restated' | 'needless-blocker';

export const checkVerdict: CoreCheck = (run) => {
  const findings = new Findings<Code>('verdict', { required: true });
  const { rubric, basis, judgement } = run.assessment;
  const { verdict, blocker } = judgement;
  if (verdict === undefined) return findings.unchecked('the run gives no verdict');
  if (!rubric) return findings.unchecked(whyNoRubric(run));

  // A transcript may name its blocker in words that are not read, so only a whole entry can be said to have none.
  const all = verdictMisfits(rubric, judgement);
  const misfits =
    run.entry?.keepsBlocker && isWholeEntry(run.entry) ? all : all.filter(({ code }) => code !== 'no-blocker');
  const hint = 'Give a verdict, blocker and rungs that the pinned rubric allows together.';
  const unknown = reportMisfits(run, misfits, findings, hint);
  const isNeedless = blocker !== undefined && lookUp(rubric.verdicts, verdict)?.task_passed;
  if (isNeedless) {
    findings.warn(
      'needless-blocker',
      `the verdict \`${verdict}\` says that the task passed, yet the run names the blocker \`${blocker}\``,
      {
        at: run.assessment.locate('blocker'),
        hint: 'Remove the blocker if nothing blocked the run.',
      },
    );
  }

  const bounds = [...boundsOf(rubric, judgement)];
  for (const { topic, dimension, allowed, points } of bounds)
    findings.detail(`${judgement[topic]} needs ${dimension} ${allowed}: it is ${points ?? 'not given'}`);
  const untested = bounds.filter(({ holds }) => holds === undefined).map(({ dimension }) => `\`${dimension}\``);
  const subject = blocker === undefined ? verdict : `${verdict} (${blocker})`;
  if (unknown.length > 0)
    return findings.unchecked(
      `the partial restatement does not know ${listOf(unknown.map(({ claimed }) => `\`${claimed}\``))}`,
    );
  if (misfits.length < all.length)
    return findings.unchecked(`${verdict} needs a blocker, and there is no whole entry to name it`);
  if (untested.length > 0) return findings.unchecked(`the run gives no rung for ${listOf(untested)}`);
  if (isNeedless && pinnedIn(run.rubrics, run.assessment.rubricPin)?.mapped)
    return findings.unchecked(`the run names a blocker, and only the profile says that its verdict is a pass`);
  if (rubric.partial) return findings.unchecked(`${subject} fits what is known of the rubric, which is only a part`);
  return findings.pass(`${subject} meets the conditions of ${basis === 'auditor' ? 'your restatement' : 'the rubric'}`);
};
