import { formatSize, shortId } from '../../schema/words.ts';
import { exportBundle } from '../../store/export.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';

export const define: Define = (command) => {
  command
    .argument('<run>', 'the run')
    .requiredOption('-o, --output <file>', 'the bundle to write')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal export acme@latest -o acme.car'))
    .action(async (reference: string, options: StoreOptions & { output: string }) => {
      const result = await exportBundle(reference, options.output, options);
      print(options, result, ({ run, file, size }) => [`exported ${shortId(run)} to ${file} (${formatSize(size)})`]);
    });
};
