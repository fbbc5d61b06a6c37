import { type CheckpointOptions, signedCheckpoint } from '../../operations/checkpoint.ts';
import { type Define, examples, type JsonOption, signOption, storeOption } from '../command.ts';
import { print } from '../output.ts';

export const define: Define = (command) =>
  command
    .description(
      "Sign the present state of the store's log, and print it as a C2SP signed note. Whoever keeps it can later tell if the log has been rewritten.",
    )
    .addOption(signOption())
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'probeseal checkpoint --sign publisher.key > monday.checkpoint',
        'probeseal fsck --since monday.checkpoint',
      ),
    )
    .action(async (options: CheckpointOptions & JsonOption) => {
      print(options, await signedCheckpoint(options), ({ checkpoint }) => checkpoint.trimEnd().split('\n'));
    });
