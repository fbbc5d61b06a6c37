import { toBase64 } from '../schema/bytes.ts';
import { signCheckpoint } from '../schema/checkpoint.ts';
import { fingerprintOf } from '../schema/keys.ts';
import { verifierKeyOf } from '../schema/note.ts';
import { requireSigningKey } from '../store/keys.ts';
import { type StoreLocation, withStore } from '../store/open.ts';

export interface CheckpointOptions extends StoreLocation {
  /** The path of a private key. The default is $PROBESEAL_SIGNING_KEY. */
  readonly sign?: string | undefined;
}

interface CheckpointResult {
  /** The signed note. */
  readonly checkpoint: string;
  readonly origin: string;
  readonly size: number;
  readonly root: string;
  readonly signer: string;
  /** The public key as tools for signed notes take it. */
  readonly verifierKey: string;
}

/** Signs the present state of a store's log. It writes nothing. */
export async function signedCheckpoint(options: CheckpointOptions = {}): Promise<CheckpointResult> {
  const key = requireSigningKey(options.sign, 'a checkpoint');
  const state = await withStore(options, ({ log }) => log.durableState());
  return {
    checkpoint: signCheckpoint(state, key),
    ...state,
    root: toBase64(state.root),
    signer: fingerprintOf(key.publicKey),
    verifierKey: verifierKeyOf(state.origin, key.publicKey),
  };
}
