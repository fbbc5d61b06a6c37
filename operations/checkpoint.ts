import { toBase64 } from '../schema/bytes.ts';
import { signCheckpoint } from '../schema/checkpoint.ts';
import { encodeCosignatures } from '../schema/cosignature.ts';
import { fingerprintOf } from '../schema/keys.ts';
import { verifierKeyOf } from '../schema/note.ts';
import { requireSigningKey } from '../store/keys.ts';
import { type StoreLocation, withStore } from '../store/open.ts';
import { cosignaturesAt, type EndorseOptions, endorse, timestampAt } from './common/endorse.ts';

export interface CheckpointOptions extends StoreLocation, EndorseOptions {
  /** The path of a private key. The default is $PROBESEAL_SIGNING_KEY. */
  readonly sign?: string | undefined;
}

interface CheckpointResult {
  /** The signed note, with the cosignatures that the store holds of it. */
  readonly checkpoint: string;
  readonly origin: string;
  readonly size: number;
  readonly root: string;
  readonly signer: string;
  /** The public key as tools for signed notes take it. */
  readonly verifierKey: string;
  /** An RFC 3161 response over the note's text, in base64. */
  readonly timestamp: string | null;
  readonly notes: readonly string[];
}

/** Signs the present state of a store's log. It writes nothing but the answers of an authority or a witness. */
export async function signedCheckpoint(options: CheckpointOptions = {}): Promise<CheckpointResult> {
  const key = requireSigningKey(options.sign, 'a checkpoint');
  return withStore(options, async (store) => {
    const state = store.log.durableState();
    const [checkpoint, verifierKey] = [signCheckpoint(state, key), verifierKeyOf(state.origin, key.publicKey)];
    const notes = await endorse(store, { state, checkpoint, verifierKey }, options);
    if (options.tsa)
      notes.push('the store keeps the timestamp, and the signed bundles of its present runs will carry it');
    const timestamp = timestampAt(store, state.size);
    return {
      checkpoint: checkpoint + encodeCosignatures(cosignaturesAt(store, state.size)),
      ...state,
      root: toBase64(state.root),
      signer: fingerprintOf(key.publicKey),
      verifierKey,
      timestamp: timestamp ? toBase64(timestamp) : null,
      notes,
    };
  });
}
