import { toBase64 } from '../../schema/bytes.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import { verifierKeyOf } from '../../schema/note.ts';
import { requireSigningKey } from '../../store/keys.ts';
import { withStore } from '../../store/open.ts';
import { Signer } from '../../store/sign.ts';
import { type Define, examples, type StoreOptions, signOption, storeOption } from '../command.ts';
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
    .action(async (options: StoreOptions & { sign?: string }) => {
      const key = requireSigningKey(options.sign, 'a checkpoint');
      const { checkpoint, state } = await withStore(options, (store) => new Signer(store, key));
      const result = {
        checkpoint,
        ...state,
        root: toBase64(state.root),
        signer: fingerprintOf(key.publicKey),
        verifierKey: verifierKeyOf(state.origin, key.publicKey),
      };
      print(options, result, () => checkpoint.trimEnd().split('\n'));
    });
