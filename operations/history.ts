// A target's runs over time. The index only finds them: all that is shown is read from the evidence again.

import { diffRuns } from '../diff/diff.ts';
import type { Change, RunSummary } from '../diff/model.ts';
import { scoringOf, summaryOf } from '../diff/scoring.ts';
import { loadRun } from '../evidence/load.ts';
import type { Run } from '../evidence/run.ts';
import { ProbesealError } from '../schema/errors.ts';
import { type RetractionNote, retractionNote } from '../schema/log-entry.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { type Audited, withAudit } from '../verifiers/audit.ts';
import { damageOf } from '../verifiers/core/damage.ts';
import { outcomeAndLevelOf } from '../verifiers/levels.ts';

export interface HistoryRun extends RunSummary {
  /**
   * The run that `changes` and `points` count from: the last earlier one that is not retracted, damaged or a repeat.
   */
  readonly since: string | null;
  readonly changes: readonly Change[];
  readonly points: number | null;
  readonly uncompared: readonly string[];
  /** The run of the same transcript that counts in its place. */
  readonly repeats: string | null;
  readonly retraction: RetractionNote | null;
  readonly purges: readonly { readonly path: string; readonly time: string; readonly reason: string }[];
  readonly damage: readonly string[];
}

export interface History {
  readonly target: string;
  /** Oldest first. */
  readonly runs: readonly HistoryRun[];
  /** How many older runs were left out. */
  readonly earlier: number;
}

interface HistoryOptions extends StoreLocation, ProgressOption {
  /** How many of the latest runs to read. The default is all. */
  readonly last?: number | undefined;
}

export const purgesOf = ({ source, files }: Run): HistoryRun['purges'] =>
  source.attachments.corrections
    .filter((entry) => entry.kind === 'purge')
    .flatMap(({ sha256, time, reason }) =>
      files.filter((file) => file.sha256 === sha256).map(({ path }) => ({ path, time, reason })),
    );

const notesOf = (run: Run): Pick<HistoryRun, 'retraction' | 'purges'> => ({
  retraction: retractionNote(run.source.attachments.corrections),
  purges: purgesOf(run),
});

/** Reads the `last` runs of a target, and one before them to compare the first with. Two are in memory at a time. */
export const readHistory = (slug: string, options: HistoryOptions = {}): Promise<History> =>
  withRuns(options, async (opener) => {
    const { last = Number.POSITIVE_INFINITY, onProgress } = options;
    const store = await opener.store();
    const rows = store.index.list({ target: slug });
    if (rows.length === 0)
      throw new ProbesealError('not-found', `the store has no run of "${slug}"`, { hint: 'See "probeseal list".' });
    const repeats = store.index.repeats(slug);
    const earlier = Math.max(0, rows.length - last);
    const stands = (run: Run) => !notesOf(run).retraction && !repeats.has(run.id) && damageOf(run).length === 0;
    let previous: Audited | undefined;
    for (const row of rows.slice(0, earlier).reverse()) {
      const run = await loadRun(store.source(row.run));
      if (stands(run)) previous = await withAudit(run);
      if (previous) break;
    }
    const runs: HistoryRun[] = [];
    for (const row of rows.slice(earlier)) {
      const run = await loadRun(store.source(row.run));
      const audited = await withAudit(run);
      const own = {
        ...summaryOf(run, scoringOf(run), outcomeAndLevelOf(audited.report)),
        ...notesOf(run),
        damage: damageOf(run),
      };
      const diff =
        stands(run) && previous ? diffRuns(previous, audited, { force: true, omitIgnored: true }) : undefined;
      runs.push({
        ...scrubDeep(own, run.scrub),
        repeats: repeats.get(run.id) ?? null,
        since: diff?.from.run ?? null,
        points: diff?.score.points ?? null,
        changes: diff?.changes ?? [],
        uncompared: diff?.uncompared ?? [],
      });
      if (stands(run)) previous = audited;
      onProgress?.(runs.length, rows.length - earlier);
    }
    return { target: slug.toLowerCase(), runs, earlier };
  });
