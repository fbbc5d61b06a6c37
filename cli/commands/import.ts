import { importBundles } from '../../operations/import.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { reportIntake } from '../intake.ts';
import { withProgress } from '../progress.ts';

export const define: Define = (command) => {
  command
    .argument('<bundle...>', 'a .car file; importing a good one repairs a damaged run')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal import acme.car', 'probeseal import bundles/*.car --store /srv/index'))
    .action(async (paths: string[], options: StoreOptions) => {
      const result = await withProgress('importing', (onProgress) => importBundles(paths, { ...options, onProgress }));
      reportIntake(options, 'imported', result, ({ signer }) => [signer ? `signed by ${signer}` : 'unsigned']);
    });
};
