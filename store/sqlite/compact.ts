import { platform } from '#platform';
import { concat, equalBytes } from '../../schema/bytes.ts';
import type { Database } from './database.ts';
import { deflateIfShorter, inflateIfShorter } from './deflate.ts';
import { DATABASE_VERSION, OBJECTS_LOOKUP, OBJECTS_TABLE, OBJECTS_TRIGGERS } from './tables.ts';

/** A row that does not hash to its digest is deflated already, or damaged. Either is kept as it is. */
function compacted(sha256: string, bytes: Uint8Array | null): Uint8Array | null {
  if (!bytes || platform.sha256Hex(bytes) !== sha256) return bytes;
  const packed = deflateIfShorter(bytes);
  // The plain bytes are about to go, so a fault of memory or of zlib must not pass.
  return equalBytes(concat([...inflateIfShorter(packed, bytes.length)]), bytes) ? packed : bytes;
}

/**
 * Deflates every row, in one transaction, and returns how many became shorter. The table is made anew: a row that
 * shrank in place would move its neighbours and leave stale copies of them, which no purge could reach. Dropping the
 * old table overwrites each of its pages, so no plain copy outlives the commit, even if the file is never vacuumed.
 */
export function deflateRows(database: Database, onRow: (seq: number) => void): number {
  let count = 0;
  database.define('compacted', (seq: number, sha256: string, bytes: Uint8Array | null) => {
    const kept = compacted(sha256, bytes);
    if (kept !== bytes) count++;
    onRow(seq);
    return kept;
  });
  database.write(() =>
    database.exec(`ALTER TABLE objects RENAME TO former_objects;
      ${OBJECTS_TABLE}
      INSERT INTO objects
        SELECT seq, sha256, erased, iif(erased AND bytes IS NOT NULL, x'', compacted(seq, sha256, bytes))
        FROM former_objects ORDER BY seq;
      DROP TABLE former_objects;
      ${OBJECTS_LOOKUP} ${OBJECTS_TRIGGERS}
      PRAGMA user_version = ${DATABASE_VERSION}`),
  );
  database.deflates = true;
  return count;
}
