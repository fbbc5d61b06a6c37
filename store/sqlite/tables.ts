import { RUN_ID_LENGTH } from '../../schema/cid.ts';
import { LEAF_HEADER } from '../../schema/log-entry.ts';

/**
 * The version of the layout in this file. Any change to the layout needs a new one. Version 1 is the same, but deflates
 * no object.
 */
export const DATABASE_VERSION = 2;

/** "PrbS", so that `file` and other programs can tell a store. */
export const APPLICATION_ID = 0x50726253;

const refuse = (table: string, action: 'UPDATE' | 'DELETE', when = 'TRUE'): string =>
  `CREATE TRIGGER ${table}_no_${action.toLowerCase()} BEFORE ${action} ON ${table} WHEN ${when}
   BEGIN SELECT RAISE(ABORT, 'a probeseal store is immutable'); END;`;

export const appendOnly = (table: string): string => refuse(table, 'UPDATE') + refuse(table, 'DELETE');

const IS_REPAIR = 'NOT OLD.erased AND sha256(NEW.bytes) IS OLD.sha256';
const IS_PURGED =
  "EXISTS (SELECT 1 FROM log WHERE kind = 'purge' AND instr(leaf, char(10) || 'sha256 ' || OLD.sha256))";

/** A leaf's second line is its kind, its first space, and its run's id. SQL counts characters from 1. */
const KIND_AT = `${LEAF_HEADER}\n`.length + 1;
const SPACE_AT = "instr(leaf, ' ')";

export const OBJECTS_TABLE = `CREATE TABLE objects (
    seq INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL,
    erased INTEGER NOT NULL DEFAULT 0, -- 1 once a purge has overwritten the bytes with zeros
    bytes BLOB -- gzip, if they are fewer than the manifest's size; NULL for a large object, a file under objects/
  ) STRICT;`;

export const OBJECTS_TRIGGERS =
  refuse('objects', 'UPDATE', `NEW.sha256 IS NOT OLD.sha256 OR NOT iif(NEW.erased, ${IS_PURGED}, ${IS_REPAIR})`) +
  refuse('objects', 'DELETE');

export const OBJECTS_LOOKUP = 'CREATE UNIQUE INDEX objects_by_sha256 ON objects (sha256);';

/** Nothing is deleted. The only updates are a repair, which puts back the bytes that the digest names, and a logged purge. */
export const EVIDENCE_TABLES = `
  CREATE TABLE identity (origin TEXT NOT NULL) STRICT;
  ${OBJECTS_TABLE}
  CREATE TABLE runs (seq INTEGER PRIMARY KEY, run TEXT NOT NULL, manifest BLOB NOT NULL) STRICT;
  CREATE TABLE attachments ( -- what came with an imported run; a run's last row is the one in force
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL,
    signature BLOB,
    proof BLOB,
    corrections TEXT NOT NULL, -- a JSON list of leaves
    checksum TEXT NOT NULL
  ) STRICT;
  CREATE TABLE log (
    position INTEGER PRIMARY KEY,
    leaf TEXT NOT NULL,
    kind TEXT AS (substr(leaf, ${KIND_AT}, ${SPACE_AT} - ${KIND_AT})),
    run TEXT AS (substr(leaf, ${SPACE_AT} + 1, ${RUN_ID_LENGTH}))
  ) STRICT;
  CREATE TABLE log_nodes (
    level INTEGER NOT NULL, position INTEGER NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (level, position)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE pulled ( -- each checkpoint accepted from another log; an origin's last row is the one in force
    seq INTEGER PRIMARY KEY, origin TEXT NOT NULL, source TEXT NOT NULL, checkpoint TEXT NOT NULL
  ) STRICT;

  ${['identity', 'attachments', 'log', 'log_nodes', 'pulled'].map(appendOnly).join('')}
  ${OBJECTS_TRIGGERS}
  ${refuse('runs', 'UPDATE', 'NEW.seq IS NOT OLD.seq OR NEW.run IS NOT OLD.run OR run_id(NEW.manifest) IS NOT OLD.run')}
  ${refuse('runs', 'DELETE')}`;

/** Each stands apart from its table, so that `reindex` can replace one that is damaged. */
export const LOOKUPS = `
  ${OBJECTS_LOOKUP}
  CREATE UNIQUE INDEX runs_by_id ON runs (run);
  CREATE INDEX attachments_by_run ON attachments (run);
  CREATE INDEX log_by_run ON log (run);
  CREATE INDEX log_purges ON log (position) WHERE kind = 'purge';`;

/** Derived from the evidence, for finding runs quickly, and never taken as evidence. `reindex` makes them anew. */
export const INDEX_TABLES = `
  CREATE TABLE run_index (
    seq INTEGER PRIMARY KEY, run TEXT NOT NULL UNIQUE,
    target TEXT, started INTEGER, verdict TEXT, score INTEGER, outcome TEXT NOT NULL, transcript TEXT,
    hosts TEXT NOT NULL, -- a JSON list
    retracted INTEGER NOT NULL, purged INTEGER NOT NULL,
    checksum TEXT NOT NULL
  ) STRICT;
  CREATE INDEX run_index_by_target ON run_index (target, started, seq);
  CREATE INDEX run_index_by_transcript ON run_index (transcript);`;

/**
 * More of the index, which a store need not have: one that lacks the table, or a run's row, is still whole. So it is
 * made at the first write, and is no part of the database's version.
 */
export const GROUNDS_TABLE = `
  CREATE TABLE IF NOT EXISTS run_grounds (
    seq INTEGER PRIMARY KEY, -- the run's
    level TEXT,
    rubric TEXT, -- its sha256
    edition TEXT, -- the sha256 of its name and version
    checksum TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS run_grounds_by_edition ON run_grounds (edition, rubric);`;

/** Likewise. It is apart from the rest because its rows are wide, and few of them are read at a time. */
export const SNAPSHOTS_TABLE = `
  CREATE TABLE IF NOT EXISTS run_snapshots (
    seq INTEGER PRIMARY KEY, -- the run's
    snapshot TEXT NOT NULL, -- JSON
    checksum TEXT NOT NULL
  ) STRICT;`;
