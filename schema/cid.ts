import { CID } from 'multiformats/cid';
import { create as createDigest, Digest } from 'multiformats/hashes/digest';
import { platform } from '#platform';
import { fromHex } from './bytes.ts';

export { CID };

const CODECS = { raw: 0x55, 'dag-cbor': 0x71 } as const;
const SHA2_256 = 0x12;

type Codec = keyof typeof CODECS;

/** Every CID here is version 1, a codec, sha2-256 and a 32-byte digest: the DASL profile. */
export const CID_BYTES = 36;

export const cidOfDigest = (codec: Codec, sha256: string): CID =>
  CID.createV1(CODECS[codec], createDigest(SHA2_256, fromHex(sha256)));

export const cidOf = (codec: Codec, bytes: Uint8Array): CID => cidOfDigest(codec, platform.sha256Hex(bytes));

/** What `sha256sum` prints for the block. */
export const digestOf = (cid: CID): string => platform.hex(cid.multihash.digest);

/** The codec of a CID in our profile; nothing for any other CID. */
export function codecOf(cid: CID): Codec | undefined {
  if (cid.version !== 1 || cid.multihash.code !== SHA2_256 || cid.bytes.length !== CID_BYTES) return undefined;
  return cid.code === CODECS.raw ? 'raw' : cid.code === CODECS['dag-cbor'] ? 'dag-cbor' : undefined;
}

/** The CID of our profile that these bytes are, in its one encoding. */
export function decodeCid(bytes: Uint8Array): CID | undefined {
  const code = bytes[1];
  const known = code === CODECS.raw || code === CODECS['dag-cbor'];
  if (!known || bytes.length !== CID_BYTES || bytes[0] !== 1 || bytes[2] !== SHA2_256 || bytes[3] !== 32)
    return undefined;
  const own = new Uint8Array(bytes);
  return new CID(1, code, new Digest(SHA2_256, 32, own.subarray(4), own.subarray(2)), own);
}

/** Reads a base32 CID of our profile in either letter case, padded or not. Compare what it returns, never the text. */
export function parseCid(text: string): CID | undefined {
  const spelling = /^(b[a-z2-7]{58})={0,6}$/.exec(text.toLowerCase())?.[1];
  if (!spelling) return undefined;
  try {
    return decodeCid(CID.parse(spelling).bytes);
  } catch {
    return undefined;
  }
}

/** In characters: the letter `b`, and the CID in base32. */
export const RUN_ID_LENGTH = 1 + Math.ceil((CID_BYTES * 8) / 5);

/** A run's id is the CID of its manifest. */
export const runIdOf = (manifestBytes: Uint8Array): string => cidOf('dag-cbor', manifestBytes).toString();

/** The one spelling of a run id, or nothing if the text is not one. */
export function parseRunId(text: string): string | undefined {
  const cid = parseCid(text);
  return cid && codecOf(cid) === 'dag-cbor' ? cid.toString() : undefined;
}
