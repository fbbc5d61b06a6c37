import type { Assessment } from '../../evidence/assessment.ts';
import { type ProfileNote, type Proof, type Proofs, profileNoteOf, proofsOf } from '../../evidence/proof.ts';
import type { Run } from '../../evidence/run.ts';
import { scoreMisfits, verdictMisfits } from '../../rubric/misfits.ts';
import { type Rubric, titleOf } from '../../rubric/read.ts';
import { adjustmentLines, score } from '../../rubric/score.ts';
import type { AdjustmentLine, Judgement, RungLine, Scorecard } from '../../rubric/scorecard.ts';
import { type Alternative, suppose } from '../../rubric/what-if.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { isFinished } from '../../verifiers/core/assessment.ts';

/** The transcript's reason, and the evidence that is cited. A supposed value has neither. */
type Reasoned<Line> = Line & { readonly reason: string | null; readonly proof: readonly Proof[] | null };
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
  readonly profile: ProfileNote | null;
  /** What the verdict cites: the task's conditions, and the blocker's. */
  readonly proof: Pick<Proofs, 'task' | 'blocker'>;
  readonly rungs: readonly Reasoned<RungLine>[];
  readonly bonuses: readonly Adjustment[];
  readonly findings: readonly Adjustment[];
  readonly published: number | null;
  /** Present if the figures are supposed, with the total that the run really has. */
  readonly whatIf: { readonly changes: readonly Alternative[]; readonly actual: number | null } | null;
  /** Each way in which this judgement breaks the rubric's rules, as a sentence. */
  readonly objections: readonly string[];
}

/** An empty rubric, so that a run with no rubric at hand still shows its rungs and reasons. */
const NO_RUBRIC: Rubric = { partial: true, max: null, dimensions: {}, verdicts: {} };

/** What a partial rubric merely does not know is no objection. */
export const objectionsTo = (rubric: Rubric, judgement: Judgement): string[] =>
  [...scoreMisfits(rubric, judgement), ...verdictMisfits(rubric, judgement)]
    .filter(({ unknown }) => !(unknown && rubric.partial))
    .map(({ message }) => message);

/** `settings` make it a what-if: see `suppose`. */
export function explainScore(run: Run, settings: readonly string[] = []): Explanation {
  const { assessment } = run;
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
  const proofs = proofsOf(run);
  const groundsFor = (topic: 'rung' | 'bonus' | 'finding', name: string) =>
    changed.has(name)
      ? { reason: null, proof: null }
      : { reason: reasons.get(name) ?? null, proof: proofs.of(topic, name) };
  const isSupposed = changed.has('verdict') || changed.has('blocker');
  const adjustments = (list: 'bonuses' | 'findings'): Adjustment[] => {
    const counted = new Set(card[list].map(({ id }) => id));
    const rest = adjustmentLines(
      rubric[list],
      Object.keys(rubric[list] ?? {}).filter((id) => !counted.has(id)),
    );
    return [...card[list], ...rest].map((line) => ({
      ...line,
      counted: counted.has(line.id),
      ...groundsFor(list === 'bonuses' ? 'bonus' : 'finding', line.id),
    }));
  };
  return {
    target: assessment.target ?? null,
    verdict: judgement.verdict ?? null,
    blocker: judgement.blocker ?? null,
    rubric: { sha256: assessment.rubricPin ?? null, title: titleOf(rubric) || null, basis },
    profile: profileNoteOf(run),
    proof: isSupposed ? { task: null, blocker: null } : { task: proofs.task, blocker: proofs.blocker },
    ...card,
    rungs: card.rungs.map((line) => ({ ...line, ...groundsFor('rung', line.dimension) })),
    bonuses: adjustments('bonuses'),
    findings: adjustments('findings'),
    published: assessment.publishedScore ?? null,
    whatIf: changes.length > 0 ? { changes, actual: assessment.scorecard?.total ?? null } : null,
    objections: objectionsTo(rubric, judgement),
  };
}
