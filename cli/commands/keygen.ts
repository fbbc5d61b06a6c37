import { generateKeys } from '../../store/keys.ts';
import { type Define, examples, type JsonOption } from '../command.ts';
import { print } from '../output.ts';
import { table } from '../render/text.ts';

export const define: Define = (command) =>
  command
    .description('Make an Ed25519 signing key. An existing file is never overwritten.')
    .requiredOption('-o, --output <name>', 'write NAME.key (private, mode 600) and NAME.pub')
    .addHelpText(
      'after',
      examples('probeseal keygen -o publisher', 'probeseal export acme@latest -o acme.car --sign publisher.key'),
    )
    .action(async (options: JsonOption & { output: string }) => {
      print(options, await generateKeys(options.output), ({ privateKeyFile, publicKeyFile, fingerprint }) =>
        table([
          ['private key', `${privateKeyFile} (keep it secret, and out of any run's folder)`],
          ['public key', `${publicKeyFile} (give it to auditors, for "audit --key")`],
          ['fingerprint', fingerprint],
        ]),
      );
    });
