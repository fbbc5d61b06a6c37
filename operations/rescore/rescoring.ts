import type { Assessment } from '../../evidence/assessment.ts';
import { carry } from '../../rubric/carry.ts';
import { scoreMisfits } from '../../rubric/misfits.ts';
import type { Rubric, RubricFile } from '../../rubric/read.ts';
import { score } from '../../rubric/score.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { isFinished } from '../../verifiers/core/assessment.ts';
import { objectionsTo } from '../explain/explanation.ts';

/** What another rubric makes of a run's judgement. */
export interface Rescoring {
  readonly target: string | null;
  readonly verdict: string | null;
  readonly blocker: string | null;
  /** Under the rubric that the run pins; `null` if that gives no total. */
  readonly from: number | null;
  /** Under the other rubric; `null` if it cannot score the run. */
  readonly to: number | null;
  readonly fromBand: string | null;
  readonly toBand: string | null;
  readonly arithmetic: string | null;
  /** What each rung is worth under the other rubric, and those whose worth that changes. */
  readonly rungs: Readonly<Record<string, number>>;
  readonly reweighted: readonly { readonly dimension: string; readonly from: number; readonly to: number }[];
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
  /** Why it cannot score the run or, if it can, which of its conditions the verdict would break. */
  readonly objections: readonly string[];
  /** The remedy, if a rung could not be carried over. */
  readonly hint?: string;
}

const CARRY_HINT =
  'A rung carries over by its `id` or `label`, and otherwise only by its points. To change what it is worth, keep the `id` or `label` that it has in the pinned rubric; a profile points to them with `rungs.id` and `rungs.label`.';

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

/** The rungs are carried over by `carry`, and the rest of the judgement as it stands. */
export function rescoreWith(assessment: Assessment, rubric: Rubric | undefined): Rescoring {
  const { target, judgement: given, scorecard, open } = assessment;
  const judged = given.verdict !== undefined && given.rungs.size > 0 && isFinished(open);
  const { judgement, lost } = rubric ? carry(given, assessment.rubric, rubric) : { judgement: given, lost: [] };
  const card = rubric && score(rubric, judgement, judged && lost.length === 0);
  const total = card?.total ?? null;
  const objections = rubric
    ? [...lost, ...objectionsTo(rubric, judgement)]
    : ['the run has no profile that reads a rubric in this shape; give one with --profile'];
  const isOffLadder = rubric && scoreMisfits(rubric, judgement).some(({ code }) => code === 'off-ladder');
  const reweighted = [...given.rungs]
    .map(([dimension, from]) => ({ dimension, from, to: judgement.rungs.get(dimension) ?? from }))
    .filter(({ from, to }) => from !== to);
  return {
    target: target ?? null,
    verdict: judgement.verdict ?? null,
    blocker: judgement.blocker ?? null,
    from: scorecard?.total ?? null,
    to: total,
    fromBand: scorecard?.band ?? null,
    toBand: card?.band ?? null,
    arithmetic: card && total !== null ? card.arithmetic : null,
    rungs: Object.fromEntries(judgement.rungs),
    reweighted,
    bonuses: judgement.bonuses,
    findings: judgement.findings,
    objections: judged ? objections : ['the run gives no finished judgement'],
    ...(judged && (isOffLadder || lost.length > 0) && { hint: CARRY_HINT }),
  };
}
