// How far each other log has been pulled in full. It only spares work: a store without it pulls just as well.

import { checksumOf } from './checksum.ts';
import type { Database } from './database.ts';

/** Made on first use. */
const TABLE = 'CREATE TABLE bookmarks (origin TEXT PRIMARY KEY, record TEXT NOT NULL, checksum TEXT NOT NULL) STRICT';

export interface Bookmark {
  /** The fingerprints of the keys that the pull trusted. */
  readonly keys: readonly string[];
  /** How many entries and runs the log had. */
  readonly size: number;
  readonly runs: number;
  /** In hex, the hashes that the log's root was made of. */
  readonly edge: readonly string[];
  /** The purges among the entries, since they reach later runs too. */
  readonly purges: readonly { readonly position: number; readonly leaf: string }[];
  /** The runs with a file that the publisher has purged, and this store had not. */
  readonly unpurged: readonly string[];
}

/** Nothing if there is none, or a damaged one. */
export function getBookmark(database: Database, origin: string): Bookmark | undefined {
  const sql = 'SELECT record, checksum FROM bookmarks WHERE origin = ?';
  const row = database.hasTable('bookmarks')
    ? database.get<{ record: string; checksum: string }>(sql, origin)
    : undefined;
  return row && row.checksum === checksumOf([origin, row.record]) ? JSON.parse(row.record) : undefined;
}

/** Writes nothing if that would change nothing. */
export function setBookmark(database: Database, origin: string, bookmark: Bookmark): void {
  const record = JSON.stringify(bookmark);
  if (record === JSON.stringify(getBookmark(database, origin))) return;
  database.write(() => {
    if (!database.hasTable('bookmarks')) database.exec(TABLE);
    database.run('REPLACE INTO bookmarks VALUES (?, ?, ?)', origin, record, checksumOf([origin, record]));
  });
}
