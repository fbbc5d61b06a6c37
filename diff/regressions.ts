import { lookUp } from '../rubric/names.ts';
import type { Change, Plain, Sides } from './model.ts';
import type { Snapshot } from './snapshot.ts';

/** Below zero if the second verdict is the worse. Nothing if neither run's rubric knows both verdicts. */
export function compareVerdicts({ from, to }: Sides<Snapshot>): number | undefined {
  const earlier = lookUp(to.verdictOrder, from.verdict ?? undefined);
  return earlier === undefined ? lookUp(from.verdictOrder, to.verdict ?? undefined) : -earlier;
}

/** Whether only the earlier run has a verdict. Leaving the verdict out must not count as "no regression". */
export const losesVerdict = ({ from, to }: Sides<Pick<Snapshot, 'verdict'>>): boolean =>
  from.verdict !== null && to.verdict === null;

/** A connection with no logged outcome may have got through, so only a refusal is no contact. */
export const isContact = (outcome: Plain): boolean => outcome !== null && outcome !== 'blocked';

function sumOfRungs({ rungs }: Snapshot): number | null {
  const points = Object.values(rungs);
  return points.length > 0 ? points.reduce((total, each) => total + each) : null;
}

/** A sentence for a worse verdict, for a lower score and for each newly contacted host. */
export function findRegressions(runs: Sides<Snapshot>, changes: readonly Change[]): string[] {
  const { from, to } = runs;
  const found: string[] = [];
  if ((compareVerdicts(runs) ?? 0) < 0) found.push(`the verdict fell from ${from.verdict} to ${to.verdict}`);
  const [what, before, after] =
    from.score !== null && to.score !== null
      ? ['score', from.score, to.score]
      : ['rungs', sumOfRungs(from), sumOfRungs(to)];
  if (before !== null && after !== null && after < before) found.push(`the ${what} fell from ${before} to ${after}`);
  for (const change of changes) {
    if (change.kind === 'egress' && isContact(change.to) && !isContact(change.from))
      found.push(`${change.subject} was newly contacted`);
  }
  return found;
}
