import { judgementIn } from '../../rubric/entry-judgement.ts';
import { type ScoreCode, scoreMisfits } from '../../rubric/misfits.ts';
import { rulesIn } from '../../rubric/profile/profile.ts';
import type { Scorecard } from '../../rubric/scorecard.ts';
import { shortDigest } from '../../schema/words.ts';
import { pinnedIn } from './assessment.ts';
import { Findings } from './findings.ts';
import { orTheProfile, RUN_INIT, reportMisfits, whyNoRubric } from './judged.ts';
import type { CoreCheck, CoreRun } from './run.ts';

type Code = ScoreCode | 'mismatch' | 'not-restated' | 'restated' | 'other-shape' | 'unpublished';

function showWorking({ rungs, bonuses, findings: deductions, rungTotal }: Scorecard, findings: Findings<Code>): void {
  const ladder = rungs.map(({ dimension, points }) => `${dimension} ${points ?? '?'}`);
  const adjustments = [
    ...bonuses.map(({ id, points }) => `${id} +${points ?? '?'}`),
    ...deductions.map(({ id, points }) => `${id} −${points ?? '?'}`),
  ];
  findings.detail([`${ladder.join(' + ')} = ${rungTotal ?? '?'}`, ...adjustments].join('; '));
}

/** Says how to get a rubric that can confirm the score, unless the `rubric` check already does. */
function askForRubric({ rubrics, assessment: { basis, rubricPin } }: CoreRun, findings: Findings<Code>): void {
  const restate = `restate it in the shape of docs/rubrics.md, with "restates": "${rubricPin}", and pass that with --restatement FILE.`;
  const pinned = pinnedIn(rubrics, rubricPin);
  const [fault] = pinned?.faults ?? [];
  if (basis === 'auditor') return;
  if (fault) {
    const message = `the pinned rubric is not in the shape that probeseal scores by: ${fault.message}`;
    const mend = pinned?.mapped ? 'Correct the line of the profile that the `schema` check names.' : RUN_INIT;
    findings.warn('other-shape', message, { at: fault.place, hint: `${mend} Or ${restate}` });
  } else if (basis === 'shipped') {
    findings.warn(
      'restated',
      "the rungs were compared with probeseal's partial restatement of the pinned rubric, which gives no total",
      {
        hint: 'Pass the rubric with --rubric FILE and, if it is in another shape, your own restatement with --restatement FILE.',
      },
    );
  }
}

export const checkScore: CoreCheck = (run) => {
  const findings = new Findings<Code>('score', { required: true });
  const { rubric, basis, judgement, scorecard, publishedScore, open } = run.assessment;
  askForRubric(run, findings);
  if (run.profile && basis === 'pinned') {
    const { path, sha256, sealed, value } = run.profile;
    findings.detail(
      `${sealed ? "the publisher's" : 'your'} rules, in ${path} (${shortDigest(sha256)}): ${rulesIn(value).join('; ')}`,
    );
  }
  if (!rubric || !scorecard) return findings.unchecked(whyNoRubric(run));
  if (judgement.rungs.size === 0 && !judgementIn(run.entry, rubric).rungs)
    return findings.unchecked('the run gives no rungs');

  const unjudged = new Set(open.filter(({ topic }) => topic === 'rung').map(({ name }) => name));
  const misfits = scoreMisfits(rubric, judgement).filter(({ topic, name }) => topic !== 'rung' || !unjudged.has(name));
  const lacksZero = run.profile && misfits.some(({ code, claimed }) => code === 'off-ladder' && claimed === '0');
  const orZero = lacksZero
    ? ' If the rubric lists only what a pass is worth, add `zero: true` to the rules of the profile.'
    : '';
  reportMisfits(
    run,
    misfits,
    findings,
    `Judge the run by the pinned rubric, in both the entry and the transcript.${orZero}`,
  );
  showWorking(scorecard, findings);

  const { total, arithmetic } = scorecard;
  if (rubric.partial) return findings.unchecked(`${arithmetic}: the rubric is known only in part`);
  if (total === null) {
    const why =
      open.length > 0
        ? run.fromTranscript
          ? 'the judgement is unfinished'
          : 'the entry does not give the whole judgement'
        : 'the cap depends on the verdict, and the run gives none that the rubric knows';
    return findings.unchecked(`${arithmetic}: ${why}`);
  }
  const summary = basis === 'auditor' ? `${arithmetic}, by your restatement` : arithmetic;
  if (publishedScore === undefined) {
    const hint = run.entry ? `Add "score: ${total}" to the entry.` : 'Pass the published entry with --entry FILE.';
    findings.warn('unpublished', 'the run states no score to compare with', { at: run.entry?.place(), hint });
    return findings.unchecked(`${summary}; no score is published`);
  }
  if (publishedScore !== total) {
    findings.error('mismatch', `the published score is ${publishedScore}, and the rubric gives ${total}`, {
      at: run.assessment.locate('score'),
      claimed: publishedScore,
      computed: total,
      hint: orTheProfile(run, `The arithmetic is ${arithmetic}. Publish ${total}, or correct the judgement.`),
    });
  }
  return findings.pass(summary);
};
