// What authorities and witnesses have said: of this store's checkpoints, and of the runs that it imported.
import { platform } from '#platform';
import type { Database } from './database.ts';
import { appendOnly } from './tables.ts';

/** Made on first use, so that a store without them needs no upgrade, and opens where it cannot be written. */
const TABLES = `
  CREATE TABLE endorsements (
    seq INTEGER PRIMARY KEY,
    kind TEXT NOT NULL, -- 'timestamp' or 'cosignature'
    size INTEGER NOT NULL, -- of the log at the checkpoint
    source TEXT NOT NULL, -- the authority's or witness's address
    answer BLOB NOT NULL,
    checksum TEXT NOT NULL -- the answer's sha256
  ) STRICT;
  CREATE TABLE attached_endorsements ( -- the rest of the row of attachments with this seq, under its checksum
    seq INTEGER PRIMARY KEY, blocks BLOB NOT NULL
  ) STRICT;
  ${['endorsements', 'attached_endorsements'].map(appendOnly).join('')}`;

interface Endorsement {
  readonly kind: 'timestamp' | 'cosignature';
  readonly size: number;
  readonly source: string;
  /** A TimeStampResp, or signature lines. */
  readonly answer: Uint8Array;
}

function makeTables(database: Database): void {
  if (!database.hasTable('endorsements')) database.exec(TABLES);
}

export function keepEndorsement(database: Database, { kind, size, source, answer }: Endorsement): void {
  database.write(() => {
    makeTables(database);
    database.run(
      'INSERT INTO endorsements (kind, size, source, answer, checksum) VALUES (?, ?, ?, ?, ?)',
      kind,
      size,
      source,
      answer,
      platform.sha256Hex(answer),
    );
  });
}

/** Each source's first undamaged answer about a checkpoint of `least` to `most` entries, the earliest first. */
export function earliestEndorsements(database: Database, kind: Endorsement['kind'], least: number, most: number) {
  const sql = `SELECT kind, size, source, answer FROM endorsements WHERE seq IN (
    SELECT min(seq) FROM endorsements
    WHERE kind = ? AND size BETWEEN ? AND ? AND sha256(answer) = checksum GROUP BY source
  ) ORDER BY seq`;
  return database.hasTable('endorsements') ? database.all<Endorsement>(sql, kind, least, most) : [];
}

/** The sizes above `since` at which a checkpoint was shown to someone else. */
export function endorsedSizes(database: Database, since: number): number[] {
  const sql = 'SELECT DISTINCT size FROM endorsements WHERE size > ?';
  return database.hasTable('endorsements') ? database.all<{ size: number }>(sql, since).map(({ size }) => size) : [];
}

export function attachedEndorsements(database: Database, seq: number): Uint8Array | undefined {
  const sql = 'SELECT blocks FROM attached_endorsements WHERE seq = ?';
  return database.hasTable('endorsements') ? database.get<{ blocks: Uint8Array }>(sql, seq)?.blocks : undefined;
}

/** Inside the transaction that has just written a row of attachments. */
export function attachEndorsements(database: Database, blocks: Uint8Array): void {
  makeTables(database);
  database.run('INSERT INTO attached_endorsements SELECT max(seq), ? FROM attachments', blocks);
}
