import type { Assessment } from '../evidence/assessment.ts';
import { headingOf } from '../evidence/heading.ts';
import type { Run } from '../evidence/run.ts';
import { score, sumOfRungs } from '../rubric/score.ts';
import { isFinished } from '../verifiers/core/assessment.ts';
import type { OutcomeAndLevel } from '../verifiers/levels.ts';
import type { RunSummary } from './model.ts';

/** A run's assessment, with the score that a diff goes by. */
export interface Scoring extends Assessment {
  /** The recomputed score or, failing that, the published one. */
  readonly total: number | null;
  readonly started: number | undefined;
}

/** A bare transcript has no rubric, so it borrows the other run's if both pin the same bytes. */
export function scoringOf({ assessment: own, timeline }: Run, other?: Run): Scoring {
  const lender = other?.assessment;
  const borrows = own.basis !== 'pinned' && lender?.basis === 'pinned' && lender.rubricPin === own.rubricPin;
  const rubric = borrows ? lender.rubric : undefined;
  const scorecard = rubric ? score(rubric, own.judgement, isFinished(own.open)) : own.scorecard;
  const total = scorecard?.total ?? own.publishedScore ?? null;
  return { ...own, rubric: rubric ?? own.rubric, scorecard, total, started: timeline.start };
}

export function summaryOf(run: Run, scoring: Scoring, outcome: OutcomeAndLevel): RunSummary {
  const { judgement, scorecard, total, publishedScore } = scoring;
  return {
    ...headingOf(run),
    ...outcome,
    profile: run.profile?.sha256 ?? null,
    score: total,
    published: publishedScore ?? null,
    rungs: sumOfRungs(judgement),
    raw: scorecard?.raw ?? null,
    band: scorecard?.band ?? null,
    arithmetic: scorecard?.arithmetic ?? null,
  };
}
