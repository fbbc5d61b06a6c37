import { type RescoreOptions, type RescoreResult, rescore } from '../../operations/rescore.ts';
import { csvOption, type Define, examples, requireRunOrAll, type SheetOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print, printCsv, printNotes } from '../output.ts';
import { withProgress } from '../progress.ts';
import { renderRescore, rescoreSheet } from '../render/rescore.ts';
import { warning } from '../render/text.ts';

function exitOf({ runs, unreadable }: RescoreResult): number {
  if (unreadable.length > 0) return EXIT.found;
  return runs.length > 0 && runs.every(({ to }) => to === null) ? EXIT.incomplete : EXIT.ok;
}

const HELP = `${examples(
  'probeseal rescore --latest --rubric rubric/v2.json',
  'probeseal rescore --all --rubric rubric/v2.json --csv',
  'probeseal rescore acme.car --rubric draft.yaml --json',
)}
Exit status: 0 done, even if some runs cannot be scored; 1 a run is damaged; 2 could not run; 3 no run can be scored.`;

export const define: Define = (command) => {
  command
    .argument('[run]', 'a bundle, folder or transcript, or a stored run')
    .option('--all', 'rescore every stored run')
    .option('--latest', "rescore each target's latest run")
    .requiredOption('--rubric <file>', 'the rubric to score by')
    .option('--profile <file>', "a profile that reads that rubric, in place of each run's own")
    .addOption(csvOption())
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (reference: string | undefined, options: RescoreOptions & SheetOptions & { all?: boolean }) => {
      requireRunOrAll('rescore', reference, options.all ?? options.latest, '--all (or --latest)');
      const result = await withProgress('rescoring', (onProgress) => rescore(reference, { ...options, onProgress }));
      if (options.csv) {
        printCsv(rescoreSheet(result));
        printNotes(result.unreadable.map(({ error }) => warning(error.message)));
      } else print(options, result, renderRescore);
      process.exitCode = exitOf(result);
    });
};
