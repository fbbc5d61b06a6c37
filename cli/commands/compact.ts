import { type CompactResult, compact } from '../../operations/compact.ts';
import { formatSize, plural } from '../../schema/words.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

const CAUTION = `
probeseal 1.0 cannot open the store afterwards. Run this while nothing else uses the store,
with one and a half times its size free. If it is cut off, the store is whole: run it again.`;

const render = ({ deflated, before, after }: CompactResult): string[] => [
  `Deflated ${plural(deflated, 'object')}. The store took ${formatSize(before)}, and now takes ${formatSize(after)}.`,
];

export const define: Define = (command) => {
  command
    .addOption(storeOption())
    .addHelpText('after', `${examples('probeseal compact')}${CAUTION}`)
    .action(async (options: StoreOptions) => {
      const result = await withProgress('compacting', (onProgress) => compact({ ...options, onProgress }));
      print(options, result, render);
    });
};
