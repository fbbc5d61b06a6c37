// The part of the index from which `status` tells what moved.
import type { Snapshot } from '../../diff/snapshot.ts';
import { checksumOf } from './checksum.ts';
import type { Database } from './database.ts';
import { SNAPSHOTS_TABLE } from './tables.ts';

interface Row {
  readonly snapshot: string;
  readonly checksum: string;
  readonly rowChecksum: string;
}

/**
 * Inside a write transaction, once the run has its row in `run_index`. The checksum covers that row's too, so a snapshot
 * is not used after a release that knows nothing of snapshots has replaced the row.
 */
export function putSnapshot(database: Database, run: string, snapshot: Snapshot, rowChecksum: string): void {
  if (!database.hasTable('run_snapshots')) database.exec(SNAPSHOTS_TABLE);
  const text = JSON.stringify(snapshot);
  const sql = 'INSERT OR REPLACE INTO run_snapshots SELECT seq, ?, ? FROM runs WHERE run = ?';
  database.run(sql, text, checksumOf([rowChecksum, text]), run);
}

/** Inside a write transaction. Moves every row to fresh pages. */
export function rewriteSnapshots(database: Database): void {
  if (!database.hasTable('run_snapshots')) return;
  database.exec(`CREATE TEMP TABLE kept AS SELECT * FROM run_snapshots; DROP TABLE run_snapshots; ${SNAPSHOTS_TABLE}
    INSERT INTO run_snapshots SELECT * FROM kept; DROP TABLE kept`);
}

function rowOf(database: Database, run: string): Row | undefined {
  const sql = `SELECT snapshot, run_snapshots.checksum, run_index.checksum AS rowChecksum
    FROM run_index JOIN run_snapshots USING (seq) WHERE run = ?`;
  return database.hasTable('run_snapshots') ? database.get<Row>(sql, run) : undefined;
}

const isSound = ({ snapshot, checksum, rowChecksum }: Row): boolean => checksum === checksumOf([rowChecksum, snapshot]);

/** Nothing if the run has none, or a damaged one. */
export function getSnapshot(database: Database, run: string): Snapshot | undefined {
  const row = rowOf(database, run);
  return row && isSound(row) ? JSON.parse(row.snapshot) : undefined;
}

export function isSnapshotSound(database: Database, run: string): boolean {
  const row = rowOf(database, run);
  return !row || isSound(row);
}
