import { type ReindexResult, reindex } from '../../operations/reindex.ts';
import { plural } from '../../schema/words.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

const render = ({ runs, unreadable }: ReindexResult): string[] => [
  ...unreadable.map(({ run, error }) => `could not read run ${run}: ${error.message}`),
  `Indexed ${plural(runs, 'run')}.`,
];

export const define: Define = (command) => {
  command
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal reindex'))
    .action(async (options: StoreOptions) => {
      const result = await withProgress('indexing', (onProgress) => reindex({ ...options, onProgress }));
      print(options, result, render);
      if (result.unreadable.length > 0) process.exitCode = EXIT.found;
    });
};
