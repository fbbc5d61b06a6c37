import type { Rung } from '../schema/generated/rubric.ts';
import { foldName, lookUp } from './names.ts';
import type { Rubric } from './read.ts';
import type { Judgement } from './scorecard.ts';

/** A judgement in another rubric's terms. */
interface Carried {
  readonly judgement: Judgement;
  /** For each rung that could not be carried over although the new ladder has a rung of the same points: why not. */
  readonly lost: readonly string[];
}

const nameIn = (rung: Rung, key: 'id' | 'label'): string | undefined => {
  const name = rung[key];
  return typeof name === 'string' || typeof name === 'number' ? foldName(String(name)) || undefined : undefined;
};

/** The one rung of the ladder with the same id or, failing that, the same label. */
function namesakeOf(rung: Rung, ladder: readonly Rung[]): Rung | undefined {
  for (const key of ['id', 'label'] as const) {
    const name = nameIn(rung, key);
    const same = name === undefined ? [] : ladder.filter((other) => nameIn(other, key) === name);
    if (same.length === 1) return same[0];
  }
  return undefined;
}

/** What a rung of `points` is worth on the new ladder, or why that cannot be told. */
function carryRung(points: number, before: readonly Rung[], after: readonly Rung[]): number | string {
  const candidates = before.filter((rung) => rung.points === points);
  const worths = new Set(candidates.map((rung) => namesakeOf(rung, after)?.points ?? points));
  if (worths.size > 1) return `several rungs were worth ${points}, and are no longer worth the same`;
  if (candidates.some((rung) => namesakeOf(rung, after))) return [...worths][0] ?? points;
  const taken = new Set(before.map((rung) => namesakeOf(rung, after)));
  const alike = after.filter((rung) => rung.points === points);
  const replaced = candidates.length > 0 && alike.length > 0 && alike.every((rung) => taken.has(rung));
  return replaced ? `the rung of ${points} is gone, and another is now worth that` : points;
}

/**
 * A rung that keeps its id or its label is the same rung, whatever it is now worth. One that keeps neither is matched
 * by its points, and is never moved to a nearby rung.
 */
export function carry(judgement: Judgement, from: Rubric | undefined, to: Rubric): Carried {
  const lost: string[] = [];
  const rungs = new Map(judgement.rungs);
  for (const [name, points] of judgement.rungs) {
    const ladderOf = (rubric?: Rubric) => lookUp(rubric?.dimensions, name)?.rungs ?? [];
    const carried = carryRung(points, ladderOf(from), ladderOf(to));
    if (typeof carried === 'number') rungs.set(name, carried);
    else lost.push(`in \`${name}\`, ${carried}`);
  }
  return { judgement: { ...judgement, rungs }, lost };
}
