import { type CheckoutResult, checkout } from '../../operations/checkout.ts';
import { listOf, plural } from '../../schema/words.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';

const render = ({ folder, files, renamed, extras, absent, unread = [] }: CheckoutResult): string[] => [
  `wrote ${plural(files.length, 'file')} to ${folder}, with ${listOf(extras)}`,
  ...renamed.map(({ path, as }) => `Windows cannot hold the name ${path}, so it was written as ${as}`),
  ...(absent.length > 0 ? [`withheld or purged, and so not written: ${listOf(absent)}`] : []),
  ...(unread.length > 0 ? [`not readable as captures, and so not in the HAR file: ${listOf(unread)}`] : []),
];

export const define: Define = (command) => {
  command
    .argument('<run>', 'the run')
    .argument('<dir>', 'the folder to write; no file in it is ever replaced')
    .option('--har', "also write the run's captures as capture.har")
    .option('--portable', 'change the names that Windows cannot hold, as is always done there')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal checkout acme.car evidence', 'cd evidence && sha256sum -c SHA256SUMS'))
    .action(
      async (reference: string, folder: string, options: StoreOptions & { har?: boolean; portable?: boolean }) => {
        print(options, await checkout(reference, folder, options), render);
      },
    );
};
