// Signed notes with Ed25519 keys: c2sp.org/signed-note.
import { platform } from '#platform';
import { concat, equalBytes, fromBase64, toBase64, toUtf8 } from './bytes.ts';
import type { Decoded } from './cbor.ts';
import type { SigningKey } from './keys.ts';

export interface NoteSignature {
  readonly name: string;
  readonly keyId: Uint8Array;
  readonly signature: Uint8Array;
}

export interface Note {
  /** What is signed: it ends in a line feed. */
  readonly text: string;
  readonly signatures: readonly NoteSignature[];
}

const ED25519 = 1;
const KEY_ID_BYTES = 4;
const MOST_SIGNATURES = 100;

export const keyIdOf = (name: string, publicKey: Uint8Array, type = ED25519): Uint8Array =>
  platform.sha256(concat([toUtf8(`${name}\n`), Uint8Array.of(type), publicKey])).subarray(0, KEY_ID_BYTES);

/** A public key in the form that Go's `note.NewVerifier` and witnesses take. */
export const verifierKeyOf = (name: string, publicKey: Uint8Array): string =>
  `${name}+${platform.hex(keyIdOf(name, publicKey))}+${toBase64(concat([Uint8Array.of(ED25519), publicKey]))}`;

/** `text` must end in a line feed, and `name` must hold no space or plus sign. */
export const signNote = (text: string, name: string, key: SigningKey): string =>
  `${text}\n— ${name} ${toBase64(concat([keyIdOf(name, key.publicKey), key.sign(toUtf8(text))]))}\n`;

function decodeSignature(line: string): NoteSignature | undefined {
  const [dash, name = '', encoded = '', surplus] = line.split(' ', 4);
  const bytes = fromBase64(encoded);
  if (dash !== '—' || name === '' || /[\s+]/.test(name) || surplus !== undefined) return undefined;
  if (!bytes || bytes.length <= KEY_ID_BYTES) return undefined;
  return { name, keyId: bytes.subarray(0, KEY_ID_BYTES), signature: bytes.subarray(KEY_ID_BYTES) };
}

/** Reads a note without verifying it: its text means nothing until `isSignedBy` says so. */
export function decodeNote(note: string): Decoded<Note> {
  if (/[\0-\t\v-\x1f]/.test(note)) return { fault: 'it holds a control character' };
  const gap = note.lastIndexOf('\n\n');
  if (gap < 0 || !note.endsWith('\n')) return { fault: 'it does not end in a blank line and lines of signatures' };
  const lines = note.slice(gap + 2, -1).split('\n', MOST_SIGNATURES + 1);
  if (lines.length > MOST_SIGNATURES) return { fault: `it has more than ${MOST_SIGNATURES} signatures` };
  const signatures = lines.flatMap((line) => decodeSignature(line) ?? []);
  if (signatures.length < lines.length) return { fault: 'a line of its signatures is malformed' };
  return { value: { text: note.slice(0, gap + 1), signatures } };
}

/**
 * Signatures by other keys are ignored. If any signature that names this key is false, the note is not signed by it.
 */
export function isSignedBy({ text, signatures }: Note, name: string, publicKey: Uint8Array): boolean {
  const keyId = keyIdOf(name, publicKey);
  const own = signatures.filter((line) => line.name === name && equalBytes(line.keyId, keyId));
  return own.length > 0 && own.every(({ signature }) => platform.verifyEd25519(publicKey, toUtf8(text), signature));
}
