import { lookUp } from '../rubric/names.ts';
import type { VerdictRule } from '../schema/generated/rubric.ts';
import type { Change, Plain, RunSummary, Sides } from './model.ts';
import type { Standing } from './standing.ts';

const sum = (bounds = {}) => Object.values<number>(bounds).reduce((total, bound) => total + bound, 0);
const UNBOUNDED = Number.MAX_SAFE_INTEGER;

/** What a verdict allows and demands, most telling first. A cap of unknown height is still lower than none. */
const rankOf = ({ task_passed, cap, at_least, at_most, needs_blocker }: VerdictRule): number[] => [
  Number(task_passed === true),
  cap === undefined ? UNBOUNDED : (cap ?? Number.NaN),
  Number(cap === undefined),
  sum(at_least),
  at_most ? sum(at_most) : UNBOUNDED,
  Number(needs_blocker !== true),
];

/** Below zero if the second verdict is the worse. Nothing if neither run's rubric knows both verdicts. */
export function compareVerdicts({ from, to }: Sides<Standing>): number | undefined {
  for (const { rubric } of [to, from]) {
    const [before, after] = [from, to].map(({ judgement }) => lookUp(rubric?.verdicts, judgement.verdict));
    if (!before || !after) continue;
    const earlier = rankOf(before);
    return rankOf(after).reduce((order, rank, index) => order || rank - (earlier[index] ?? 0) || 0, 0);
  }
  return undefined;
}

/** Leaving the verdict out must not pass for keeping it. */
export const losesVerdict = ({ from, to }: Sides<RunSummary>): boolean => from.verdict !== null && to.verdict === null;

/** A connection with no logged outcome may have got through, so only a refusal is no contact. */
export const isContact = (outcome: Plain): boolean => outcome !== null && outcome !== 'blocked';

export function findRegressions(runs: Sides<Standing>, { from, to }: Sides<RunSummary>, changes: readonly Change[]) {
  const found: string[] = [];
  if ((compareVerdicts(runs) ?? 0) < 0) found.push(`the verdict fell from ${from.verdict} to ${to.verdict}`);
  if (from.score !== null && to.score !== null) {
    if (to.score < from.score) found.push(`the score fell from ${from.score} to ${to.score}`);
  } else if (from.rungs !== null && to.rungs !== null && to.rungs < from.rungs) {
    found.push(`the rungs fell from ${from.rungs} to ${to.rungs}`);
  }
  for (const change of changes) {
    if (change.kind === 'egress' && isContact(change.to) && !isContact(change.from))
      found.push(`${change.subject} was newly contacted`);
  }
  return found;
}
