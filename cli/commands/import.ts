import { importBundles } from '../../operations/import.ts';
import { type Define, examples, repeatable, type StoreOptions, storeOption } from '../command.ts';
import { reportIntake } from '../intake.ts';
import { withProgress } from '../progress.ts';

export const define: Define = (command) => {
  command
    .argument('<bundle...>', 'a .car file; importing a good one repairs a damaged run')
    .option(
      '--key <file>',
      "the publisher's public key; refuses a bundle that it did not sign, and may replace a stored signature (repeatable)",
      repeatable,
    )
    .option('--trust <file>', 'a trust file; refuses a bundle that does not fit its keys, origin and witnesses')
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'probeseal import acme.car',
        'probeseal import bundles/*.car --trust index.trust.yaml --store /srv/index',
      ),
    )
    .action(async (paths: string[], options: StoreOptions & { key?: string[]; trust?: string }) => {
      const result = await withProgress('importing', (onProgress) =>
        importBundles(paths, { ...options, keys: options.key, onProgress }),
      );
      reportIntake(options, 'imported', result, ({ signer }) => [signer ? `signed by ${signer}` : 'unsigned']);
    });
};
