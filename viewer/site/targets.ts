import { repeatsAmong } from '../../diff/repeats.ts';
import { groupBy } from '../../evidence/groups.ts';
import { compareTargets } from '../../operations/common/target-order.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { compareText } from '../../schema/paths.ts';

export interface Target {
  /** `null` gathers the runs that name no target. */
  readonly name: string | null;
  /** Oldest first. */
  readonly runs: readonly SiteRun[];
  /** Those that are neither retracted nor give way to another archive of their transcript, as for `SLUG@latest`. */
  readonly standing: readonly SiteRun[];
  /** For each run that gives way, the id of the one that counts. */
  readonly repeats: ReadonlyMap<string, string>;
}

const repeatsIn = (logged: readonly SiteRun[]) => repeatsAmong(logged.filter(({ retraction }) => !retraction));

/** `logged` is in the order of the log. `repeats` may be of the whole site, since a correction can change a run's slug. */
export function targetOf(name: string | null, logged: readonly SiteRun[], repeats = repeatsIn(logged)): Target {
  const runs = logged.toSorted((a, b) => compareText(a.started ?? '', b.started ?? ''));
  return { name, runs, repeats, standing: runs.filter(({ run, retraction }) => !retraction && !repeats.has(run)) };
}

/** Each run with the one that it is compared with: the last before it that stands, and is of another probe. */
export function* withPredecessors({ name, runs, standing }: Target): Generator<[SiteRun, SiteRun | undefined]> {
  const stands = new Set(standing);
  const earlier: SiteRun[] = [];
  for (const run of runs) {
    yield [run, earlier.findLast(({ transcript }) => transcript === null || transcript !== run.transcript)];
    // Runs that name no target have nothing to do with each other.
    if (name !== null && stands.has(run)) earlier.push(run);
  }
}

/** By name, with the runs that name no target last. */
export function targetsOf(logged: readonly SiteRun[]): Target[] {
  const repeats = repeatsIn(logged);
  return groupBy(logged, ({ target }) => target)
    .map((runs) => targetOf(runs[0].target, runs, repeats))
    .sort(({ name: a }, { name: b }) => Number(a === null) - Number(b === null) || compareTargets(a ?? '', b ?? ''));
}
