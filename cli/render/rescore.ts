import type { Cell } from '../../operations/common/csv.ts';
import type { RescoredRun, RescoreResult } from '../../operations/rescore.ts';
import { plural, shortDigest, shortId } from '../../schema/words.ts';
import { keyColumns, sheetOf } from './csv.ts';
import { describeDoubts } from './explain.ts';
import { paintMove } from './outcome.ts';
import { heads, type Piece, paint, table } from './text.ts';

const changeOf = ({ from, to }: RescoredRun): number | null => (from === null || to === null ? null : to - from);

function rowOf(run: RescoredRun): Piece[] {
  const change = changeOf(run);
  const notes = [
    ...run.reweighted.map(({ dimension, from, to }) => `${dimension} ${from} → ${to}`),
    ...(change !== 0 && run.arithmetic ? [run.arithmetic] : []),
    ...(run.fromBand && run.toBand && run.fromBand !== run.toBand ? [`${run.fromBand} → ${run.toBand}`] : []),
    ...run.objections
      .slice(0, 3)
      .map((text, index) => (index === 0 && run.to === null ? `cannot score: ${text}` : text)),
    ...(run.objections.length > 3 ? [`${run.objections.length - 3} more`] : []),
    ...describeDoubts(run),
  ];

  return [
    shortId(run.run),
    run.target ?? '-',
    run.started?.slice(0, 10) ?? '-',
    run.verdict ?? '-',
    run.from ?? '?',
    run.to ?? '?',
    paintMove(change),
    notes.join('; '),
  ];
}

function tally({ runs, unreadable }: RescoreResult): string {
  const count = (test: (run: RescoredRun) => boolean) => runs.filter(test).length;
  const counts = {
    higher: count((run) => (changeOf(run) ?? 0) > 0),
    lower: count((run) => (changeOf(run) ?? 0) < 0),
    'the same': count((run) => changeOf(run) === 0),
    'with no total before': count(({ from, to }) => from === null && to !== null),
    'that it cannot score': count(({ to }) => to === null),
    unreadable: unreadable.length,
  };
  const parts = Object.entries(counts).flatMap(([what, number]) => (number > 0 ? `${number} ${what}` : []));
  const banded = count(({ fromBand, toBand }) => fromBand !== null && toBand !== null && fromBand !== toBand);
  const bands = banded > 0 ? `; ${banded} in another band` : '';
  return `${plural(runs.length + unreadable.length, 'run')}${parts.length > 0 ? ': ' : ''}${parts.join(', ')}${bands}`;
}

export function renderRescore(result: RescoreResult): Piece[] {
  const { rubric, runs, unreadable } = result;
  return [
    paint('bold', `Under the rubric ${rubric.title ? `${rubric.title}, ` : ''}${shortDigest(rubric.sha256)}`),
    ...(runs.length > 0 ? table([heads('RUN', 'TARGET', 'STARTED', 'VERDICT', 'NOW', 'NEW'), ...runs.map(rowOf)]) : []),
    ...unreadable.map(({ error }) => paint('red', error.message)),
    '',
    ...new Set(runs.flatMap(({ hint }) => hint ?? [])),
    `${tally(result)}. Nothing stored was changed.`,
  ];
}

export const rescoreSheet = ({ runs }: RescoreResult): Cell[][] =>
  sheetOf(runs, {
    ...keyColumns('target', 'run', 'started', 'verdict', 'blocker'),
    score: ({ from }) => from,
    band: ({ fromBand }) => fromBand,
    'new score': ({ to }) => to,
    'new band': ({ toBand }) => toBand,
    points: changeOf,
    objections: ({ objections }) => objections.join('; '),
    doubts: (run) => describeDoubts(run).join('; '),
  });
