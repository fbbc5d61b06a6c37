import { runIdOf } from '../../schema/cid.ts';
import { purgedDigests } from '../../schema/log-entry.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { isCorruption } from '../../store/sqlite/database.ts';
import type { Store } from '../../store/sqlite/store.ts';
import type { Task } from '../bulk/task.ts';

export interface Damage {
  readonly kind: 'object' | 'manifest' | 'attachments' | 'index' | 'log' | 'database';
  /** Which fault of the log it is. */
  readonly code?: string;
  readonly message: string;
  /** The run and the file that it affects, where it affects one. */
  readonly run?: string;
  readonly file?: string;
  readonly hint: string;
}

interface RunCheck {
  readonly damage: readonly Damage[];
  /** The rows of the objects that were rehashed, and their total size. */
  readonly objects: readonly number[];
  readonly bytes: number;
}

export const IMPORT_TO_REPAIR = 'Import a good bundle of the run, or archive its folder again, to repair it.';
export const REINDEX_TO_REPAIR = 'Run "probeseal reindex".';

function isIndexed(store: Store, run: string): boolean {
  try {
    return store.index.isSound(run);
  } catch (error) {
    if (isCorruption(error)) return false;
    throw error;
  }
}

function checkRun(store: Store, run: string): RunCheck {
  const { manifestBytes, attachments, faults } = store.source(run);
  const damage: Damage[] = faults.map((message) => ({ kind: 'attachments', run, message, hint: IMPORT_TO_REPAIR }));
  if (!isIndexed(store, run))
    damage.push({ kind: 'index', run, message: 'its index row is missing or damaged', hint: REINDEX_TO_REPAIR });
  if (runIdOf(manifestBytes) !== run) {
    damage.push({ kind: 'manifest', run, message: 'its manifest does not hash to its id', hint: IMPORT_TO_REPAIR });
    return { damage, objects: [], bytes: 0 };
  }

  const { manifest, faults: invalid } = decodeManifest(manifestBytes);
  for (const fault of invalid)
    damage.push({ kind: 'manifest', run, message: `its manifest is invalid: ${fault}`, hint: IMPORT_TO_REPAIR });
  const purged = purgedDigests(attachments.corrections);
  const objects: number[] = [];
  let bytes = 0;
  for (const file of manifest.files) {
    const { seq, state } = store.objects.check(file);
    if (seq !== undefined) objects.push(seq);
    if (state === 'intact') bytes += file.size;
    else if (state === 'damaged' || !purged.has(file.sha256)) {
      const message = state === 'damaged' ? `${file.path} does not match its digest` : `${file.path} is missing`;
      damage.push({ kind: 'object', run, file: file.path, message, hint: IMPORT_TO_REPAIR });
    }
  }
  return { damage, objects, bytes };
}

export const fsckTask: Task<undefined, RunCheck> = {
  name: 'fsck',
  batch: 25,
  async run(id, runs) {
    const store = await runs.store();
    return store.database.read(() => checkRun(store, id));
  },
};
