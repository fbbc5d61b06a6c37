// A log's signed state: c2sp.org/tlog-checkpoint. The key's name is the log's origin.
import { fromBase64, toBase64 } from './bytes.ts';
import type { Decoded } from './cbor.ts';
import { ProbesealError } from './errors.ts';
import type { SigningKey } from './keys.ts';
import { HASH_BYTES, type Tree } from './merkle.ts';
import { decodeNote, isSignedBy, type Note, signNote } from './note.ts';
import { TextFile } from './text.ts';

export interface LogState extends Tree {
  /** The log's name, which no other store has. */
  readonly origin: string;
}

export interface Checkpoint extends LogState {
  readonly note: Note;
}

/** What the log signs, a witness cosigns and an authority timestamps. */
export const checkpointText = ({ origin, size, root }: LogState): string => `${origin}\n${size}\n${toBase64(root)}\n`;

export const signCheckpoint = (state: LogState, key: SigningKey): string =>
  signNote(checkpointText(state), state.origin, key);

/** Extension lines are allowed, and are ignored. */
export function decodeLogState(text: string): Decoded<LogState> {
  const [origin = '', digits = '', hash = ''] = text.split('\n', 3);
  const [size, root] = [Number(digits), fromBase64(hash)];
  if (origin === '' || text.includes('\n\n')) return { fault: 'its text has an empty line' };
  if (!/^[1-9]\d{0,15}$/.test(digits) || !Number.isSafeInteger(size)) {
    return { fault: 'its second line is not a count of one or more entries' };
  }
  if (root?.length !== HASH_BYTES) return { fault: 'its third line is not a SHA-256 hash in base64' };
  return { value: { origin, size, root } };
}

/** Reads a checkpoint without verifying it: see `checkpointSigner`. */
export function decodeCheckpoint(signed: string): Decoded<Checkpoint> {
  const note = decodeNote(signed);
  if ('fault' in note) return note;
  const state = decodeLogState(note.value.text);
  return 'fault' in state ? state : { value: { ...state.value, note: note.value } };
}

/** Which of `keys` signed the checkpoint. */
export const checkpointSigner = ({ note, origin }: Checkpoint, keys: readonly Uint8Array[]): Uint8Array | undefined =>
  keys.find((key) => isSignedBy(note, origin, key));

/** A checkpoint that someone kept, however it was saved. `signed` is the note as it was first written. */
export function readCheckpoint({ path, bytes }: { path: string; bytes: Uint8Array }): Checkpoint & { signed: string } {
  const lines = new TextFile(path, bytes).text.trim().split('\n');
  const signed = `${lines.map((line) => line.trim()).join('\n')}\n`;
  const decoded = decodeCheckpoint(signed);
  if ('value' in decoded) return { ...decoded.value, signed };
  throw new ProbesealError('invalid', `${path} is not a signed checkpoint: ${decoded.fault}`, {
    file: path,
    hint: 'Give a file that holds what "probeseal checkpoint" printed, or a published site\'s checkpoint.',
  });
}
