import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { platform } from '#platform';
import { runIdOf } from '../../schema/cid.ts';
import { ProbesealError, unsupportedVersion } from '../../schema/errors.ts';
import { DATABASE_FILE } from '../locate.ts';
import { syncFolder } from '../system/disk.ts';
import { explainError, naming } from '../system/errors.ts';
import { connect } from './connect.ts';
import { APPLICATION_ID, DATABASE_VERSION, EVIDENCE_TABLES, INDEX_TABLES, LOOKUPS } from './tables.ts';

type Value = string | number | Uint8Array | null;

const REBUILD =
  'restore a backup, or rebuild the store in a new folder: from its site with "probeseal pull --restore", or by importing its bundles.';

/** Every command fails on this error, so the hint does not suggest `fsck`. */
const unopenable = (path: string, cause: unknown): ProbesealError =>
  new ProbesealError('damaged', `${path}: the database is damaged, and cannot be opened`, {
    file: path,
    hint: `Its header or its list of tables is corrupt, or the file is cut short. Keep the file, and ${REBUILD}`,
    cause,
  });

/** The store's SQLite file. Statements are prepared once, and every failure names the file. */
export class Database {
  readonly path: string;
  /** Whether new objects are deflated. A store of version 1 keeps them plain, until `compact`. */
  deflates = false;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement<Value[]>>();

  /** Returns nothing if there is no store in `folder` and none is to be made. */
  static open(folder: string, create: boolean): Database | undefined {
    const path = join(folder, DATABASE_FILE);
    if (existsSync(folder) && !statSync(folder).isDirectory()) {
      throw new ProbesealError('usage', `${folder} is a file, and a store is a folder`, {
        file: folder,
        hint: `Name the folder that holds ${DATABASE_FILE}.`,
      });
    }
    if (!create && !existsSync(path)) return undefined;
    return naming(path, () => {
      if (create && mkdirSync(folder, { recursive: true })) syncFolder(dirname(folder));
      const database = new Database(path);
      try {
        if (database.#prepareTables(create)) return database;
      } catch (error) {
        database.close();
        throw isCorruption(explainError(error)) ? unopenable(path, error) : error;
      }
      database.close();
      return undefined;
    });
  }

  private constructor(path: string) {
    this.path = path;
    this.#sqlite = connect(path);
    const ofBytes = (digest: (bytes: Uint8Array) => string) => (bytes: unknown) =>
      bytes instanceof Uint8Array ? digest(bytes) : null;
    this.#sqlite.function('sha256', { deterministic: true }, ofBytes(platform.sha256Hex));
    this.#sqlite.function('run_id', { deterministic: true }, ofBytes(runIdOf));
  }

  #prepareTables(create: boolean): boolean {
    // The journal stays in its default mode, DELETE: WAL cannot be read from a read-only mount or a full disk, and after
    // a crash a copy of the database alone would lack runs. Recursive triggers make REPLACE count as a deletion.
    // On macOS, only fullfsync reaches past the drive's own cache.
    this.exec(`PRAGMA page_size = 4096; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
      PRAGMA recursive_triggers = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -8000`);
    const pragma = (name: string) => this.#sqlite.pragma(name, { simple: true });
    const isEmpty = () => pragma('schema_version') === 0;
    if (isEmpty()) {
      if (!create) return false;
      this.write(() => {
        if (!isEmpty()) return;
        this.exec(`${EVIDENCE_TABLES}${LOOKUPS}${INDEX_TABLES}
          PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${DATABASE_VERSION}`);
        this.run('INSERT INTO identity VALUES (?)', `probeseal/${randomBytes(16).toString('hex')}`);
      });
    }
    if (pragma('application_id') !== APPLICATION_ID) {
      throw new ProbesealError('invalid', `${this.path} is not a probeseal store`, {
        file: this.path,
        hint: `Name another folder with --store. If it was a store, its header is damaged: ${REBUILD}`,
      });
    }
    const version = pragma('user_version');
    if (version !== 1 && version !== DATABASE_VERSION) {
      const { code, message } = unsupportedVersion(this.path, version, DATABASE_VERSION);
      throw new ProbesealError(code, message, {
        hint: `Upgrade probeseal. If no later one wrote this store, its header is damaged: ${REBUILD}`,
      });
    }
    this.deflates = version === DATABASE_VERSION;
    return true;
  }

  /** Lets SQL call `work` by this name, on this connection. */
  define(name: string, work: (...values: never[]) => Value): void {
    this.#sqlite.function(name, { varargs: true }, (...values) => work(...(values as never[])));
  }

  #use<T>(sql: string, use: (statement: Sqlite.Statement<Value[]>) => T): T {
    try {
      const statement = this.#statements.get(sql) ?? this.#sqlite.prepare<Value[]>(sql);
      this.#statements.set(sql, statement);
      return use(statement);
    } catch (error) {
      throw explainError(error, this.path);
    }
  }

  /** `Row` is not checked: the caller must make sure that the query selects it. */
  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#use(sql, (statement) => statement.get(...values) as Row | undefined);
  }

  /** A held cursor would block writers, so there is no iterator: page through a long table by its key. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#use(sql, (statement) => statement.all(...values) as Row[]);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#use(sql, (statement) => statement.run(...values).changes);
  }

  /** Some tables are made on first use, so a store may lack them. */
  hasTable(name: string): boolean {
    return this.get('SELECT 1 FROM sqlite_schema WHERE name = ?', name) !== undefined;
  }

  exec(sql: string): void {
    naming(this.path, () => this.#sqlite.exec(sql));
  }

  /** One durable transaction. It takes the write lock at once: a reader that upgrades is refused without waiting. */
  write<T>(work: () => T): T {
    return naming(this.path, () => this.#sqlite.transaction(work).immediate());
  }

  /** Several reads of one state of the store. Keep it brief, since writers wait. */
  read<T>(work: () => T): T {
    return naming(this.path, () => this.#sqlite.transaction(work).deferred());
  }

  /** Writes the file anew, without its free pages. The copy that this takes may be too large for memory. */
  vacuum(): void {
    this.exec('PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY');
  }

  get inTransaction(): boolean {
    return this.#sqlite.inTransaction;
  }

  withWritableSchema(work: () => void): void {
    this.#sqlite.unsafeMode(true).pragma('writable_schema = ON');
    try {
      work();
    } finally {
      this.#sqlite.unsafeMode(false).pragma('writable_schema = RESET');
    }
  }

  close(): void {
    this.#sqlite.close();
  }
}

export const isCorruption = (error: unknown): error is ProbesealError =>
  error instanceof ProbesealError && error.code === 'damaged';
