// A target's runs over time. The index only finds them: all that is shown is read from the evidence again.
import { diffRuns } from '../evidence/diff/diff.ts';
import type { Change, RunSummary, Sides } from '../evidence/diff/model.ts';
import { damageOf } from '../evidence/diff/soundness.ts';
import { standingOf, summaryOf } from '../evidence/diff/standing.ts';
import { loadRun } from '../evidence/load.ts';
import type { Run } from '../evidence/run.ts';
import { scrubDeep } from '../evidence/scrub.ts';
import { ProbesealError } from '../schema/errors.ts';
import { kindOfPath, type RunOpener, type StoreLocation, withRuns } from './open.ts';
import { resolveRun } from './resolve.ts';
import type { IndexedRun } from './run-index.ts';

interface Note {
  readonly time: string;
  readonly reason: string;
}

export interface HistoryRun extends RunSummary {
  /** The run that `changes` and `points` count from: the last one before this that stands. */
  readonly since: string | null;
  readonly changes: readonly Change[];
  readonly points: number | null;
  readonly uncompared: readonly string[];
  /** The run that first archived the same transcript. */
  readonly repeats: string | null;
  readonly retraction: (Note & { readonly supersededBy: string | null }) | null;
  readonly purges: readonly (Note & { readonly path: string })[];
  readonly damage: readonly string[];
}

export interface History {
  readonly target: string;
  /** Oldest first. */
  readonly runs: readonly HistoryRun[];
  /** How many older runs were left out. */
  readonly earlier: number;
}

async function lastTwo(runs: RunOpener, slug: string): Promise<[string, string]> {
  const oneRun = new ProbesealError('usage', `"${slug}" names one run, and a diff needs two`, {
    hint: "Add the other run, or give a target's slug alone for its last two runs.",
  });
  if (/@(?:latest|prev)$|^bafyrei|[/\\]/i.test(slug)) throw oneRun;
  // A folder that happens to be named for a target must not hide that target.
  const isPath = kindOfPath(slug) !== undefined;
  const store = await runs.store().catch((error) => Promise.reject(isPath ? oneRun : error));
  if (isPath && store.index.latest(slug, 1).length === 0) throw oneRun;
  return [resolveRun(store, `${slug}@prev`), resolveRun(store, `${slug}@latest`)];
}

/** The two runs that `a` and `b` name or, with no `b`, the last two runs of the target `a`. */
export const loadRunPair = (location: StoreLocation, a: string, b?: string): Promise<Sides<Run>> =>
  withRuns(location, async (runs) => {
    const [from, to] = b === undefined ? await lastTwo(runs, a) : [a, b];
    return { from: await loadRun(await runs.open(from)), to: await loadRun(await runs.open(to)) };
  });

function correctionsOf({ source, files }: Run): Pick<HistoryRun, 'retraction' | 'purges'> {
  const { corrections } = source.attachments;
  const retraction = corrections.find((entry) => entry.kind === 'retract');
  const purges = corrections.filter((entry) => entry.kind === 'purge');
  return {
    retraction: retraction
      ? { time: retraction.time, reason: retraction.reason, supersededBy: retraction.supersededBy ?? null }
      : null,
    purges: purges.flatMap(({ sha256, time, reason }) =>
      files.filter((file) => file.sha256 === sha256).map(({ path }) => ({ path, time, reason })),
    ),
  };
}

/** For each second archive of a transcript, the first. Retracted runs count as neither. */
function repeatsIn(rows: readonly IndexedRun[]): Map<string, string> {
  const firsts = new Map<string, string>();
  const repeats = new Map<string, string>();
  for (const { run, transcript, retracted } of rows) {
    if (!transcript || retracted) continue;
    const first = firsts.get(transcript);
    if (first) repeats.set(run, first);
    else firsts.set(transcript, run);
  }
  return repeats;
}

/** Reads the `last` runs of a target, and one before them to compare the first with. Two are in memory at a time. */
export const readHistory = (
  location: StoreLocation,
  slug: string,
  last = Number.POSITIVE_INFINITY,
  progress?: (done: number, total: number) => void,
): Promise<History> =>
  withRuns(location, async (opener) => {
    const store = await opener.store();
    const rows = store.index.list({ target: slug });
    if (rows.length === 0)
      throw new ProbesealError('not-found', `the store has no run of "${slug}"`, { hint: 'See "probeseal list".' });
    const repeats = repeatsIn(rows);
    const earlier = Math.max(0, rows.length - last);
    const stands = (run: Run) => !correctionsOf(run).retraction && !repeats.has(run.id) && damageOf(run).length === 0;
    let previous: Run | undefined;
    for (const row of rows.slice(0, earlier).reverse()) {
      const run = await loadRun(store.source(row.run));
      if (stands(run)) previous = run;
      if (previous) break;
    }
    const runs: HistoryRun[] = [];
    for (const row of rows.slice(earlier)) {
      const run = await loadRun(store.source(row.run));
      const own = { ...summaryOf(run, standingOf(run)), ...correctionsOf(run), damage: damageOf(run) };

      const diff = stands(run) && previous ? diffRuns(previous, run, { force: true }) : undefined;
      runs.push({
        ...scrubDeep(own, run.scrub),
        repeats: repeats.get(run.id) ?? null,
        since: diff?.from.run ?? null,
        points: diff?.score.points ?? null,
        changes: diff?.changes ?? [],
        uncompared: diff?.uncompared ?? [],
      });
      if (stands(run)) previous = run;
      progress?.(runs.length, rows.length - earlier);
    }
    return { target: slug.toLowerCase(), runs, earlier };
  });
