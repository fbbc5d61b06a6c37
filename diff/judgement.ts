import { lookUp } from '../rubric/names.ts';
import { titleOf } from '../rubric/read.ts';
import { type ChangeCollector, changeOf, union, whichRun } from './collector.ts';
import { type Change, type ChangeKind, type Plain, PUBLISHED_SCORE, type Sides } from './model.ts';
import type { Scoring } from './scoring.ts';

interface Reading {
  readonly value: Plain | undefined;
  readonly wording?: string | undefined;
  readonly reason?: string | undefined;
}

const sidesOf = (from?: string, to?: string): Sides<string | null> => ({ from: from ?? null, to: to ?? null });

function compare(kind: ChangeKind, subject: string, runs: Sides<Scoring>, read: (run: Scoring) => Reading): Change[] {
  const [from, to] = [read(runs.from), read(runs.to)];
  if (from.value === to.value) return [];
  return [
    {
      ...changeOf(kind, subject, from.value, to.value),
      ...((from.wording ?? to.wording) && { wording: sidesOf(from.wording, to.wording) }),
      ...((from.reason ?? to.reason) && { reasons: sidesOf(from.reason, to.reason) }),
    },
  ];
}

const rungWording = ({ rubric, judgement }: Scoring, dimension: string): string | undefined =>
  lookUp(rubric?.dimensions, dimension)?.rungs.find(({ points }) => points === judgement.rungs.get(dimension))?.label;

/** Such as "example 1.0". */
export const rubricName = ({ rubric, basis }: Scoring): string | undefined =>
  (basis !== 'shipped' && rubric && titleOf(rubric)) || undefined;

const namedChanges = (runs: Sides<Scoring>, kind: 'verdict' | 'blocker'): Change[] =>
  compare(kind, kind, runs, ({ judgement, rubric }) => ({
    value: judgement[kind],
    wording: lookUp(rubric?.[`${kind}s`], judgement[kind])?.label,
  }));

const rungChanges = (runs: Sides<Scoring>): Change[] =>
  union(runs.from.judgement.rungs.keys(), runs.to.judgement.rungs.keys()).flatMap((name) =>
    compare('rung', name, runs, (run) => ({
      value: run.judgement.rungs.get(name),
      wording: rungWording(run, name),
      reason: run.reasons.get(name),
    })),
  );

export const LISTS = { bonus: 'bonuses', finding: 'findings' } as const;

function adjustmentChanges(runs: Sides<Scoring>, kind: keyof typeof LISTS): Change[] {
  const list = LISTS[kind];
  return union(runs.from.judgement[list], runs.to.judgement[list]).flatMap((name) =>
    compare(kind, name, runs, ({ judgement, rubric, reasons }) => ({
      value: judgement[list].includes(name),
      wording: lookUp(rubric?.[list], name)?.label,
      reason: reasons.get(name),
    })),
  );
}

/** A change in the published score is listed only if some run publishes another score than it earns. */
function publishedChanges(runs: Sides<Scoring>): Change[] {
  const both = [runs.from, runs.to];
  if (both.some(({ publishedScore }) => publishedScore === undefined)) return [];
  if (both.every(({ publishedScore, total }) => publishedScore === total)) return [];
  return compare('score', PUBLISHED_SCORE, runs, ({ publishedScore }) => ({ value: publishedScore }));
}

/** Whether a run gives a blocker, or says that it has none. Prose may name one in words that no reader knows. */
export const settlesBlocker = ({ judgement, rubric, open }: Scoring): boolean =>
  judgement.blocker !== undefined ||
  !(open.some(({ topic }) => topic === 'blocker') || lookUp(rubric?.verdicts, judgement.verdict)?.needs_blocker);

/** Each part of the judgement is compared only if both runs state it. */
export function compareJudgements(collector: ChangeCollector, runs: Sides<Scoring>): void {
  const add = (what: string, changes: readonly Change[], stated: (run: Scoring) => boolean) => {
    const [lacksA, lacksB] = [!stated(runs.from), !stated(runs.to)];
    if (lacksA || lacksB) collector.skip(what, `unknown in ${whichRun(lacksA, lacksB)}`);
    else for (const change of changes) collector.add(change);
  };
  const judged = ({ judgement }: Scoring) => judgement.verdict !== undefined;
  const score = compare('score', 'score', runs, ({ total }) => ({ value: total }));
  const rubric = compare('rubric', 'rubric', runs, (run) => ({ value: run.rubricPin, wording: rubricName(run) }));
  const vector = [...rungChanges(runs), ...adjustmentChanges(runs, 'bonus'), ...adjustmentChanges(runs, 'finding')];
  add('the verdict', namedChanges(runs, 'verdict'), judged);
  add('the blocker', namedChanges(runs, 'blocker'), (run) => judged(run) && settlesBlocker(run));
  add('the score', [...score, ...publishedChanges(runs)], ({ total }) => total !== null);
  add('the rubric', rubric, ({ rubricPin }) => rubricPin !== undefined);
  add('the rungs', vector, ({ judgement }) => judgement.rungs.size > 0);
}
