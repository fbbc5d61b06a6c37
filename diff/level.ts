import type { Run } from '../evidence/run.ts';
import { isBelow } from '../schema/report.ts';
import { type ChangeCollector, changeOf } from './collector.ts';
import type { RunSummary, Sides } from './model.ts';

/**
 * Lack of evidence is never a change. So levels are compared only if both runs have one, and profiles only if both have
 * an entry to read through one.
 */
export function compareLevels(collector: ChangeCollector, runs: Sides<Run>, { from, to }: Sides<RunSummary>): void {
  if (from.level && to.level && from.level !== to.level)
    collector.add(changeOf('level', 'level', from.level, to.level));
  if (runs.from.entry && runs.to.entry && from.profile !== to.profile)
    collector.add(changeOf('profile', 'profile', from.profile ?? undefined, to.profile ?? undefined));
}

/** Says so if the level fell. A run that is not verified has none, which is below every level. */
export const fallsOf = ({ from, to }: Sides<RunSummary>): string[] =>
  isBelow(to.level, from.level) ? [`the level fell from ${from.level} to ${to.level ?? `none (${to.outcome})`}`] : [];
