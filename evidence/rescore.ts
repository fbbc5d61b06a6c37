import type { Rubric, RubricFile } from '../rubric/read.ts';
import { score } from '../rubric/score.ts';
import { ProbesealError } from '../schema/errors.ts';
import { isFinished } from '../verifiers/core/assessment.ts';
import type { Assessment } from './assessment.ts';
import { objectionsTo } from './explain.ts';

/** What another rubric makes of a run's judgement. */
export interface Rescoring {
  readonly target: string | null;
  readonly verdict: string | null;
  /** Under the rubric that the run pins; `null` if that gives no total. */
  readonly from: number | null;
  /** Under the other rubric; `null` if it cannot score the run. */
  readonly to: number | null;
  readonly fromBand: string | null;
  readonly toBand: string | null;
  readonly arithmetic: string | null;
  /** Why it cannot score the run or, if it can, which of its conditions the verdict would break. */
  readonly objections: readonly string[];
}

/** A rubric that can give totals. */
export function wholeRubric({ path, rubric, faults }: RubricFile): Rubric {
  if (rubric && !rubric.partial) return rubric;
  const [fault, ...more] = faults.slice(0, 20);
  throw new ProbesealError('invalid', `${path} cannot score a run: ${fault?.message ?? 'it is partial'}`, {
    file: path,
    ...(fault && { line: fault.place.line }),
    details: more.map(({ place, message }) => `line ${place.line}: ${message}`),
    hint: "Give a whole rubric, in the shape of docs/rubrics.md or in one that the run's profile reads.",
  });
}

/** The judgement is carried over as it stands: a rung that the new ladder lacks is never moved to a neighbour. */
export function rescoreWith({ target, judgement, scorecard, open }: Assessment, rubric: Rubric | undefined): Rescoring {
  const judged = judgement.verdict !== undefined && judgement.rungs.size > 0 && isFinished(open);
  const card = rubric && score(rubric, judgement, judged);
  const total = card?.total ?? null;
  const objections = rubric
    ? objectionsTo(rubric, judgement)
    : ['the run has no profile that reads a rubric in this shape'];
  return {
    target: target ?? null,
    verdict: judgement.verdict ?? null,
    from: scorecard?.total ?? null,
    to: total,
    fromBand: scorecard?.band ?? null,
    toBand: card?.band ?? null,
    arithmetic: card && total !== null ? card.arithmetic : null,
    objections: judged ? objections : ['the run gives no finished judgement'],
  };
}
