// A witness's signed statement that a checkpoint extends every other that it has seen of that log:
// c2sp.org/tlog-cosignature.
import { platform } from '#platform';
import { concat, equalBytes, fromBase64, fromValidUtf8, toBase64, toUtf8 } from './bytes.ts';
import { decodeNote, keyIdOf, type NoteSignature } from './note.ts';

/** A note takes 100 signatures, and the log's own must fit too. */
export const MOST_COSIGNATURES = 64;

const COSIGNATURE_V1 = 4;
const TIME_BYTES = 8;

export interface Witness {
  /** Only for messages: a cosignature does not cover its signer's name. */
  readonly name: string;
  /** Raw Ed25519. */
  readonly publicKey: Uint8Array;
}

/** A note's signature lines, as a witness answers and as a bundle carries them. */
export const encodeCosignatures = (lines: readonly NoteSignature[]): string =>
  lines.map(({ name, keyId, signature }) => `— ${name} ${toBase64(concat([keyId, signature]))}\n`).join('');

/** Verifies nothing. Gives nothing unless the bytes are one or more signature lines. */
export function decodeCosignatures(bytes: Uint8Array): readonly NoteSignature[] | undefined {
  const note = decodeNote(`\n\n${fromValidUtf8(bytes) ?? ''}`);
  return 'value' in note && note.value.text === '\n' ? note.value.signatures : undefined;
}

/** The first line of each key. */
export const distinctCosignatures = (lines: readonly NoteSignature[]): NoteSignature[] =>
  lines
    .filter(
      (line, at) => at === lines.findIndex(({ name, keyId }) => name === line.name && equalBytes(keyId, line.keyId)),
    )
    .slice(0, MOST_COSIGNATURES);

export const isAttributedTo = ({ name, keyId }: NoteSignature, { publicKey }: Witness): boolean =>
  equalBytes(keyId, keyIdOf(name, publicKey, COSIGNATURE_V1));

function verifiedTime(text: string, { signature }: NoteSignature, { publicKey }: Witness): number | undefined {
  const seconds = BigInt(`0x${platform.hex(signature.subarray(0, TIME_BYTES))}`);
  const message = toUtf8(`cosignature/v1\ntime ${seconds}\n${text}`);
  const time = new Date(Number(seconds) * 1000).getTime();
  return !Number.isNaN(time) && platform.verifyEd25519(publicKey, message, signature.subarray(TIME_BYTES))
    ? time
    : undefined;
}

/** When the witness cosigned the checkpoint's `text`, in milliseconds, or nothing if no line is its signature. */
export const cosignedAt = (text: string, lines: readonly NoteSignature[], witness: Witness): number | undefined =>
  lines.filter((line) => isAttributedTo(line, witness)).flatMap((line) => verifiedTime(text, line, witness) ?? [])[0];

/** Reads `NAME+ID+BASE64`. Some witnesses publish their key with the type of a plain signer, 1. */
export function decodeWitnessKey(verifierKey: string): Witness | undefined {
  const [, name = '', id = '', encoded = ''] = /^([^\s+]+)\+([0-9a-f]{8})\+(\S{44})$/i.exec(verifierKey) ?? [];
  const bytes = fromBase64(encoded) ?? new Uint8Array();
  const [type, publicKey] = [bytes[0], bytes.slice(1)];
  if ((type !== 1 && type !== COSIGNATURE_V1) || publicKey.length !== 32) return undefined;
  return platform.hex(keyIdOf(name, publicKey, type)) === id.toLowerCase() ? { name, publicKey } : undefined;
}
