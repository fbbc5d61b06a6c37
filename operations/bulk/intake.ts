import { type ErrorData, ProbesealError } from '../../schema/errors.ts';
import type { RunOpener } from '../../store/open.ts';
import { type Admission, commitRuns, discard, type StagedRun } from '../../store/sqlite/admit.ts';
import type { Attempt } from './task.ts';

export interface Admitted extends Admission {
  /** What the run came from. */
  readonly path: string;
}

/** A path of which nothing was stored. */
export interface Refusal {
  readonly path: string;
  readonly error: ErrorData;
}

/** What `archive`, `import` or `pull` did with each path that it was given. */
export interface Intake<Stored> {
  /** Each is durable. */
  readonly runs: readonly Stored[];
  readonly refused: readonly Refusal[];
}

/** What is known of a run before it is committed. */
type Unadmitted<Stored> = Omit<Stored, keyof Admitted>;

export interface Prepared<Stored> {
  readonly staged: StagedRun;
  readonly about: Unadmitted<Stored>;
}

/** A commit costs several syncs whatever its size, so runs share one, up to this many bytes or runs. */
const COMMIT_BYTES = 8 * 2 ** 20;
const COMMIT_RUNS = 64;

const sizeOf = ({ objects }: StagedRun): number =>
  objects.reduce((sum, object) => sum + ('bytes' in object ? object.bytes.length : COMMIT_BYTES), 0);

/** Commits prepared runs in order. If the store itself fails, the result still names every run that is durable. */
export async function takeIn<Stored>(
  attempts: AsyncIterable<Attempt<Prepared<Stored>>>,
  opener: RunOpener,
): Promise<Intake<Unadmitted<Stored> & Admitted>> {
  const runs: (Unadmitted<Stored> & Admitted)[] = [];
  const refused: Refusal[] = [];
  let waiting: (Prepared<Stored> & { path: string })[] = [];
  let bytes = 0;

  async function commit(): Promise<void> {
    const batch = waiting;
    [waiting, bytes] = [[], 0];
    if (batch.length === 0) return;
    try {
      const admissions = commitRuns(
        await opener.store({ create: true }),
        batch.map(({ staged }) => staged),
      );
      for (const [index, admission] of admissions.entries()) {
        const prepared = batch[index];
        if (prepared) runs.push({ path: prepared.path, ...prepared.about, ...admission });
      }
    } catch (error) {
      if (!(error instanceof ProbesealError)) throw error;
      for (const { path } of batch) refused.push({ path, error: error.toJSON() });
    }
  }

  try {
    for await (const attempt of attempts) {
      if ('error' in attempt) {
        refused.push({ path: attempt.item, error: attempt.error });
        continue;
      }
      waiting.push({ path: attempt.item, ...attempt.result });
      bytes += sizeOf(attempt.result.staged);
      if (bytes >= COMMIT_BYTES || waiting.length >= COMMIT_RUNS) await commit();
    }
    await commit();
    return { runs, refused };
  } finally {
    discard(waiting.flatMap(({ staged }) => staged.objects));
  }
}
