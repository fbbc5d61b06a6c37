import type { Snapshot } from '../diff/snapshot.ts';
import { ProbesealError } from '../schema/errors.ts';
import type { Level, Outcome } from '../schema/report.ts';
import { formatTime } from '../schema/words.ts';
import { type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import type { IndexedRun } from '../store/sqlite/run-index.ts';
import { indexedSnapshots, readAgain } from './common/snapshots.ts';
import type { Unreadable } from './common/unreadable.ts';

export interface ListOptions extends StoreLocation {
  readonly target?: string | undefined;
  readonly verdict?: string | undefined;
  /** A host that the run tried to reach, refused or not. */
  readonly host?: string | undefined;
  /** Each is a year, month or day in UTC, such as "2026-09". `since` and `until` include it. */
  readonly date?: string | undefined;
  readonly since?: string | undefined;
  readonly until?: string | undefined;
  /** Only each target's latest run, as `SLUG@latest` names it. The other filters then apply to those. */
  readonly latest?: boolean | undefined;
}

/** From the index, so it is as the run was when stored. `audit` checks it anew. */
export interface ListedRun {
  readonly run: string;
  readonly target: string | null;
  /** In UTC, such as "2026-09-05T13:00:00Z". */
  readonly started: string | null;
  readonly verdict: string | null;
  readonly score: number | null;
  readonly outcome: Outcome;
  /** What the verdict rests on, if the run is verified. */
  readonly level: Level | null;
  /** The hosts that the run tried to reach, refused or not. */
  readonly hosts: readonly string[];
  readonly retracted: boolean;
  /** Whether a file of it has been purged. */
  readonly purged: boolean;
}

/** Copies the keys one by one, so that a new column of the index does not become part of the library's interface. */
function listed(row: IndexedRun): ListedRun {
  const { run, target, started, verdict, score, outcome, level, hosts, retracted, purged } = row;
  const time = started === null ? null : formatTime(started);
  return { run, target, started: time, verdict, score, outcome, level, hosts, retracted, purged };
}

/** The first millisecond of a year, month or day, and the first after it. */
function periodOf(text: string): [number, number] {
  const start = /^\d{4}(?:-\d\d){0,2}$/.test(text) ? new Date(text) : undefined;
  if (!start || Number.isNaN(start.getTime()) || !start.toISOString().startsWith(text)) {
    throw new ProbesealError('usage', `"${text}" is not a date`, { hint: 'Write 2026-09-05, 2026-09 or 2026.' });
  }
  const [year, month, day] = [start.getUTCFullYear(), start.getUTCMonth(), start.getUTCDate()];
  const ends = [Date.UTC(year + 1, 0), Date.UTC(year, month + 1), Date.UTC(year, month, day + 1)];
  return [start.getTime(), ends[text.split('-').length - 1] ?? 0];
}

async function findRuns(runs: RunOpener, options: ListOptions): Promise<ListedRun[]> {
  const { target, verdict, host, date, since, until } = options;
  const starts = [date, since].flatMap((text) => (text === undefined ? [] : periodOf(text)[0]));
  const ends = [date, until].flatMap((text) => (text === undefined ? [] : periodOf(text)[1]));
  const from = starts.length > 0 ? Math.max(...starts) : undefined;
  const before = ends.length > 0 ? Math.min(...ends) : undefined;
  const index = (await runs.storeIfAny())?.index;
  const latest = options.latest ? index?.latestOfEach() : undefined;
  const rows = index?.list({ target, verdict, host, from, before }) ?? [];
  return rows.filter(({ run }) => latest?.has(run) ?? true).map(listed);
}

/** The stored runs that pass every filter, by target and then oldest first. With no store there are none. */
export const listRuns = (options: ListOptions = {}): Promise<ListedRun[]> =>
  withRuns(options, (runs) => findRuns(runs, options));

interface DetailedList {
  /** With no snapshot if the run cannot be read. */
  readonly runs: readonly (ListedRun & { readonly snapshot: Snapshot | undefined })[];
  /** The runs whose snapshots the index lacked, so that they were read from the evidence. */
  readonly unindexed: readonly string[];
  readonly unreadable: readonly Unreadable[];
}

/** The same runs, each with its rungs, blocker and band. */
export const listInDetail = (options: ListOptions & ProgressOption): Promise<DetailedList> =>
  withRuns(options, async (opener) => {
    const found = await findRuns(opener, options);
    if (found.length === 0) return { runs: [], unindexed: [], unreadable: [] };
    const ids = found.map(({ run }) => run);
    const indexed = await indexedSnapshots(opener, ids);
    const lacking = ids.filter((id) => !indexed.has(id));
    const { rows, unreadable } = await readAgain(opener, lacking, options.onProgress);
    const runs = found.map((run) => ({ ...run, snapshot: indexed.get(run.run) ?? rows.get(run.run)?.snapshot }));
    return { runs, unindexed: lacking, unreadable };
  });
