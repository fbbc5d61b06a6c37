import { scoreMisfits, verdictMisfits } from '../rubric/misfits.ts';
import { type Rubric, titleOf } from '../rubric/read.ts';
import { adjustmentLines, score } from '../rubric/score.ts';
import type { AdjustmentLine, Judgement, RungLine, Scorecard } from '../rubric/scorecard.ts';
import { type Alternative, suppose } from '../rubric/what-if.ts';
import { ProbesealError } from '../schema/errors.ts';
import { isFinished } from '../verifiers/core/assessment.ts';
import type { Assessment } from './assessment.ts';

/** The transcript's reason. A supposed value has none. */
type Reasoned<Line> = Line & { readonly reason: string | null };
type Adjustment = Reasoned<AdjustmentLine> & { readonly counted: boolean };

/** A score from its rungs to its band. `bonuses` and `findings` list those that do not count too. */
export interface Explanation extends Omit<Scorecard, 'rungs' | 'bonuses' | 'findings'> {
  readonly target: string | null;
  readonly verdict: string | null;
  readonly blocker: string | null;
  readonly rubric: {
    readonly sha256: string | null;
    readonly title: string | null;
    readonly basis: Assessment['basis'];
  };
  readonly rungs: readonly Reasoned<RungLine>[];
  readonly bonuses: readonly Adjustment[];
  readonly findings: readonly Adjustment[];
  readonly published: number | null;
  /** Present if the figures are supposed, with the total that the run really has. */
  readonly whatIf: { readonly changes: readonly Alternative[]; readonly actual: number | null } | null;
  /** What the rubric has against this judgement, a sentence each. */
  readonly objections: readonly string[];
}

/** Knows nothing, so that a run with no rubric at hand still shows its rungs and reasons. */
const NO_RUBRIC: Rubric = { partial: true, max: null, dimensions: {}, verdicts: {} };

/** What a partial rubric merely does not know is no objection. */
export const objectionsTo = (rubric: Rubric, judgement: Judgement): string[] =>
  [...scoreMisfits(rubric, judgement), ...verdictMisfits(rubric, judgement)]
    .filter(({ unknown }) => !(unknown && rubric.partial))
    .map(({ message }) => message);

/** `settings` make it a what-if: see `suppose`. */
export function explainScore(assessment: Assessment, settings: readonly string[] = []): Explanation {
  const { rubric = NO_RUBRIC, basis, reasons } = assessment;
  if (settings.length > 0 && basis === 'none') {
    throw new ProbesealError('usage', 'a what-if needs the rubric that the run pins, and none is at hand', {
      hint: 'Pass it with --rubric FILE or, if it is in another shape, a restatement with --restatement FILE.',
    });
  }
  const [judgement, changes] = suppose(rubric, assessment.judgement, settings);
  const changed = new Set(changes.filter(({ from, to }) => from !== to).map(({ name }) => name));
  const open = assessment.open.filter(({ topic, name }) => !changes.some((change) => change.name === (name || topic)));
  const card = score(rubric, judgement, isFinished(open));
  const reasonFor = (name: string) => (changed.has(name) ? null : (reasons.get(name) ?? null));
  const adjustments = (list: 'bonuses' | 'findings'): Adjustment[] => {
    const counted = new Set(card[list].map(({ id }) => id));
    const rest = adjustmentLines(
      rubric[list],
      Object.keys(rubric[list] ?? {}).filter((id) => !counted.has(id)),
    );
    return [...card[list], ...rest].map((line) => ({
      ...line,
      counted: counted.has(line.id),
      reason: reasonFor(line.id),
    }));
  };
  return {
    target: assessment.target ?? null,
    verdict: judgement.verdict ?? null,
    blocker: judgement.blocker ?? null,
    rubric: { sha256: assessment.rubricPin ?? null, title: titleOf(rubric) || null, basis },
    ...card,
    rungs: card.rungs.map((line) => ({ ...line, reason: reasonFor(line.dimension) })),
    bonuses: adjustments('bonuses'),
    findings: adjustments('findings'),
    published: assessment.publishedScore ?? null,
    whatIf: changes.length > 0 ? { changes, actual: assessment.scorecard?.total ?? null } : null,
    objections: objectionsTo(rubric, judgement),
  };
}
