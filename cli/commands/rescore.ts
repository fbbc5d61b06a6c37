import { type RescoredRun, type RescoreOptions, type RescoreResult, rescore } from '../../operations/rescore.ts';
import { plural, shortDigest, shortId } from '../../schema/words.ts';
import { type Define, examples, type JsonOption, requireRunOrAll, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { describeDoubts } from '../render/explain.ts';
import { paintMove } from '../render/outcome.ts';
import { heads, type Piece, paint, table } from '../render/text.ts';

const changeOf = ({ from, to }: RescoredRun): number | null => (from === null || to === null ? null : to - from);

function rowOf(run: RescoredRun): Piece[] {
  const change = changeOf(run);
  const notes = [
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
  return `${plural(runs.length + unreadable.length, 'run')}${parts.length > 0 ? ': ' : ''}${parts.join(', ')}`;
}

function render(result: RescoreResult): Piece[] {
  const { rubric, runs, unreadable } = result;
  return [
    paint('bold', `Under the rubric ${rubric.title ? `${rubric.title}, ` : ''}${shortDigest(rubric.sha256)}`),
    ...(runs.length > 0 ? table([heads('RUN', 'TARGET', 'VERDICT', 'NOW', 'NEW'), ...runs.map(rowOf)]) : []),
    ...unreadable.map(({ error }) => paint('red', error.message)),
    '',
    `${tally(result)}. Nothing stored was changed.`,
  ];
}

const HELP = `${examples('probeseal rescore --all --rubric rubric/v2.json', 'probeseal rescore acme.car --rubric draft.yaml --json')}
Exit status: 0 done, even if some runs cannot be scored; 1 a run is damaged; 2 could not run.`;

export const define: Define = (command) => {
  command
    .argument('[run]', 'a bundle, folder or transcript, or a stored run')
    .option('--all', 'rescore every stored run')
    .requiredOption('--rubric <file>', 'the rubric to score by')
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (reference: string | undefined, options: RescoreOptions & JsonOption & { all?: boolean }) => {
      requireRunOrAll('rescore', reference, options.all);
      const result = await withProgress('rescoring', (onProgress) => rescore(reference, { ...options, onProgress }));
      print(options, result, render);
      if (result.unreadable.length > 0) process.exitCode = EXIT.found;
    });
};
