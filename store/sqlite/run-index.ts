import { repeatsAmong } from '../../diff/repeats.ts';
import { type Snapshot, snapshotOf } from '../../diff/snapshot.ts';
import type { Run } from '../../evidence/run.ts';
import { retractionIn } from '../../schema/log-entry.ts';
import type { AuditReport, Level, Outcome } from '../../schema/report.ts';
import { levelOfFormat1 } from '../../verifiers/levels.ts';
import { checksumOf } from './checksum.ts';
import type { Database } from './database.ts';
import { areGroundsSound, type IndexedGrounds, indexedGroundsOf, putGrounds } from './run-grounds.ts';
import { isSnapshotSound, putSnapshot, rewriteSnapshots } from './run-snapshots.ts';
import { INDEX_TABLES } from './tables.ts';

/** What the index knows of a run. It serves to find runs, and is never evidence. */
export interface IndexedRun {
  readonly run: string;
  readonly target: string | null;
  /** Epoch milliseconds, by the run's own account. */
  readonly started: number | null;
  readonly verdict: string | null;
  /** The recomputed score. */
  readonly score: number | null;
  /** Of the audit when the row was made. */
  readonly outcome: Outcome;
  readonly level: Level | null;
  /** The transcript's sha256. */
  readonly transcript: string | null;
  /** The hosts that the run tried to reach, refused or not. */
  readonly hosts: readonly string[];
  readonly retracted: boolean;
  readonly purged: boolean;
}

/** All that is written to the index for a run. */
export interface IndexRow extends IndexedRun, IndexedGrounds {
  readonly snapshot: Snapshot;
}

interface RunFilter {
  readonly target?: string | undefined;
  readonly verdict?: string | undefined;
  readonly host?: string | undefined;
  /** Epoch milliseconds: `from` is included, `before` is not. */
  readonly from?: number | undefined;
  readonly before?: number | undefined;
}

type Row = Omit<IndexedRun, 'hosts' | 'retracted' | 'purged'> & {
  hosts: string;
  retracted: number;
  purged: number;
  checksum: string;
};

const COLUMNS = [
  'run',
  'target',
  'started',
  'verdict',
  'score',
  'outcome',
  'transcript',
  'hosts',
  'retracted',
  'purged',
] as const;

const valuesOf = (row: Omit<Row, 'checksum'>) => COLUMNS.map((column) => row[column]);

/** A damaged row must still list, so that `fsck` and `reindex` are all that it needs. */
const fromRow = ({ checksum, hosts, retracted, purged, ...row }: Row): IndexedRun => ({
  ...row,
  level: row.outcome === 'verified' && row.level ? row.level : levelOfFormat1(row.outcome),
  hosts: hosts.match(/[^",[\]]+/g) ?? [],
  retracted: retracted === 1,
  purged: purged === 1,
});

export function indexedRunOf(run: Run, report: AuditReport): IndexRow {
  const { corrections } = run.source.attachments;
  return {
    run: run.id,
    target: report.target,
    started: run.timeline.start ?? null,
    verdict: report.verdict,
    score: report.score.total,
    outcome: report.outcome,
    ...indexedGroundsOf(run, report),
    transcript: run.files.find(({ role }) => role === 'transcript')?.sha256 ?? null,
    hosts: run.egress.hosts.map(({ host }) => run.scrub(host)),
    retracted: retractionIn(corrections) !== undefined,
    // A mirror may still hold the bytes of a file that its publisher has purged.
    purged: corrections.some(({ kind }) => kind === 'purge'),
    snapshot: snapshotOf(run, report),
  };
}

export class RunIndex {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get #select(): string {
    const level = this.#database.hasTable('run_grounds')
      ? '(SELECT level FROM run_grounds WHERE seq = this.seq)'
      : 'NULL';
    return `SELECT ${COLUMNS.join()}, checksum, ${level} AS level FROM run_index AS this`;
  }

  /** Inside a write transaction, once the run itself is stored. Replaces the run's row. */
  put(indexed: IndexRow): void {
    const row = {
      ...indexed,
      hosts: JSON.stringify(indexed.hosts),
      retracted: Number(indexed.retracted),
      purged: Number(indexed.purged),
    };
    const checksum = checksumOf(valuesOf(row));
    this.#database.run(
      `INSERT OR REPLACE INTO run_index (seq, ${COLUMNS.join()}, checksum)
       SELECT seq, ${COLUMNS.map(() => '?').join()}, ? FROM runs WHERE run = ?`,
      ...valuesOf(row),
      checksum,
      row.run,
    );
    putGrounds(this.#database, row.run, indexed);
    putSnapshot(this.#database, row.run, indexed.snapshot, checksum);
  }

  /** Inside a write transaction. */
  clear(): void {
    this.#database.exec(`DROP TABLE IF EXISTS run_index; DROP TABLE IF EXISTS run_grounds;
      DROP TABLE IF EXISTS run_snapshots; ${INDEX_TABLES}`);
  }

  /** Inside a write transaction. Moves every row to fresh pages, since a page may keep a stale copy of a replaced one. */
  rewrite(): void {
    this.#database.exec(`CREATE TEMP TABLE kept AS SELECT * FROM run_index; DROP TABLE run_index; ${INDEX_TABLES}
      INSERT INTO run_index SELECT * FROM kept; DROP TABLE kept`);
    rewriteSnapshots(this.#database);
  }

  get(run: string): IndexedRun | undefined {
    const row = this.#database.get<Row>(`${this.#select} WHERE run = ?`, run);
    return row && fromRow(row);
  }

  /** Whether the run has a row, and it is as it was written. */
  isSound(run: string): boolean {
    const row = this.#database.get<Row>(`${this.#select} WHERE run = ?`, run);
    if (row === undefined || row.checksum !== checksumOf(valuesOf(row))) return false;
    return areGroundsSound(this.#database, run) && isSnapshotSound(this.#database, run);
  }

  /** By target, then oldest first. */
  list({ target, verdict, host, from, before }: RunFilter = {}): IndexedRun[] {
    const tests = [
      ['target = ?', target?.toLowerCase()],
      ['verdict = ? COLLATE NOCASE', verdict],
      ['instr(hosts, ?)', host && JSON.stringify(host.toLowerCase().replace(/\.$/, ''))],
      ['started >= ?', from],
      ['started < ?', before],
    ] as const;
    const used = tests.flatMap(([test, value]) => (value === undefined ? [] : [{ test, value }]));
    const where = ['TRUE', ...used.map(({ test }) => test)].join(' AND ');
    const values = used.map(({ value }) => value);
    return this.#database
      .all<Row>(`${this.#select} WHERE ${where} ORDER BY target, started, seq`, ...values)
      .map(fromRow);
  }

  /** Each target that has a run, by name. It steps from one to the next, however many runs each has. */
  targets(): string[] {
    const sql = `WITH RECURSIVE names (name) AS (
        SELECT min(target) FROM run_index
        UNION ALL SELECT (SELECT min(target) FROM run_index WHERE target > name) FROM names WHERE name IS NOT NULL
      ) SELECT name FROM names WHERE name IS NOT NULL`;
    return this.#database.all<{ name: string }>(sql).map(({ name }) => name);
  }

  /** A target's newest runs that are not retracted, and for each that only repeats a transcript, the run that counts. */
  #newest(target: string, most: number): { rows: IndexedRun[]; repeats: Map<string, string> } {
    const newest = 'WHERE target = ? AND NOT retracted ORDER BY started DESC, seq DESC LIMIT ?';
    const alike = `SELECT run, transcript, outcome FROM run_index
      WHERE NOT retracted AND transcript IN (SELECT transcript FROM run_index ${newest}) ORDER BY seq`;
    const values = [target.toLowerCase(), most];
    return {
      rows: this.#database.all<Row>(`${this.#select} ${newest}`, ...values).map(fromRow),
      repeats: repeatsAmong(this.#database.all<Row>(alike, ...values)),
    };
  }

  /** For each of a target's runs that only repeats another's transcript, the run that counts. */
  repeats(target: string): Map<string, string> {
    return this.#newest(target, Number.MAX_SAFE_INTEGER).repeats;
  }

  /** A target's latest runs that are neither retracted nor repeats, newest first. It reads no further back than it must. */
  latest(target: string, count: number): IndexedRun[] {
    for (let most = count; ; most *= 4) {
      const { rows, repeats } = this.#newest(target, most);
      const standing = rows.filter(({ run }) => !repeats.has(run));
      if (standing.length >= count || rows.length < most) return standing.slice(0, count);
    }
  }

  /** Each target's latest run that is neither retracted nor a repeat. */
  latestOfEach(): Set<string> {
    return new Set(this.targets().flatMap((target) => this.latest(target, 1).map(({ run }) => run)));
  }

  /** The runs whose transcript has this digest, or that have none; oldest first. */
  withTranscript(sha256: string | undefined): string[] {
    const sql = 'SELECT run FROM run_index WHERE transcript IS ? ORDER BY seq';
    return this.#database.all<{ run: string }>(sql, sha256 ?? null).map(({ run }) => run);
  }

  /** A target's last runs, newest first. If `run` is stored, those before it. */
  lastBefore(run: string, target: string, most: number): IndexedRun[] {
    const sql = `${this.#select} WHERE target = ?
      AND seq < coalesce((SELECT seq FROM runs WHERE run = ?), seq + 1) ORDER BY started DESC, seq DESC LIMIT ?`;
    return this.#database.all<Row>(sql, target, run, most).map(fromRow);
  }

  /** The first other run that holds the same transcript, and which of them all counts. Nothing if there is no other. */
  twinOf({ run, transcript }: IndexedRun): { twin: string; counted: string | undefined } | undefined {
    const sql = 'SELECT run, transcript, outcome, retracted FROM run_index WHERE transcript = ? ORDER BY seq';
    const archives = this.#database.all<Row>(sql, transcript);
    const twin = archives.find((other) => other.run !== run)?.run;
    const unretracted = archives.filter(({ retracted }) => !retracted);
    const repeats = repeatsAmong(unretracted);
    return twin ? { twin, counted: unretracted.find((other) => !repeats.has(other.run))?.run } : undefined;
  }
}
