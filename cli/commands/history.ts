import { readHistory } from '../../operations/history.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { parseCount } from '../parsers.ts';
import { withProgress } from '../progress.ts';
import { renderHistory } from '../render/history.ts';

const DEFAULT_LAST = 50;

export const define: Define = (command) => {
  command
    .argument('<slug>', 'the target')
    .option('--last <count>', 'how many of the latest runs to show', parseCount, DEFAULT_LAST)
    .addOption(storeOption())
    .addHelpText(
      'after',
      `${examples('probeseal history acme', 'probeseal history acme --last 5 --json')}
Exit status: 0 done; 1 a run that is shown is damaged; 2 could not run.`,
    )
    .action(async (slug: string, options: StoreOptions & { readonly last: number }) => {
      const history = await withProgress('reading runs', (onProgress) => readHistory(slug, { ...options, onProgress }));
      print(options, history, renderHistory);
      process.exitCode = history.runs.some(({ damage }) => damage.length > 0) ? EXIT.found : EXIT.ok;
    });
};
