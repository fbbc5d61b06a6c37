import { movesOf } from '../../diff/outline/moves.ts';
import { shortTime } from '../../diff/outline/outline.ts';
import type { History, HistoryRun } from '../../operations/history.ts';
import { excerpt, listOf, plural, shortId } from '../../schema/words.ts';
import { levelLegend, paintMove, paintOutcome } from './outcome.ts';
import { heads, line, type Piece, paint, table } from './text.ts';

function whatMoved({ damage, retraction, repeats, since, changes, uncompared }: HistoryRun): Piece {
  if (damage.length > 0) return paint('red', 'damaged');
  if (retraction) return paint('yellow', 'retracted');
  if (repeats) return paint('dim', `the same transcript as ${shortId(repeats)}`);
  if (!since) return paint('dim', 'first run');
  if (changes.length > 0) return movesOf(changes);
  return paint('dim', uncompared.length > 0 ? 'nothing that could be compared' : 'nothing');
}

function notesOf({ damage, retraction, purges }: HistoryRun): string[] {
  const successor = retraction?.supersededBy ? ` (superseded by ${shortId(retraction.supersededBy)})` : '';
  return [
    ...(damage.length > 0 ? [listOf(damage, 3)] : []),
    ...(retraction
      ? [`retracted on ${retraction.time.slice(0, 10)}${successor}: ${excerpt(retraction.reason, 160)}`]
      : []),
    ...purges.map(({ path, time, reason }) => `${path} purged on ${time.slice(0, 10)}: ${excerpt(reason, 160)}`),
  ];
}

function rowOf(run: HistoryRun): Piece[] {
  const { started, verdict, blocker, score, points, outcome, level } = run;
  return [
    shortTime(started),
    paint('dim', shortId(run.run)),
    `${verdict ?? '?'}${blocker ? ` (${blocker})` : ''}`,
    score ?? '?',
    paintMove(points),
    level ?? paintOutcome(outcome),
    whatMoved(run),
  ];
}

export function renderHistory({ target, runs, earlier }: History): Piece[] {
  const [head = '', ...rows] = table([
    heads('STARTED (UTC)', 'RUN', 'VERDICT', 'SCORE', '', 'LEVEL', 'WHAT MOVED'),
    ...runs.map(rowOf),
  ]);
  const legend = levelLegend(runs).map((text) => paint('dim', text));
  const shown =
    earlier > 0
      ? `the last ${runs.length} of ${runs.length + earlier} runs (--last shows more)`
      : plural(runs.length, 'run');
  return [
    line`${paint('bold', target)}: ${shown}`,
    '',
    head,
    ...runs.flatMap((run, index) => [rows[index] ?? '', ...notesOf(run).map((note) => paint('yellow', `  ${note}`))]),
    ...(legend.length > 0 ? ['', ...legend] : []),
  ];
}
