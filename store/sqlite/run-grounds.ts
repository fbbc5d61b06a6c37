// The part of the index that says what each run's verdict rests on.
import type { Run } from '../../evidence/run.ts';
import type { AuditReport, Level } from '../../schema/report.ts';
import { checksumOf, digestOfValues } from './checksum.ts';
import type { Database } from './database.ts';
import { GROUNDS_TABLE } from './tables.ts';

export interface IndexedGrounds {
  readonly level: Level | null;
  /** The sha256 of the rubric that the run holds. */
  readonly rubric: string | null;
  /** Stands for that rubric's name and version. It is a digest, so that a purged rubric leaves no words behind. */
  readonly edition: string | null;
}

export function indexedGroundsOf({ assessment }: Run, { level }: AuditReport): IndexedGrounds {
  const held = assessment.basis === 'pinned' ? assessment : undefined;
  const { name, version } = held?.rubric ?? {};
  const edition = (name ?? version) === undefined ? null : digestOfValues([name, String(version)]);
  return { level, rubric: held?.rubricPin ?? null, edition };
}

/** Inside a write transaction, once the run itself is stored. */
export function putGrounds(database: Database, run: string, { level, rubric, edition }: IndexedGrounds): void {
  if (!database.hasTable('run_grounds')) database.exec(GROUNDS_TABLE);
  const sql = 'INSERT OR REPLACE INTO run_grounds SELECT seq, ?, ?, ?, ? FROM runs WHERE run = ?';
  database.run(sql, level, rubric, edition, checksumOf([run, level, rubric, edition]), run);
}

export function areGroundsSound(database: Database, run: string): boolean {
  const sql = 'SELECT level, rubric, edition, checksum FROM runs JOIN run_grounds USING (seq) WHERE run = ?';
  const row = database.hasTable('run_grounds')
    ? database.get<IndexedGrounds & { checksum: string }>(sql, run)
    : undefined;
  return !row || row.checksum === checksumOf([run, row.level, row.rubric, row.edition]);
}

/** A run whose rubric has the same name and version as this one, but other bytes. */
export function namesakeOf(database: Database, { rubric, edition }: IndexedGrounds): string | undefined {
  if (edition === null || !database.hasTable('run_grounds')) return undefined;
  // Two ranges of the index, since `!=` would read the row of every run that has this rubric.
  const [before, after] = ['<', '>'].map((side) => {
    const sql = `SELECT run FROM run_grounds JOIN runs USING (seq) WHERE edition = ? AND rubric ${side} ? LIMIT 1`;
    return database.get<{ run: string }>(sql, edition, rubric)?.run;
  });
  return before ?? after;
}
