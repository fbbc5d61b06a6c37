import { LIMITS } from '../schema/limits.ts';
import { plural } from '../schema/words.ts';
import { type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { isCorruption } from '../store/sqlite/database.ts';
import { pageFaults } from '../store/sqlite/index-pages.ts';
import type { Store } from '../store/sqlite/store.ts';
import { HUGE_BYTES } from '../store/system/disk.ts';
import { collectEarly } from '../store/system/memory.ts';
import { inParallel } from './bulk/pool.ts';
import { checkpointIfNamed } from './common/named-files.ts';
import { findLogDamage } from './fsck/log.ts';
import { type Damage, fsckTask, IMPORT_TO_REPAIR, REINDEX_TO_REPAIR } from './fsck/run.ts';

interface FsckOptions extends StoreLocation, ProgressOption {
  /** The path of an earlier checkpoint of this store, which its log must extend. */
  readonly since?: string | undefined;
}

export interface FsckResult {
  readonly ok: boolean;
  readonly runs: number;
  readonly objects: number;
  /** Of the runs' files, counting a shared file each time. */
  readonly bytes: number;
  /** The size of the checkpoint that the log was compared with. */
  readonly since: number | null;
  readonly damage: readonly Damage[];
}

const RESCUE =
  'Run "probeseal reindex". If the damage stays, restore a backup, or export each intact run into a new store.';

/** A broken database page ends only this part of the check. The other parts go on. */
function unlessCorrupt(part: () => Damage[]): Damage[] {
  try {
    return part();
  } catch (error) {
    if (!isCorruption(error)) throw error;
    return [{ kind: 'database', message: error.message, hint: RESCUE }];
  }
}

const checkPages = ({ database }: Store): Damage[] =>
  pageFaults(database).map((fault) => ({ kind: 'database', message: `SQLite reports: ${fault}`, hint: RESCUE }));

function checkSurplusRows({ database }: Store): Damage[] {
  const rows = database.all<{ run: string }>('SELECT run FROM run_index WHERE run NOT IN (SELECT run FROM runs)');
  return rows.map(({ run }) => ({
    kind: 'index',
    run,
    message: 'it is indexed, but not stored',
    hint: REINDEX_TO_REPAIR,
  }));
}

/** The runs and the last row of the objects at one moment. If a broken page hides some runs, the index may still name them. */
function takeInventory(store: Store): { ids: Set<string>; lastObject: number; damage: Damage[] } {
  const ids = new Set<string>();
  let lastObject = 0;
  const damage = unlessCorrupt(() =>
    store.database.read(() => {
      for (const id of store.runIds()) ids.add(id);
      lastObject = store.objects.lastRow;
      return [];
    }),
  );
  if (damage.length === 0) return { ids, lastObject, damage };
  unlessCorrupt(() => {
    for (const { run } of store.index.list()) ids.add(run);
    return [];
  });
  return { ids, lastObject, damage };
}

/** `claimed` has a 1 for each row that some run's check has read. */
function checkStrays({ database }: Store, claimed: Uint8Array): Damage[] {
  const isLive = (seq: number) => database.get('SELECT 1 FROM objects WHERE seq = ? AND NOT erased', seq) !== undefined;
  const strays = claimed.reduce((count, mark, seq) => count + Number(mark === 0 && isLive(seq)), 0);
  const message = `${plural(strays, 'object')} of no stored run`;
  return strays > 0 ? [{ kind: 'object', message, hint: IMPORT_TO_REPAIR }] : [];
}

/** Rehashes every manifest and object, and checks the index, the log and the database's pages. It reports all that it finds. */
export const fsck = (options: FsckOptions = {}): Promise<FsckResult> =>
  withRuns(options, async (runs) => {
    const since = checkpointIfNamed(options.since);
    const store = await runs.store();
    const { ids, lastObject, damage } = takeInventory(store);
    const claimed = new Uint8Array(Math.min(lastObject + 1, ids.size * LIMITS.filesInRun + 2));
    let bytes = 0;

    for await (const attempt of inParallel(fsckTask, [...ids], runs, undefined, options.onProgress)) {
      if ('error' in attempt) {
        const { code, message, hint } = attempt.error;
        // The usual hint for these errors is to run fsck, which is no help here.
        const remedy = code === 'damaged' || code === 'not-found' ? RESCUE : hint;
        damage.push({ kind: 'database', run: attempt.item, message, hint: remedy });
        continue;
      }
      damage.push(...attempt.result.damage);
      bytes += attempt.result.bytes;
      // Only now, because starting a worker thread resets this setting.
      if (bytes > HUGE_BYTES) collectEarly();
      for (const seq of attempt.result.objects) claimed[seq] = 1;
    }
    damage.push(...unlessCorrupt(() => findLogDamage(store, since)));
    if (damage.length === 0) damage.push(...checkStrays(store, claimed));
    for (const part of [checkSurplusRows, checkPages]) damage.push(...unlessCorrupt(() => part(store)));
    const objects = claimed.reduce((count, mark) => count + mark, 0);
    return { ok: damage.length === 0, runs: ids.size, objects, bytes, since: since?.size ?? null, damage };
  });
