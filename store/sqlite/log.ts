import { dirname } from 'node:path';
import { equalBytes, toUtf8 } from '../../schema/bytes.ts';
import type { LogState } from '../../schema/checkpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import {
  type Addition,
  decodeLeaf,
  encodeLeaf,
  type LogEntry,
  type LoggedEntry,
  leafText,
  type Purge,
  type Retraction,
} from '../../schema/log-entry.ts';
import { leafHash, type NodeReader, nodeHash, nodesToAppend, treeRoot } from '../../schema/merkle.ts';
import { syncFolder } from '../system/disk.ts';
import type { Database } from './database.ts';
import { appendOnly } from './tables.ts';

const PAGE = 1000;

/** What a file system answers when it has nothing to sync, or cannot be written at all. */
const NOTHING_TO_SYNC = ['EROFS', 'EINVAL', 'ENOTSUP'];

export const damagedLog = (cause: string): ProbesealError =>
  new ProbesealError('damaged', `the store's log is damaged: ${cause}`, {
    hint: 'Run "probeseal fsck", and restore the store from a backup.',
  });

/** The store's RFC 6962 log. It keeps the hash of every complete subtree, so appending and proving cost O(log n). */
export class Log {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The name of this log in its checkpoints, unique to the store. */
  get origin(): string {
    const origin = this.#database.get<{ origin: string }>('SELECT origin FROM identity')?.origin;
    if (!origin) throw damagedLog('its origin is missing');
    return origin;
  }

  get size(): number {
    return this.#database.get<{ size: number }>('SELECT coalesce(max(position) + 1, 0) AS size FROM log')?.size ?? 0;
  }

  readonly node: NodeReader = (level, index) => {
    const sql = 'SELECT hash FROM log_nodes WHERE level = ? AND position = ?';
    const row = this.#database.get<{ hash: Uint8Array }>(sql, level, index);
    if (!row) throw damagedLog(`hash ${index} of level ${level} is missing`);
    return row.hash;
  };

  /** A hash that will go into a root or a new hash is first compared with what lies under it, so that damage cannot spread. */
  readonly #checkedNode: NodeReader = (level, index) => {
    const leafAt = () => this.page(index, 1).map(({ entry }) => leafHash(encodeLeaf(entry)))[0];
    const below =
      level === 0 ? leafAt() : nodeHash(this.node(level - 1, 2 * index), this.node(level - 1, 2 * index + 1));
    if (below && equalBytes(below, this.node(level, index))) return below;
    throw damagedLog(`hash ${index} of level ${level} does not match the entries under it`);
  };

  /**
   * Names an empty log after the one that is to be replayed into it. An empty log has never been signed, so renaming it
   * contradicts no checkpoint.
   */
  adopt(origin: string): void {
    this.#database.write(() => {
      if (this.size > 0) return;
      this.#database.exec('DROP TRIGGER identity_no_update; DROP TRIGGER identity_no_delete');
      this.#database.run('UPDATE identity SET origin = ?', origin);
      this.#database.exec(appendOnly('identity'));
    });
  }

  state(): LogState {
    return this.stateAt(this.size);
  }

  stateAt(size: number): LogState {
    return { origin: this.origin, size, root: treeRoot(size, this.#checkedNode) };
  }

  /** The state to sign. Had a crash been able to undo one of its entries, the next checkpoint would be a fork. */
  durableState(): LogState {
    if (this.#database.inTransaction) throw new Error('a log cannot be signed inside a transaction');
    const state = this.state();
    if (state.size === 0) {
      throw new ProbesealError('not-found', "the store's log is empty, so there is nothing to sign", {
        hint: 'Archive a run first.',
      });
    }
    // A commit is the removal of the journal, and a writer may have been killed before it synced that.
    try {
      syncFolder(dirname(this.#database.path));
    } catch (error) {
      if (!NOTHING_TO_SYNC.includes(String((error as NodeJS.ErrnoException).code))) throw error;
    }
    return state;
  }

  /** Inside the write transaction that makes the change. Returns the entry's position, which a replay names. */
  append(entry: LogEntry, position = this.size): number {
    if (position !== this.size) {
      throw new ProbesealError('changed', `entry ${position} cannot be restored: the store's log has ${this.size}`, {
        hint: 'Make sure that nothing else is writing to the store, and run the command again.',
      });
    }
    this.#database.run('INSERT INTO log (position, leaf) VALUES (?, ?)', position, leafText(entry));
    for (const { level, index, hash } of nodesToAppend(position, leafHash(encodeLeaf(entry)), this.#checkedNode)) {
      this.#database.run('INSERT INTO log_nodes VALUES (?, ?, ?)', level, index, hash);
    }
    return position;
  }

  /** Up to `count` entries from position `from` on. */
  page(from: number, count: number): LoggedEntry[] {
    return this.#select('position >= ? ORDER BY position LIMIT ?', from, count);
  }

  /** The entries from position `from` up to, but not including, `to`. No lock is held between pages. */
  *range(from: number, to: number): Generator<LoggedEntry> {
    for (let start = from; start < to; start += PAGE) {
      yield* this.#select('position >= ? AND position < ? ORDER BY position', start, Math.min(start + PAGE, to));
    }
  }

  /** The entries that name a run. */
  about(run: string): LoggedEntry[] {
    return this.#select('run = ? ORDER BY position', run);
  }

  additionOf(run: string): LoggedEntry<Addition> | undefined {
    return this.#select<Addition>("run = ? AND kind IN ('archive', 'import') ORDER BY position", run)[0];
  }

  retractionsOf(run: string): LoggedEntry<Retraction>[] {
    return this.#select<Retraction>("run = ? AND kind = 'retract' ORDER BY position", run);
  }

  purges(): LoggedEntry<Purge>[] {
    return this.#select<Purge>("kind = 'purge' ORDER BY position");
  }

  /** Those of `entries` that are in the log, in its order. */
  find<Entry extends LogEntry>(entries: readonly Entry[]): LoggedEntry<Entry>[] {
    return entries
      .flatMap((entry) => this.#select<Entry>('run = ? AND leaf = ? LIMIT 1', entry.run, leafText(entry)))
      .sort((a, b) => a.position - b.position);
  }

  /** `Entry` is not checked: the caller must make sure that the clause selects only those kinds. */
  #select<Entry extends LogEntry>(clause: string, ...values: (string | number)[]): LoggedEntry<Entry>[] {
    const sql = `SELECT position, leaf FROM log WHERE ${clause}`;
    return this.#database.all<{ position: number; leaf: string }>(sql, ...values).map(({ position, leaf }) => {
      const entry = decodeLeaf(toUtf8(leaf));
      if (!entry) throw damagedLog(`entry ${position} cannot be read`);
      return { position, entry: entry as Entry };
    });
  }
}
