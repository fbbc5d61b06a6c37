import { readCheckpoint } from '../schema/checkpoint.ts';
import { isCorruption } from './database.ts';
import { readNamedFile } from './disk.ts';
import { checkLog } from './fsck-log.ts';
import { type Damage, fsckTask, IMPORT_TO_REPAIR, REINDEX_TO_REPAIR } from './fsck-run.ts';
import { type StoreLocation, withRuns } from './open.ts';
import { inParallel } from './parallel.ts';
import type { ProgressOption } from './progress.ts';
import type { Store } from './store.ts';

export interface FsckOptions extends StoreLocation, ProgressOption {
  /** The path of an earlier checkpoint of this store, which its log must extend. */
  readonly since?: string | undefined;
}

export interface FsckResult {
  readonly ok: boolean;
  readonly runs: number;
  readonly objects: number;
  /** Of the runs' files, counting a shared file each time. */
  readonly bytes: number;
  /** The size of the checkpoint that the log was held against. */
  readonly since: number | null;
  readonly damage: readonly Damage[];
}

const RESCUE =
  'Run "probeseal reindex". If the damage stays, restore a backup, or export each intact run into a new store.';

/** A broken page ends one part of the check, and the others go on. */
function surviving(part: () => Damage[]): Damage[] {
  try {
    return part();
  } catch (error) {
    if (!isCorruption(error)) throw error;
    return [{ kind: 'database', message: error.message, hint: RESCUE }];
  }
}

function checkPages({ database }: Store): Damage[] {
  const rows = database.all<{ integrity_check: string }>('PRAGMA integrity_check(10)');
  const faults = rows
    .flatMap((row) => row.integrity_check.split('\n'))
    .filter((text) => text !== 'ok' && !text.startsWith('***'));
  return faults.map((fault) => ({ kind: 'database', message: `SQLite reports: ${fault}`, hint: RESCUE }));
}

function checkSurplusRows({ database }: Store): Damage[] {
  const rows = database.all<{ run: string }>('SELECT run FROM run_index WHERE run NOT IN (SELECT run FROM runs)');
  return rows.map(({ run }) => ({
    kind: 'index',
    run,
    message: 'it is indexed, but not stored',
    hint: REINDEX_TO_REPAIR,
  }));
}

/** Rehashes every manifest and object, and checks the index, the log and the database's pages. It reports all that it finds. */
export const fsck = (options: FsckOptions = {}): Promise<FsckResult> =>
  withRuns(options, async (runs) => {
    const since = options.since === undefined ? undefined : readCheckpoint(readNamedFile(options.since));
    const store = await runs.store();
    const ids: string[] = [];
    const unclaimed = new Set<number>();
    const damage = surviving(() =>
      store.database.read(() => {
        for (const id of store.runIds()) ids.push(id);
        for (const { seq } of store.database.all<{ seq: number }>('SELECT seq FROM objects WHERE NOT erased'))
          unclaimed.add(seq);
        return [];
      }),
    );
    const objects = unclaimed.size;
    let bytes = 0;

    for await (const attempt of inParallel(fsckTask, ids, runs, undefined, options.onProgress)) {
      if ('error' in attempt) {
        damage.push({ kind: 'database', run: attempt.item, message: attempt.error.message, hint: attempt.error.hint });
        continue;
      }
      damage.push(...attempt.result.damage);
      bytes += attempt.result.bytes;
      for (const seq of attempt.result.objects) unclaimed.delete(seq);
    }
    damage.push(...surviving(() => checkLog(store, since)));
    const strays = () =>
      [...unclaimed].filter((seq) => store.database.get('SELECT 1 FROM objects WHERE seq = ? AND NOT erased', seq))
        .length;
    const checkStrays = (): Damage[] =>
      damage.length === 0 && strays() > 0
        ? [{ kind: 'object', message: `objects that belong to no run: ${strays()}`, hint: IMPORT_TO_REPAIR }]
        : [];
    for (const part of [checkStrays, checkSurplusRows, checkPages]) damage.push(...surviving(() => part(store)));
    return { ok: damage.length === 0, runs: ids.length, objects, bytes, since: since?.size ?? null, damage };
  });
