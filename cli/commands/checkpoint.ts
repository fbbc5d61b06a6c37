import { type CheckpointOptions, signedCheckpoint } from '../../operations/checkpoint.ts';
import { type Define, examples, type JsonOption, signOption, storeOption } from '../command.ts';
import { addEndorseFlags, type WitnessFlags } from '../endorse-options.ts';
import { print, printNotes } from '../output.ts';

export const define: Define = (command) =>
  addEndorseFlags(command)
    .description(
      "Sign the present state of the store's log, and print it as a C2SP signed note. Whoever keeps it can later tell if the log has been rewritten.",
    )
    .addOption(signOption())
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'probeseal checkpoint --sign publisher.key > monday.checkpoint',
        'probeseal checkpoint --sign publisher.key --tsa https://tsa.example --witness https://witness.example',
        'probeseal fsck --since monday.checkpoint',
      ),
    )
    .action(async (options: CheckpointOptions & JsonOption & WitnessFlags) => {
      const result = await signedCheckpoint({ ...options, witnesses: options.witness });
      print(options, result, ({ checkpoint }) => checkpoint.trimEnd().split('\n'));
      if (!options.json) printNotes(result.notes.map((note) => `note: ${note}`));
    });
