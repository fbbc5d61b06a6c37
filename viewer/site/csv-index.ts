// The front page as a spreadsheet.
import { type Cell, encodeCsv, rungColumns } from '../../operations/common/csv.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { targetPagePath } from '../names.ts';
import type { Target } from './targets.ts';

export const CSV_MARK = 'target,run,started,verdict,blocker,score,band,outcome,level,';

const COLUMNS: Record<string, (run: SiteRun) => Cell> = {
  run: ({ run }) => run,
  started: ({ started }) => started,
  verdict: ({ verdict }) => verdict,
  blocker: ({ blocker }) => blocker,
  score: ({ score }) => score,
  band: ({ band }) => band,
  outcome: ({ outcome }) => outcome,
  level: ({ level }) => level,
  points: ({ movement }) => movement?.points,
  regressed: ({ movement }) => (movement?.regressions.length ?? 0) > 0,
  moved: ({ movement }) => movement?.moves.join(', '),
  purged: ({ purged }) => purged,
  rubric: ({ rubricTitle, rubric }) => rubricTitle ?? rubric,
  page: ({ page }) => page,
};

/** A target with no standing run keeps its row, empty but for its name and its history. */
export function csvIndexOf(targets: readonly Target[]): string {
  const latest = targets.map(({ standing }) => standing.at(-1));
  const rungs = rungColumns(latest.map((run) => run?.rungs ?? {}));
  const rows = targets.map(({ name }, at): Cell[] => {
    const run = latest[at];
    const cells = Object.values(COLUMNS).map((cellOf) => run && cellOf(run));
    return [name, ...cells, targetPagePath(name), ...rungs.cellsOf(run?.rungs ?? {})];
  });
  return encodeCsv([['target', ...Object.keys(COLUMNS), 'history', ...rungs.headings], ...rows]);
}
