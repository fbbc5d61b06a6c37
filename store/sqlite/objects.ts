import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Chunks, concat } from '../../schema/bytes.ts';
import { cidOfDigest } from '../../schema/cid.ts';
import { type Digest, digestChunksSync, sameDigest } from '../../schema/digest.ts';
import { syncFolder, writeNew } from '../system/disk.ts';
import { abandonedFiles, stagingPath } from '../system/staging.ts';
import { type Database, isCorruption } from './database.ts';
import { deflateChunks, deflateIfShorter, inflateIfShorter } from './deflate.ts';
import { readObjectFile, shred } from './object-file.ts';

/** A larger object, or one of a run too crowded to hold in memory, is a file named by its CID. The rest are rows. */
export const INLINE_BYTES = 2 ** 20;

/** Verified bytes on their way in, in the form that the store keeps: in memory, or synced to a file under the store's tmp/. */
export type StagedObject = Digest &
  (
    | { readonly bytes: Uint8Array }
    | { readonly file: string; readonly deflated: boolean; readonly replacesDamage: boolean }
  );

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

  /** Where a large object may lie. While both are there, the deflated one counts. */
  #filesOf(sha256: string): { deflated: string; plain: string } {
    const plain = join(this.#folder, cidOfDigest('raw', sha256).toString());
    return { deflated: `${plain}.gz`, plain };
  }

  #hasFile(sha256: string): boolean {
    return Object.values(this.#filesOf(sha256)).some(existsSync);
  }

  /** The `seq` of the last row, or 0 if there is none. */
  get lastRow(): number {
    return this.#database.get<{ last: number | null }>('SELECT max(seq) AS last FROM objects')?.last ?? 0;
  }

  /** Whether the store has a row for these bytes, and has not purged them. */
  holds(sha256: string): boolean {
    return this.#database.get('SELECT 1 FROM objects WHERE sha256 = ? AND NOT erased', sha256) !== undefined;
  }

  #readFile({ sha256, size }: Digest): Iterable<Uint8Array> | undefined {
    const { deflated, plain } = this.#filesOf(sha256);
    const path = [deflated, plain].find(existsSync);
    return path === undefined ? undefined : readObjectFile(path, size);
  }

  /** `seq` is the object's row. One on a broken page of the database reads as empty, and so as damaged. */
  readUnverified(file: Digest): { seq?: number; chunks: Iterable<Uint8Array> } | undefined {
    try {
      const row = this.#database.get<{ seq: number; bytes: Uint8Array | null }>(
        'SELECT seq, bytes FROM objects WHERE sha256 = ? AND NOT erased',
        file.sha256,
      );
      if (!row) return undefined;
      const { seq, bytes } = row;
      if (bytes !== null) return { seq, chunks: bytes instanceof Uint8Array ? inflateIfShorter(bytes, file.size) : [] };
      const chunks = this.#readFile(file);
      return chunks && { seq, chunks };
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
    const held = this.readUnverified(file);
    if (!held) return { state: 'missing' };
    return { seq: held.seq, state: sameDigest(digestChunksSync(held.chunks), file) ? 'intact' : 'damaged' };
  }

  /** Readies a small object for `put`. It takes no lock, and any thread can do it. */
  stageRow(file: Digest, bytes: Uint8Array): StagedObject {
    return { sha256: file.sha256, size: file.size, bytes: this.#database.deflates ? deflateIfShorter(bytes) : bytes };
  }

  /** The same for a large one, which is synced to a file under tmp/. */
  async stageFile({ sha256, size }: Digest, chunks: Chunks, replacesDamage: boolean): Promise<StagedObject> {
    const [file, deflated] = [stagingPath(this.#store), this.#database.deflates];
    await writeNew(file, deflated ? deflateChunks(chunks) : chunks);
    return { sha256, size, file, deflated, replacesDamage };
  }

  /** Inside a write transaction and, for a staged file, inside `changingFiles`. */
  put(object: StagedObject): 'added' | 'held' | 'repaired' {
    const { sha256 } = object;
    const bytes = 'bytes' in object ? object.bytes : null;
    const added =
      this.#database.run('INSERT INTO objects (sha256, bytes) VALUES (?, ?) ON CONFLICT DO NOTHING', sha256, bytes) > 0;
    if ('file' in object) {
      const replaced = !added && !this.#hasFile(sha256);
      if (mkdirSync(this.#folder, { recursive: true })) syncFolder(this.#store);
      renameSync(object.file, this.#filesOf(sha256)[object.deflated ? 'deflated' : 'plain']);
      syncFolder(this.#folder);
      return added ? 'added' : replaced || object.replacesDamage ? 'repaired' : 'held';
    }
    if (added) return 'added';
    if (this.check(object).state === 'intact') return 'held';
    // The trigger lets through only bytes that it can hash, so a repaired row is plain.
    const plain = concat([...inflateIfShorter(object.bytes, object.size)]);
    this.#database.run('UPDATE objects SET bytes = ? WHERE sha256 = ?', plain, sha256);
    return 'repaired';
  }

  /**
   * Puts a deflated file in the place of a large object's plain one, which is then overwritten. The new file is read
   * back first, so a damaged object stays as it is. Returns whether there was anything to replace.
   */
  async deflateFile(sha256: string): Promise<boolean> {
    const { deflated, plain } = this.#filesOf(sha256);
    const stats = statSync(plain, { throwIfNoEntry: false });
    if (!stats) return false;
    const staged = `${stagingPath(this.#store)}.gz`;
    try {
      await writeNew(staged, deflateChunks(readObjectFile(plain, stats.size)));
      if (digestChunksSync(readObjectFile(staged, stats.size)).sha256 !== sha256) return false;
      this.changingFiles([sha256], () =>
        this.#database.write(() => {
          // A purge may have been logged meanwhile.
          if (!this.holds(sha256)) return;
          renameSync(staged, deflated);
          syncFolder(this.#folder);
        }),
      );
      return true;
    } finally {
      rmSync(staged, { force: true });
    }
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
   * Wraps a transaction that adds or erases these objects, then removes the file of each that has no live row, and
   * each plain file that a deflated one has replaced. A marker for each stands under tmp/ meanwhile, so that after a crash
   * the next command finishes the job.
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

  /**
   * Files are renamed into place under the write lock, so while we hold that lock, a file with no row is a leftover and
   * can be removed.
   */
  #settle(temporary: string): void {
    const sha256 = /\.([0-9a-f]{64})$/.exec(temporary)?.[1];
    if (sha256 && this.#hasFile(sha256)) {
      const { deflated, plain } = this.#filesOf(sha256);
      this.#database.write(() => {
        const surplus = !this.holds(sha256) ? [plain, deflated] : existsSync(deflated) ? [plain] : [];
        for (const path of surplus.filter(existsSync)) shred(path);
      });
    }
    rmSync(temporary, { force: true });
  }
}
