import { Option } from 'commander';
import { type ListedRun, type ListOptions, listInDetail, listRuns } from '../../operations/list.ts';
import { excerpt, shortId } from '../../schema/words.ts';
import { locateStore } from '../../store/locate.ts';
import { csvOption, type Define, examples, type SheetOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print, printCsv, printNotes } from '../output.ts';
import { withProgress } from '../progress.ts';
import { keyColumns, sheetOf } from '../render/csv.ts';
import { levelLegend, paintOutcome } from '../render/outcome.ts';
import { readingWarnings } from '../render/status.ts';
import { heads, type Piece, table, warning } from '../render/text.ts';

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

const UNKNOWN = { blocker: null, band: null, rubric: null, rubricTitle: null, rungs: {}, bonuses: [], findings: [] };

async function printSheet(options: ListOptions): Promise<void> {
  const { runs, ...reading } = await withProgress('reading runs', (onProgress) =>
    listInDetail({ ...options, onProgress }),
  );
  const rows = runs.map(({ snapshot, ...run }) => ({ ...(snapshot ?? UNKNOWN), ...run }));
  printCsv(
    sheetOf(rows, {
      ...keyColumns('target', 'run', 'started', 'verdict', 'blocker', 'score', 'band', 'outcome', 'level'),
      rubric: ({ rubricTitle, rubric }) => rubricTitle ?? rubric,
      ...keyColumns('retracted', 'purged'),
    }),
  );
  printNotes(readingWarnings(reading).map(warning));
  if (reading.unreadable.length > 0) process.exitCode = EXIT.found;
}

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
    .option('--latest', "only each target's latest run")
    .addOption(csvOption())
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'probeseal list --target acme',
        'probeseal list --verdict blocked --since 2026-09',
        'probeseal list --latest --csv',
      ),
    )
    .action(async (options: ListOptions & SheetOptions) => {
      if (options.csv) return printSheet(options);
      const runs = await listRuns(options);
      print(options, { runs }, render);
      if (options.json) return;
      printNotes(runs.length === 0 ? [`no runs to list in ${locateStore(options.store)}`] : levelLegend(runs));
    });
};
