import { type ExportOptions, type ExportResult, exportBundle } from '../../operations/export.ts';
import { formatSize, plural, shortId } from '../../schema/words.ts';
import { type Define, examples, type JsonOption, signOption, storeOption } from '../command.ts';
import { addEndorseFlags, type WitnessFlags } from '../endorse-options.ts';
import { print } from '../output.ts';

const render = ({ run, file, size, signer, timestamps, cosignatures, notes }: ExportResult): string[] => [
  `exported ${shortId(run)} to ${file} (${formatSize(size)}), ${signer ? `signed by ${signer}` : 'unsigned'}`,
  ...(timestamps + cosignatures > 0
    ? [`It carries ${plural(timestamps, 'timestamp')} and ${plural(cosignatures, 'cosignature')}.`]
    : []),
  ...notes.map((note) => `note: ${note}`),
];

export const define: Define = (command) => {
  addEndorseFlags(command)
    .argument('<run>', 'the run')
    .requiredOption('-o, --output <file>', 'the bundle to write')
    .addOption(signOption())
    .option('--no-sign', "ignore $PROBESEAL_SIGNING_KEY; an imported run keeps its publisher's signature")
    .option('--since <checkpoint>', "also prove that the log extends an auditor's earlier checkpoint")
    .option('--force', 'sign a run whose audit fails; the signature records that it failed')
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'probeseal export acme@latest -o acme.car',
        'probeseal export acme@latest -o acme.car --sign publisher.key',
        'probeseal export acme@latest -o acme.car --sign publisher.key --since monday.checkpoint',
      ),
    )
    .action(async (reference: string, options: ExportOptions & JsonOption & WitnessFlags & { output: string }) => {
      print(options, await exportBundle(reference, options.output, { ...options, witnesses: options.witness }), render);
    });
};
