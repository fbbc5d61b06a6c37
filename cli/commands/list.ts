import { Option } from 'commander';
import { type ListedRun, type ListOptions, listRuns } from '../../operations/list.ts';
import { excerpt, shortId } from '../../schema/words.ts';
import { locateStore } from '../../store/locate.ts';
import { type Define, examples, type JsonOption, storeOption } from '../command.ts';
import { print, printNotes } from '../output.ts';
import { levelLegend, paintOutcome } from '../render/outcome.ts';
import { heads, type Piece, table } from '../render/text.ts';

const rowOf = (run: ListedRun): Piece[] => [
  shortId(run.run),
  excerpt(run.target ?? '-', 40),
  run.started ?? '-',
  run.verdict ?? '-',
  run.score ?? '-',
  paintOutcome(run.outcome),
  run.level ?? '',
  [run.retracted && 'retracted', run.purged && 'purged'].filter(Boolean).join(', '),
];

const render = ({ runs }: { runs: readonly ListedRun[] }): Piece[] =>
  runs.length > 0
    ? table([heads('RUN', 'TARGET', 'STARTED', 'VERDICT', 'SCORE', 'OUTCOME', 'LEVEL'), ...runs.map(rowOf)])
    : [];

export const define: Define = (command) => {
  command
    .option('--target <slug>', 'only runs of this target')
    .option('--verdict <verdict>', 'only runs with this verdict')
    .option('--host <host>', 'only runs that tried to reach this host, refused or not')
    .addOption(
      new Option('--date <date>', 'only runs that started in this UTC day, month or year').conflicts([
        'since',
        'until',
      ]),
    )
    .option('--since <date>', 'only runs that started then or later')
    .option('--until <date>', 'only runs that started then or earlier')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal list --target acme', 'probeseal list --verdict blocked --since 2026-09'))
    .action(async (options: ListOptions & JsonOption) => {
      const runs = await listRuns(options);
      print(options, { runs }, render);
      if (options.json) return;
      printNotes(runs.length === 0 ? [`no runs to list in ${locateStore(options.store)}`] : levelLegend(runs));
    });
};
