// The whole index at a glance: each target's latest run, set against the one before.
import { isDeepStrictEqual } from 'node:util';
import type { Change } from '../diff/model.ts';
import { movementBetween } from '../diff/movement.ts';
import { losesVerdict } from '../diff/regressions.ts';
import type { Snapshot } from '../diff/snapshot.ts';
import type { Outcome } from '../schema/report.ts';
import { formatTime } from '../schema/words.ts';
import { type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import type { IndexedRun } from '../store/sqlite/run-index.ts';
import { worstOutcome } from '../verifiers/core/outcome.ts';
import { indexedSnapshots, readAgain } from './common/snapshots.ts';
import { compareTargets } from './common/target-order.ts';
import type { Unreadable } from './common/unreadable.ts';

export interface StatusOptions extends StoreLocation, ProgressOption {
  /** Only the targets that regressed. */
  readonly regressed?: boolean | undefined;
  /** Only the targets whose latest run started more than this many milliseconds ago, or does not say when. */
  readonly stale?: number | undefined;
  /** Audits each target's last two runs again, and reports that instead of what the index says. */
  readonly verify?: boolean | undefined;
}

type Judged = Omit<Snapshot, 'verdictOrder' | 'blockerKnown' | 'hosts' | 'logs'>;

export interface TargetStatus extends Judged {
  readonly target: string;
  readonly run: string;
  readonly started: string | null;
  /** Whole days since then. */
  readonly age: number | null;
  readonly purged: boolean;
  /** The run before, which `points`, `changes` and `regressions` count from. */
  readonly since: string | null;
  readonly points: number | null;
  readonly changes: readonly Change[];
  readonly regressions: readonly string[];
  readonly regressed: boolean;
}

export interface StatusResult {
  /** Whether the figures come from audits made just now, or from the index. */
  readonly source: 'index' | 'audit';
  /** Those that pass the filters, by name. Every other key is about all of them. */
  readonly targets: readonly TargetStatus[];
  readonly total: number;
  /** The worst of the latest runs. */
  readonly outcome: Outcome;
  /** Targets whose latest run states no verdict, though the one before did: a worse one cannot be ruled out. */
  readonly undecided: readonly string[];
  /** Targets whose runs are all retracted, or repeat another run. */
  readonly withdrawn: readonly string[];
  /**
   * `unindexed` are the runs that the index has no snapshot of. `outdated` are those whose row differs from a fresh
   * audit.
   */
  readonly unindexed: readonly string[];
  readonly outdated: readonly { readonly run: string; readonly indexed: Outcome; readonly audited: Outcome }[];
  readonly unreadable: readonly Unreadable[];
}

const DAY_MS = 86_400_000;

interface Known extends IndexedRun {
  readonly snapshot: Snapshot;
}

/** A run that cannot be opened has failed, and is known only by its row. */
const unreadableSnapshot = ({ verdict, score }: IndexedRun): Snapshot => ({
  outcome: 'failed',
  level: null,
  verdict,
  verdictOrder: {},
  blocker: null,
  blockerKnown: false,
  score,
  band: null,
  rungs: {},
  bonuses: [],
  findings: [],
  rubric: null,
  rubricTitle: null,
  hosts: {},
  logs: { blocked: false, others: false },
});

/** Gives each row its snapshot. What the index lacks, and under `verify` everything, is read from the evidence. */
async function complete(opener: RunOpener, rows: readonly IndexedRun[], { verify, onProgress }: StatusOptions) {
  const ids = rows.map(({ run }) => run);
  const indexed = await indexedSnapshots(opener, ids);
  const unindexed = ids.filter((id) => !indexed.has(id));
  const { rows: fresh, unreadable } = await readAgain(opener, verify ? ids : unindexed, onProgress);
  const knownOf = (row: IndexedRun): Known =>
    fresh.get(row.run) ?? { ...row, snapshot: (!verify && indexed.get(row.run)) || unreadableSnapshot(row) };
  const outdated = rows.flatMap((row) => {
    const now = fresh.get(row.run);
    const before = { ...now, ...row, snapshot: indexed.get(row.run) ?? now?.snapshot };
    const agrees = !now || isDeepStrictEqual(before, now);
    return agrees ? [] : { run: row.run, indexed: row.outcome, audited: now.outcome };
  });
  return { knownOf, unindexed, outdated, unreadable };
}

function statusOf(target: string, latest: Known, previous: Known | undefined, now: number): TargetStatus {
  const { run, started, purged, snapshot } = latest;
  const { verdictOrder, blockerKnown, hosts, logs, ...judged } = snapshot;
  const moved = previous
    ? movementBetween(previous.snapshot, snapshot)
    : { points: null, changes: [], regressions: [] };
  return {
    target,
    run,
    started: started === null ? null : formatTime(started),
    age: started === null ? null : Math.trunc((now - started) / DAY_MS),
    ...judged,
    purged,
    since: previous?.run ?? null,
    ...moved,
    regressed: moved.regressions.length > 0,
  };
}

/** Each target's latest run, and what moved since the one before. Retracted and repeated runs count as neither. */
export const readStatus = (options: StatusOptions = {}): Promise<StatusResult> =>
  withRuns(options, async (opener) => {
    const { index, database } = await opener.store();
    const lastTwo = database.read(() => index.targets().map((target) => index.latest(target, 2)));
    const { knownOf, ...reading } = await complete(opener, lastTwo.flat(), options);
    const now = Date.now();
    const all = lastTwo
      .flatMap(([last, before]) => {
        if (!last?.target) return [];
        const [latest, previous] = [knownOf(last), before && knownOf(before)];
        const undecided = previous && losesVerdict({ from: previous.snapshot, to: latest.snapshot });
        const stale = options.stale === undefined || latest.started === null || now - latest.started > options.stale;
        return { status: statusOf(last.target, latest, previous, now), undecided, stale };
      })
      .sort((a, b) => compareTargets(a.status.target, b.status.target));
    const standing = new Set(all.map(({ status }) => status.target));
    return {
      source: options.verify ? 'audit' : 'index',
      targets: all.flatMap(({ status, stale }) => (stale && (status.regressed || !options.regressed) ? status : [])),
      total: all.length,
      outcome: worstOutcome(all.map(({ status }) => status.outcome)),
      undecided: all.flatMap(({ status, undecided }) => (undecided ? status.target : [])),
      withdrawn: index.targets().filter((target) => !standing.has(target)),
      ...reading,
    };
  });
