// Why the score moved.

import { carry } from '../rubric/carry.ts';
import { scoreMisfits, verdictMisfits } from '../rubric/misfits.ts';
import { lookUp } from '../rubric/names.ts';
import { score } from '../rubric/score.ts';
import { shortDigest } from '../schema/words.ts';
import { LISTS, rubricName } from './judgement.ts';
import type { ScoreMove, ScorePart, ScoreSplit, Sides } from './model.ts';
import type { Scoring } from './scoring.ts';

const minus = (to: number | null, from: number | null) => (to === null || from === null ? null : to - from);

/** What each thing adds to a run's score, by kind and name. */
function contributions({ judgement, rubric, scorecard }: Scoring): Map<string, ScorePart> {
  const parts: ScorePart[] = Array.from(judgement.rungs, ([subject, points]) => ({ kind: 'rung', subject, points }));
  for (const kind of ['bonus', 'finding'] as const) {
    for (const subject of judgement[LISTS[kind]]) {
      const worth = lookUp(rubric?.[LISTS[kind]], subject)?.points ?? null;
      parts.push({ kind, subject, points: kind === 'bonus' ? worth : minus(0, worth) });
    }
  }
  const { total = null, raw = null, cap } = scorecard ?? {};
  const points = minus(total, raw);
  if (points) parts.push({ kind: 'bound', subject: points > 0 ? 'floor' : total === cap ? 'cap' : 'maximum', points });
  return new Map(parts.map((part) => [`${part.kind} ${part.subject}`, part]));
}

function partsOf({ from, to }: Sides<Scoring>): ScorePart[] {
  if (from.judgement.rungs.size === 0 || to.judgement.rungs.size === 0) return [];
  const [a, b] = [contributions(from), contributions(to)];
  const scored = [from, to].every(({ scorecard }) => typeof scorecard?.total === 'number');
  const parts = [...new Map([...b, ...a])].flatMap(([key, part]) => {
    const [before = 0, after = 0] = [a.get(key)?.points, b.get(key)?.points];
    const unmoved = a.has(key) && b.has(key) && (before === null || after === null || before === after);
    return unmoved || (part.kind === 'bound' && !scored) ? [] : { ...part, points: minus(after, before) };
  });
  const order = ['rung', 'bonus', 'finding', 'bound'];
  return parts.sort((one, other) => order.indexOf(one.kind) - order.indexOf(other.kind));
}

const nameOf = (run: Scoring) => rubricName(run) ?? shortDigest(run.rubricPin ?? '');

/** What `run` would score by the rubric of `judge`, or why that cannot be known. */
function scoreUnder(run: Scoring, judge: Scoring): number | string {
  const { rubric } = judge;
  if (!rubric || rubric.partial) return `rubric ${nameOf(judge)} is not at hand in full`;
  const { judgement, lost } = carry(run.judgement, run.rubric, rubric);
  const [misfit] = [...scoreMisfits(rubric, judgement), ...verdictMisfits(rubric, judgement)];
  const why = lost[0] ?? misfit?.message ?? 'it states no verdict';
  return (
    score(rubric, judgement, lost.length === 0).total ?? `rubric ${nameOf(judge)} cannot score the other run (${why})`
  );
}

/**
 * Scores both runs by one rubric, to separate the target's change from the rubric's. With a cap, the answer depends on
 * which rubric is used, so the older run's is tried first, in whichever order the runs were given.
 */
function splitOf({ from, to }: Sides<Scoring>): ScoreSplit | null {
  if (!from.rubricPin || !to.rubricPin || from.rubricPin === to.rubricPin) return null;
  const points = minus(to.total, from.total);
  if (points === null) return { impossible: 'a score is unknown' };
  const forward = from.started === to.started ? from.rubricPin < to.rubricPin : (from.started ?? 0) < (to.started ?? 0);
  const reasons: string[] = [];
  for (const judge of forward ? [from, to] : [to, from]) {
    const [before, after] = [scoreUnder(from, judge), scoreUnder(to, judge)];
    if (typeof before === 'number' && typeof after === 'number')
      return { target: after - before, rubric: points - (after - before), under: nameOf(judge) };
    reasons.push(String(typeof before === 'string' ? before : after));
  }
  return { impossible: reasons.join(', and ') };
}

export const explainMove = (runs: Sides<Scoring>): ScoreMove => ({
  points: minus(runs.to.total, runs.from.total),
  parts: partsOf(runs),
  split: splitOf(runs),
});
