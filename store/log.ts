import { fromUtf8, toUtf8 } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import { decodeLeaf, encodeLeaf, type LogEntry, type Purge } from '../schema/log-entry.ts';
import { leafHash, type NodeReader, nodesToAppend } from '../schema/merkle.ts';
import type { Database } from './database.ts';

export interface LoggedEntry {
  readonly position: number;
  readonly entry: LogEntry;
}

const damagedLog = (cause: string): ProbesealError =>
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
    const row = this.#database.get<{ hash: Uint8Array }>(
      'SELECT hash FROM log_nodes WHERE level = ? AND position = ?',
      level,
      index,
    );
    if (!row) throw damagedLog(`hash ${index} of level ${level} is missing`);
    return row.hash;
  };

  /** Inside the write transaction that makes the change. Returns the entry's position. */
  append(entry: LogEntry): number {
    const [position, leaf] = [this.size, encodeLeaf(entry)];
    this.#database.run('INSERT INTO log (position, leaf) VALUES (?, ?)', position, fromUtf8(leaf));
    for (const { level, index, hash } of nodesToAppend(position, leafHash(leaf), this.node)) {
      this.#database.run('INSERT INTO log_nodes VALUES (?, ?, ?)', level, index, hash);
    }
    return position;
  }

  /** Up to `count` entries from position `from` on. */
  page(from: number, count: number): LoggedEntry[] {
    return this.#select('position >= ? ORDER BY position LIMIT ?', from, count);
  }

  /** The entries that name a run. */
  about(run: string): LoggedEntry[] {
    return this.#select('run = ? ORDER BY position', run);
  }

  purges(): { position: number; entry: Purge }[] {
    return this.#select("kind = 'purge' ORDER BY position").flatMap(({ position, entry }) =>
      entry.kind === 'purge' ? [{ position, entry }] : [],
    );
  }

  #select(clause: string, ...values: (string | number)[]): LoggedEntry[] {
    const rows = this.#database.all<{ position: number; leaf: string }>(
      `SELECT position, leaf FROM log WHERE ${clause}`,
      ...values,
    );
    return rows.map(({ position, leaf }) => {
      const entry = decodeLeaf(toUtf8(leaf));
      if (!entry) throw damagedLog(`entry ${position} cannot be read`);
      return { position, entry };
    });
  }
}
