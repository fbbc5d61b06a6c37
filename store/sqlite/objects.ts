import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { cidOfDigest } from '../../schema/cid.ts';
import { type Digest, digestChunksSync, sameDigest } from '../../schema/digest.ts';
import { fileContent, syncFolder, writeAll } from '../system/disk.ts';
import { abandonedFiles, stagingPath } from '../system/staging.ts';
import { type Database, isCorruption } from './database.ts';

/** A larger object, or one of a run too crowded to hold in memory, is a file named by its CID. The rest are rows. */
export const INLINE_BYTES = 2 ** 20;

/** Verified bytes on their way in: in memory, or synced to a file under the store's tmp/. */
export type StagedObject = { readonly sha256: string } & (
  | { readonly bytes: Uint8Array }
  | { readonly file: string; readonly replacesDamage: boolean }
);

/** Overwrites a file before unlinking it. */
function shred(path: string): void {
  const descriptor = openSync(path, 'r+');
  try {
    const zeros = new Uint8Array(INLINE_BYTES);
    for (let left = fstatSync(descriptor).size; left > 0; left -= zeros.length)
      writeAll(descriptor, zeros.subarray(0, left));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  rmSync(path);
}

/** The bytes of every stored file, by sha256. */
export class Objects {
  readonly #database: Database;
  readonly #store: string;
  readonly #folder: string;

  constructor(database: Database) {
    this.#database = database;
    this.#store = dirname(database.path);
    this.#folder = join(this.#store, 'objects');
  }

  #fileOf(sha256: string): string {
    return join(this.#folder, cidOfDigest('raw', sha256).toString());
  }

  /** `seq` is the object's row. One on a broken page of the database reads as empty, and so as damaged. */
  readUnverified(sha256: string): { seq?: number; chunks: Iterable<Uint8Array> } | undefined {
    try {
      const row = this.#database.get<{ seq: number; bytes: Uint8Array | null }>(
        'SELECT seq, bytes FROM objects WHERE sha256 = ? AND NOT erased',
        sha256,
      );
      if (!row) return undefined;
      if (row.bytes !== null)
        return { seq: row.seq, chunks: [row.bytes instanceof Uint8Array ? row.bytes : new Uint8Array()] };
      const stats = statSync(this.#fileOf(sha256), { throwIfNoEntry: false });
      return stats && { seq: row.seq, chunks: fileContent(this.#fileOf(sha256), stats).chunks() };
    } catch (error) {
      if (isCorruption(error)) return { chunks: [] };
      throw error;
    }
  }

  /** Rehashes the object that holds a file. */
  check(file: Digest): {
    seq?: number | undefined;
    state: 'intact' | 'damaged' | 'missing';
  } {
    const held = this.readUnverified(file.sha256);
    if (!held) return { state: 'missing' };
    return { seq: held.seq, state: sameDigest(digestChunksSync(held.chunks), file) ? 'intact' : 'damaged' };
  }

  /** Inside a write transaction and, for a staged file, inside `changingFiles`. */
  put(object: StagedObject): 'added' | 'held' | 'repaired' {
    const { sha256 } = object;
    const bytes = 'bytes' in object ? object.bytes : null;
    const added =
      this.#database.run('INSERT INTO objects (sha256, bytes) VALUES (?, ?) ON CONFLICT DO NOTHING', sha256, bytes) > 0;
    if ('file' in object) {
      const replaced = !added && !existsSync(this.#fileOf(sha256));
      if (mkdirSync(this.#folder, { recursive: true })) syncFolder(this.#store);
      renameSync(object.file, this.#fileOf(sha256));
      syncFolder(this.#folder);
      return added ? 'added' : replaced || object.replacesDamage ? 'repaired' : 'held';
    }
    if (added) return 'added';
    if (this.check({ sha256, size: object.bytes.length }).state === 'intact') return 'held';
    this.#database.run('UPDATE objects SET bytes = ? WHERE sha256 = ?', bytes, sha256);
    return 'repaired';
  }

  /**
   * Inside `changingFiles`, in the write transaction that logs the tombstone; the trigger refuses otherwise.
   * The row keeps its size, so SQLite overwrites it where it lies. A deletion would move its neighbours between pages
   * and, even with secure_delete, leave stale copies of them that a later purge could not reach.
   */
  erase(sha256: string): void {
    const zeros = 'iif(bytes IS NULL, NULL, zeroblob(length(bytes)))';
    this.#database.run(`UPDATE objects SET erased = 1, bytes = ${zeros} WHERE sha256 = ?`, sha256);
  }

  /**
   * Wraps a transaction that adds or erases these objects, then removes the file of each that has no live row.
   * A marker for each stands under tmp/ meanwhile, so that after a crash the next command finishes the job.
   */
  changingFiles<T>(digests: readonly string[], transaction: () => T): T {
    const markers = digests.map((sha256) => `${stagingPath(this.#store)}.${sha256}`);
    try {
      for (const marker of markers) writeFileSync(marker, '');
      if (markers[0]) syncFolder(dirname(markers[0]));
      return transaction();
    } finally {
      for (const marker of markers) this.#settle(marker);
    }
  }

  /** Removes what crashed commands left behind. */
  sweep(): void {
    for (const path of abandonedFiles(this.#store)) this.#settle(path);
  }

  /** Files are renamed into place under the write lock, so while we hold it a file with no row has no future. */
  #settle(temporary: string): void {
    const sha256 = /\.([0-9a-f]{64})$/.exec(temporary)?.[1];
    if (sha256 && existsSync(this.#fileOf(sha256))) {
      this.#database.write(() => {
        const live = this.#database.get('SELECT 1 FROM objects WHERE sha256 = ? AND NOT erased', sha256);
        if (!live && existsSync(this.#fileOf(sha256))) shred(this.#fileOf(sha256));
      });
    }
    rmSync(temporary, { force: true });
  }
}
