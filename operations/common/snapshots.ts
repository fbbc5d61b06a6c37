import type { Snapshot } from '../../diff/snapshot.ts';
import type { RunOpener } from '../../store/open.ts';
import type { Progress } from '../../store/progress.ts';
import type { IndexRow } from '../../store/sqlite/run-index.ts';
import { getSnapshot } from '../../store/sqlite/run-snapshots.ts';
import { inParallel } from '../bulk/pool.ts';
import type { Unreadable } from './unreadable.ts';

/** What the index would say of each run if it were made now. */
export async function readAgain(opener: RunOpener, ids: readonly string[], onProgress?: Progress) {
  const rows = new Map<string, IndexRow>();
  const unreadable: Unreadable[] = [];
  if (ids.length === 0) return { rows, unreadable };
  // Imported here, so that a command that only reads the index does not load the checks.
  const { reindexTask } = await import('../reindex.ts');
  for await (const attempt of inParallel(reindexTask, ids, opener, undefined, onProgress)) {
    if ('result' in attempt) rows.set(attempt.item, attempt.result);
    else unreadable.push({ run: attempt.item, error: attempt.error });
  }
  return { rows, unreadable };
}

/** The snapshots that the index holds of these runs. probeseal 1.0 wrote none. */
export async function indexedSnapshots(opener: RunOpener, ids: readonly string[]): Promise<Map<string, Snapshot>> {
  const { database } = await opener.store();
  const entryOf = (id: string, snapshot = getSnapshot(database, id)) => (snapshot ? [[id, snapshot] as const] : []);
  return new Map(database.read(() => ids.flatMap((id) => entryOf(id))));
}
