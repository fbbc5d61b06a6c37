import { groupBy } from '../evidence/groups.ts';
import type { Outcome } from '../schema/report.ts';

interface Archived {
  readonly run: string;
  /** Its sha256. */
  readonly transcript: string | null;
  readonly outcome: Outcome;
}

/**
 * One probe counts once, however often its transcript was archived: as the first archive that is verified or, failing
 * that, as the first. So a corrected run takes the place of a failed one, but one that only leaves evidence out does not.
 * Takes the runs that are not retracted, in the order of the log, and maps each that gives way to the one that counts.
 */
export function repeatsAmong(runs: readonly Archived[]): Map<string, string> {
  const repeats = new Map<string, string>();
  for (const archives of groupBy(runs, ({ run, transcript }) => transcript ?? run)) {
    const counted = archives.find(({ outcome }) => outcome === 'verified') ?? archives[0];
    for (const { run } of archives) if (run !== counted.run) repeats.set(run, counted.run);
  }
  return repeats;
}
