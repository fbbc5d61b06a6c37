// What moved between two runs, from their snapshots alone. A diff says more: it reads the steps and bodies too.
import { changeOf, union } from './collector.ts';
import { compareHosts } from './hosts.ts';
import type { Change, ChangeKind, Plain, Sides } from './model.ts';
import { findRegressions } from './regressions.ts';
import type { Snapshot } from './snapshot.ts';

interface Movement {
  /** How far the score moved; `null` if either is unknown. */
  readonly points: number | null;
  /** Those of a diff's changes that concern the judgement, the level, the rubric and the hosts. */
  readonly changes: readonly Change[];
  /** As a diff gives them. The target regressed if there is one. */
  readonly regressions: readonly string[];
}

const differ = (kind: ChangeKind, subject: string, from: Plain | undefined, to: Plain | undefined): Change[] =>
  from === to ? [] : [changeOf(kind, subject, from ?? undefined, to ?? undefined)];

function pointChanges({ from, to }: Sides<Snapshot>): Change[] {
  const [a, b] = [new Map(Object.entries(from.rungs)), new Map(Object.entries(to.rungs))];
  if (a.size === 0 || b.size === 0) return [];
  const listed = (kind: ChangeKind, before: readonly string[], after: readonly string[]) =>
    union(before, after).flatMap((name) => differ(kind, name, before.includes(name), after.includes(name)));
  return [
    ...union(a.keys(), b.keys()).flatMap((name) => differ('rung', name, a.get(name), b.get(name))),
    ...listed('bonus', from.bonuses, to.bonuses),
    ...listed('finding', from.findings, to.findings),
  ];
}

/** Lack of evidence is never a change: each part is compared only if both runs state it. */
export function movementBetween(from: Snapshot, to: Snapshot): Movement {
  const runs = { from, to };
  const stated = (kind: 'verdict' | 'score' | 'level' | 'rubric') =>
    from[kind] === null || to[kind] === null ? [] : differ(kind, kind, from[kind], to[kind]);
  const blockersKnown = [from, to].every(({ verdict, blockerKnown }) => verdict !== null && blockerKnown);
  const changes = [
    ...stated('verdict'),
    ...(blockersKnown ? differ('blocker', 'blocker', from.blocker, to.blocker) : []),
    ...stated('score'),
    ...stated('level'),
    ...stated('rubric'),
    ...pointChanges(runs),
    ...compareHosts(runs).changes,
  ];
  const points = from.score === null || to.score === null ? null : to.score - from.score;
  return { points, changes, regressions: findRegressions(runs, changes) };
}
