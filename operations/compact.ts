import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ProbesealError } from '../schema/errors.ts';
import { type StoreLocation, withStore } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { deflateRows } from '../store/sqlite/compact.ts';
import { pageFaults } from '../store/sqlite/index-pages.ts';
import type { Store } from '../store/sqlite/store.ts';
import { explainError } from '../store/system/errors.ts';

export interface CompactResult {
  /** How many objects were deflated now. */
  readonly deflated: number;
  /** The store's size in bytes. */
  readonly before: number;
  readonly after: number;
}

function sizeOf({ folder, database }: Store): number {
  const objects = join(folder, 'objects');
  const names = statSync(objects, { throwIfNoEntry: false }) ? readdirSync(objects) : [];
  const paths = [database.path, ...names.map((name) => join(objects, name))];
  return paths.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
}

/** Copying a broken tree could lose rows that a rescue would still find. */
function refuseBrokenPages({ database }: Store): void {
  const details = pageFaults(database);
  if (details.length === 0) return;
  throw new ProbesealError('damaged', `${database.path} has damaged pages, so nothing was compacted`, {
    file: database.path,
    details,
    hint: 'Run "probeseal fsck" to see what is affected and how to repair it.',
  });
}

/** Deflates whatever is plain in a store, and gives back the room. Cut off at any point, it leaves a whole store. */
export const compact = (options: StoreLocation & ProgressOption = {}): Promise<CompactResult> =>
  withStore(options, async (store) => {
    const { database, objects } = store;
    refuseBrokenPages(store);
    const before = sizeOf(store);
    const last = objects.lastRow;
    let deflated = deflateRows(database, (seq) => options.onProgress?.(Math.min(seq, last), last));
    database.vacuum();
    const large = database.all<{ sha256: string }>('SELECT sha256 FROM objects WHERE bytes IS NULL AND NOT erased');
    try {
      for (const { sha256 } of large) if (await objects.deflateFile(sha256)) deflated++;
    } catch (error) {
      throw explainError(error, store.folder);
    }
    return { deflated, before, after: sizeOf(store) };
  });
