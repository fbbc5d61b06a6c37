import type { ErrorData } from '../schema/errors.ts';
import { type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { repairIndexPages } from '../store/sqlite/index-pages.ts';
import { deriveIndexRow } from '../store/sqlite/index-row.ts';
import type { IndexRow } from '../store/sqlite/run-index.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';
import type { Unreadable } from './common/unreadable.ts';

export interface ReindexResult {
  readonly runs: number;
  readonly unreadable: readonly Unreadable[];
}

export const reindexTask: Task<undefined, IndexRow> = {
  name: 'reindex',
  batch: 4,
  run: async (id, runs) => deriveIndexRow((await runs.store()).source(id)),
};

/** Makes the index anew from the evidence. Readers see the old one until the new one is whole. */
export const reindex = (options: StoreLocation & ProgressOption = {}): Promise<ReindexResult> =>
  withRuns(options, async (runs) => {
    const store = await runs.store();
    repairIndexPages(store.database);
    const rows = new Map<string, IndexRow>();
    const unreadable = new Map<string, ErrorData>();
    let logged = store.log.size;
    let stale = [...store.runIds()];

    // Whatever other writers log meanwhile is read in another round, so that their rows are not lost.
    do {
      for await (const attempt of inParallel(reindexTask, stale, runs, undefined, options.onProgress)) {
        if ('result' in attempt) rows.set(attempt.item, attempt.result);
        else unreadable.set(attempt.item, attempt.error);
      }
      stale = store.database.write(() => {
        const since = store.log.page(logged, store.log.size - logged).map(({ entry }) => entry);
        logged += since.length;
        if (since.some(({ kind }) => kind === 'purge')) return [...store.runIds()];
        if (since.length > 0) return since.map(({ run }) => run);
        store.index.clear();
        for (const row of rows.values()) store.index.put(row);
        return [];
      });
    } while (stale.length > 0);
    return { runs: rows.size, unreadable: [...unreadable].map(([run, error]) => ({ run, error })) };
  });
