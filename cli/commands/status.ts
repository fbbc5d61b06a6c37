import { readStatus, type StatusOptions, type StatusResult } from '../../operations/status.ts';
import { csvOption, type Define, examples, type SheetOptions, storeOption } from '../command.ts';
import { EXIT, exitFor } from '../exit.ts';
import { print, printCsv, printNotes } from '../output.ts';
import { parseAge } from '../parsers.ts';
import { withProgress } from '../progress.ts';
import { provenanceOf, renderStatus, statusSheet, warningsOf } from '../render/status.ts';
import { warning } from '../render/text.ts';

function exitOf({ targets, outcome, undecided, outdated, unreadable }: StatusResult, options: StatusOptions): number {
  const newlyFailed = outdated.some(({ indexed, audited }) => audited === 'failed' && indexed !== 'failed');
  if (unreadable.length > 0 || (options.regressed && targets.length > 0)) return EXIT.found;
  if (options.verify && newlyFailed) return EXIT.found;
  if (options.verify && outcome !== 'verified') return exitFor(outcome);
  return options.regressed && undecided.length > 0 ? EXIT.incomplete : EXIT.ok;
}

const HELP = `${examples(
  'probeseal status',
  'probeseal status --regressed',
  'probeseal status --stale 30d --json',
  'probeseal status --csv > index.csv',
)}
A regression is a worse verdict, a lower score or a newly contacted host.
Exit status: 0 done; 2 could not run.
With --regressed: 1 if any target regressed; otherwise 3 if a latest run has no verdict and the one before had one.
With --verify: 1 if a latest run fails, or the one before is newly damaged; otherwise 3 if a latest run is incomplete.`;

export const define: Define = (command) => {
  command
    .option('--regressed', 'only targets that got worse')
    .option('--stale <age>', 'only targets whose latest run is older than this, such as 30d', parseAge)
    .option('--verify', "audit each target's last two runs again, instead of reading the stored results")
    .addOption(csvOption())
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (options: StatusOptions & SheetOptions) => {
      const status = await withProgress('auditing', (onProgress) => readStatus({ ...options, onProgress }));
      if (options.csv) printCsv(statusSheet(status));
      else print(options, status, () => renderStatus(status, options));
      if (options.csv) printNotes([provenanceOf(status)]);
      if (!options.json) printNotes(warningsOf(status, options).map(warning));
      process.exitCode = exitOf(status, options);
    });
};
