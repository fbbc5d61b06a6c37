import type { RunSource } from '../../evidence/source.ts';
import { toUtf8 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { type Correction, leafText, purgedDigests } from '../../schema/log-entry.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { locateStore } from '../locate.ts';
import { importedAttachments } from './attachments.ts';
import { Database } from './database.ts';
import { Log } from './log.ts';
import { Objects } from './objects.ts';
import { RunIndex } from './run-index.ts';

const PAGE = 500;
const FETCHED_BYTES = 4 * 2 ** 20;

/** A file of a stored run. */
export interface StoredRunFile {
  readonly run: string;
  readonly path: string;
}

/** An open store: the runs, their bytes, the log and the index, in one database. */
export class Store {
  readonly folder: string;
  readonly database: Database;
  readonly objects: Objects;
  readonly log: Log;
  readonly index: RunIndex;

  /** Opens the store that `--store`, the environment or the working folder gives, if there is one. */
  static find(named?: string): Store | undefined {
    const folder = locateStore(named);
    const database = Database.open(folder, false);
    return database && new Store(folder, database);
  }

  static open(named?: string, { create = false } = {}): Store {
    const folder = locateStore(named);
    const database = Database.open(folder, create);
    if (database) return new Store(folder, database);
    throw new ProbesealError('not-found', `there is no store at ${folder}`, {
      file: folder,
      hint: 'Make one with "probeseal archive FOLDER", or name one with --store or $PROBESEAL_STORE. If it was lost, first rebuild it from its site with "probeseal pull --restore".',
    });
  }

  private constructor(folder: string, database: Database) {
    this.folder = folder;
    this.database = database;
    this.objects = new Objects(database);
    this.log = new Log(database);
    this.index = new RunIndex(database);
    try {
      this.objects.sweep();
    } catch {
      // Leftovers do no harm, and a store that cannot be written must still open.
    }
  }

  has(run: string): boolean {
    return this.database.get('SELECT 1 FROM runs WHERE run = ?', run) !== undefined;
  }

  /** Every run's id, in the order of storing. This reads the runs themselves, never the index. */
  *runIds(): Generator<string> {
    for (let after = 0; ; ) {
      const rows = this.database.all<{ seq: number; run: string }>(
        'SELECT seq, run FROM runs WHERE seq > ? ORDER BY seq LIMIT ?',
        after,
        PAGE,
      );
      for (const { run } of rows) yield run;
      if (rows.length < PAGE) return;
      after = rows.at(-1)?.seq ?? after;
    }
  }

  /** The files with this digest, by the manifests themselves, since the index is no evidence. */
  holdersOf(sha256: string): StoredRunFile[] {
    const sql = 'SELECT run, manifest FROM runs WHERE instr(manifest, ?) ORDER BY seq';
    return this.database
      .all<{ run: string; manifest: Uint8Array }>(sql, toUtf8(sha256))
      .flatMap(({ run, manifest }) => {
        const { files } = decodeManifest(manifest).manifest;
        return files.filter((file) => file.sha256 === sha256).map(({ path }) => ({ run, path }));
      });
  }

  /** A stored run. `pending` shows it as it will be once a correction is logged. */
  source(id: string, pending: readonly Correction[] = []): RunSource {
    const row = this.database.get<{ manifest: Uint8Array }>('SELECT manifest FROM runs WHERE run = ?', id);
    if (!row)
      throw new ProbesealError('not-found', `run ${id} is not in the store`, {
        hint: 'See "probeseal list". If it lists the run, see "probeseal fsck".',
      });
    const imported = importedAttachments(this.database, id);
    const source: RunSource = {
      origin: 'store',
      id,
      manifestBytes: row.manifest,
      attachments: imported === 'damaged' ? { corrections: [] } : imported,
      faults: imported === 'damaged' ? ["the store's record of the run's signature and corrections is damaged"] : [],
      readUnverified: (file) => this.objects.readUnverified(file)?.chunks,
    };
    return this.corrected(source, pending);
  }

  /**
   * A stored run that is about to be read whole. If it is small, its rows are fetched in one transaction, since locking
   * the database for each costs more than reading it.
   */
  sourceToReadWhole(id: string): RunSource {
    return this.database.read(() => {
      const source = this.source(id);
      const { files } = decodeManifest(source.manifestBytes).manifest;
      if (files.reduce((sum, { size }) => sum + size, 0) > FETCHED_BYTES) return source;
      const fetched = new Map(files.map((file) => [file.path, source.readUnverified(file)]));
      return {
        ...source,
        readUnverified(file) {
          const chunks = fetched.get(file.path);
          // Chunks can be read only once.
          return fetched.delete(file.path) ? chunks : source.readUnverified(file);
        },
      };
    });
  }

  /**
   * Any source as this store sees it: with the store's own corrections, and without the bytes that it has purged.
   * If none concerns the run, that is `source` itself.
   */
  corrected(source: RunSource, pending: readonly Correction[] = []): RunSource {
    const retractions = this.log.retractionsOf(source.id).map(({ entry }) => entry);
    const all = [...retractions, ...this.log.purges().map(({ entry }) => entry), ...pending];
    if (all.length === 0) return source;
    const digests = new Set(decodeManifest(source.manifestBytes).manifest.files.map(({ sha256 }) => sha256));
    const own = all.filter((entry) => (entry.kind === 'purge' ? digests.has(entry.sha256) : entry.run === source.id));
    if (own.length === 0) return source;
    const purged = purgedDigests(own);
    const corrections = new Map([...source.attachments.corrections, ...own].map((entry) => [leafText(entry), entry]));
    return {
      ...source,
      attachments: { ...source.attachments, corrections: [...corrections.values()] },
      readUnverified: (file) => (purged.has(file.sha256) ? undefined : source.readUnverified(file)),
    };
  }

  close(): void {
    this.database.close();
  }
}
