import { type Database, isCorruption } from './database.ts';
import { INDEX_TABLES, LOOKUPS } from './tables.ts';

/** SQLite's own findings on the file's pages, which cover what no digest does. */
export function pageFaults(database: Database): string[] {
  const rows = database.all<{ integrity_check: string }>('PRAGMA integrity_check(10)');
  return rows
    .flatMap((row) => row.integrity_check.split('\n'))
    .filter((text) => text !== 'ok' && !text.startsWith('***'));
}

function isSound(database: Database): boolean {
  try {
    return pageFaults(database).length === 0;
  } catch (error) {
    if (isCorruption(error)) return false;
    throw error;
  }
}

/**
 * If a page is damaged, makes every derived structure anew, leaving the run index empty. SQLite cannot drop a tree
 * that it cannot walk, so each is struck from the schema, and VACUUM reclaims its pages. If the damage lies in the
 * evidence itself, this throws and changes nothing.
 */
export function repairIndexPages(database: Database): void {
  if (isSound(database)) return;
  database.withWritableSchema(() =>
    database.write(() => {
      database.exec(`DELETE FROM sqlite_schema WHERE type = 'index' OR name IN ('run_index', 'run_grounds', 'run_snapshots');
        PRAGMA writable_schema = RESET;
        ${LOOKUPS} ${INDEX_TABLES}`);
    }),
  );
  database.vacuum();
}
