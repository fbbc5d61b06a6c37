import { movesOf } from '../../diff/outline/moves.ts';
import type { Cell } from '../../operations/common/csv.ts';
import type { StatusOptions, StatusResult, TargetStatus } from '../../operations/status.ts';
import { excerpt, listOf, plural, shortId } from '../../schema/words.ts';
import { keyColumns, sheetOf } from './csv.ts';
import { levelLegend, paintMove, paintOutcome } from './outcome.ts';
import { heads, join, type Piece, paint, spaced, table } from './text.ts';

const MOST_REASONS = 6;

/** A table has no column for the earlier verdict or blocker, so those are named first. */
function movesIn({ changes }: TargetStatus): string {
  const judged = changes.filter(({ kind }) => kind === 'verdict' || kind === 'blocker').slice(0, 1);
  const rest = changes.filter(({ kind }) => kind !== 'verdict' && kind !== 'blocker' && kind !== 'score');
  const earlier = judged.map(({ from }) => (from === null ? 'had no blocker' : `was ${excerpt(String(from), 32)}`));
  return [...earlier, movesOf(rest)].filter(Boolean).join(', ');
}

function whatMoved(status: TargetStatus): Piece {
  const { since, regressions, points } = status;
  if (!since) return paint('dim', 'first run');
  const moves = movesIn(status) || (points ? 'the score' : '');
  return regressions.length > 0 ? join([paint('red', 'regressed'), moves], ': ') : moves;
}

function rowOf(status: TargetStatus): Piece[] {
  const { target, run, started, age, verdict, blocker, score, points, level, outcome } = status;
  return [
    excerpt(target, 40),
    paint('dim', shortId(run)),
    started?.slice(0, 10) ?? '?',
    age ?? '?',
    excerpt(`${verdict ?? '?'}${blocker ? ` (${blocker})` : ''}`, 40),
    score ?? '?',
    paintMove(points),
    level ?? paintOutcome(outcome),
    whatMoved(status),
  ];
}

function tally({ targets, total }: StatusResult, { regressed, stale }: StatusOptions): string {
  const filters = [...(regressed ? ['regressed'] : []), ...(stale === undefined ? [] : ['stale'])];
  if (filters.length > 0) return `${targets.length} of ${plural(total, 'target')} ${filters.join(' and ')}.`;
  const count = (test: (status: TargetStatus) => boolean) => targets.filter(test).length;
  const counts = {
    regressed: count((status) => status.regressed),
    failed: count(({ outcome }) => outcome === 'failed'),
    incomplete: count(({ outcome }) => outcome === 'incomplete'),
  };
  const parts = Object.entries(counts).filter(([what, number]) => number > 0 || what === 'regressed');
  return `${plural(total, 'target')}: ${parts.map(([what, number]) => `${number} ${what}`).join(', ')}.`;
}

export const provenanceOf = ({ source }: StatusResult): string =>
  source === 'audit'
    ? "Each target's last two runs were audited just now."
    : 'From the index, as each run was when stored; --verify audits them again.';

export function renderStatus(status: StatusResult, options: StatusOptions): Piece[] {
  const { targets } = status;
  const head = heads('TARGET', 'RUN', 'STARTED', 'DAYS', 'VERDICT', 'SCORE', '', 'LEVEL', 'WHAT MOVED');
  const [first = '', ...rows] = table([head, ...targets.map(rowOf)]);
  const reasonsOf = ({ regressions }: TargetStatus) =>
    options.regressed ? regressions.slice(0, MOST_REASONS).map((text) => paint('dim', `  ${text}`)) : [];
  return spaced<Piece>([
    targets.length > 0 ? [first, ...targets.flatMap((target, index) => [rows[index] ?? '', ...reasonsOf(target)])] : [],
    levelLegend(targets).map((text) => paint('dim', text)),
    [`${tally(status, options)} ${provenanceOf(status)}`],
  ]);
}

export const statusSheet = ({ targets }: StatusResult): Cell[][] =>
  sheetOf(targets, {
    ...keyColumns('target', 'run', 'started', 'age', 'verdict', 'blocker', 'score', 'band', 'outcome', 'level'),
    rubric: ({ rubricTitle, rubric }) => rubricTitle ?? rubric,
    ...keyColumns('since', 'points', 'regressed'),
    regressions: ({ regressions }) => regressions.join('; '),
    moved: movesIn,
  });

/** Warns of the runs that had to be read from the evidence, because the index lacked their details. */
export function readingWarnings({ unindexed, unreadable }: Pick<StatusResult, 'unindexed' | 'unreadable'>): string[] {
  const lacking = `the index lacks the details of ${plural(unindexed.length, 'run')}, so the evidence was read`;
  return [
    ...unreadable.map(({ run, error }) => `run ${shortId(run)} cannot be read: ${error.message}`),
    ...(unindexed.length > 0 ? [`${lacking}: "probeseal reindex" adds them`] : []),
  ];
}

/** What the table cannot show. */
export function warningsOf(status: StatusResult, { stale }: StatusOptions): string[] {
  const { undecided, withdrawn, outdated } = status;
  const changed = outdated.filter(({ indexed, audited }) => indexed !== audited);
  const undated = status.targets.flatMap(({ target, started }) =>
    stale !== undefined && started === null ? target : [],
  );
  const warnings = [
    undated.length > 0 &&
      `listed as stale for want of a date: ${listOf(undated)}. Give the entry a \`probe.date\`, or point to its date with that field of the profile. Then archive the run again, and retract the undated one`,
    undecided.length > 0 && `no verdict in the latest run, so a worse one cannot be ruled out: ${listOf(undecided)}`,
    withdrawn.length > 0 && `not listed, since every run is retracted or repeats another: ${listOf(withdrawn)}`,
    ...changed.map(({ run, indexed, audited }) => `run ${shortId(run)} is ${audited}, and the index says ${indexed}`),
    outdated.length > 0 &&
      `the index differs from the audit of ${plural(outdated.length, 'run')}: run "probeseal fsck", then "probeseal reindex"`,
  ];
  return [...warnings.filter((text) => text !== false), ...readingWarnings(status)];
}
