import { decodeCbor, encodeCbor } from '../../schema/cbor.ts';
import { CID, cidOf, cidOfDigest, codecOf } from '../../schema/cid.ts';
import { unsupportedVersion } from '../../schema/errors.ts';
import { type Correction, correctionsIn, leafText, purgedDigests } from '../../schema/log-entry.ts';
import { decodeManifest, FORMAT, type Manifest, type SealedFile } from '../../schema/manifest.ts';
import { isRecord } from '../../schema/plain-data.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import { MOST_TIMESTAMPS } from '../../schema/timestamp.ts';

/** The first block of a bundle. It links every other block, so that IPFS tools see a complete graph. */
export interface Root {
  /** The manifest's format. */
  readonly version: number;
  readonly manifest: CID;
  readonly signature: CID | undefined;
  readonly proof: CID | undefined;
  readonly timestamps: readonly CID[];
  readonly cosignatures: CID | undefined;
  readonly files: readonly CID[];
  readonly corrections: readonly Correction[];
}

/** The files whose bytes a bundle holds: each digest once, in the manifest's order, less those that were purged. */
export function bundledFiles({ files }: Manifest, corrections: readonly Correction[]): SealedFile[] {
  const done = purgedDigests(corrections);
  return files.filter(({ sha256 }) => !done.has(sha256) && done.add(sha256));
}

export const rootOf = (manifestBytes: Uint8Array, files: readonly SealedFile[], attachments: Attachments): Root => ({
  version: decodeManifest(manifestBytes).manifest.version,
  manifest: cidOf('dag-cbor', manifestBytes),
  signature: attachments.signature && cidOf('raw', attachments.signature),
  proof: attachments.proof && cidOf('dag-cbor', attachments.proof),
  timestamps: (attachments.timestamps ?? []).map((record) => cidOf('dag-cbor', record)),
  cosignatures: attachments.cosignatures && cidOf('raw', attachments.cosignatures),
  files: files.map(({ sha256 }) => cidOfDigest('raw', sha256)),
  corrections: attachments.corrections,
});

/** The blocks that follow the root, in their one order. */
export const linksOf = ({ manifest, signature, proof, timestamps, cosignatures, files }: Root): CID[] =>
  [manifest, signature, proof, ...timestamps, cosignatures, ...files].filter((link) => link !== undefined);

export const encodeRoot = ({
  version,
  manifest,
  signature,
  proof,
  timestamps,
  cosignatures,
  files,
  corrections,
}: Root): Uint8Array =>
  encodeCbor({
    version,
    manifest,
    files,
    corrections: corrections.map(leafText),
    ...(signature && { signature }),
    ...(proof && { proof }),
    ...(timestamps.length > 0 && { timestamps }),
    ...(cosignatures && { cosignatures }),
  });

const isLink = (item: unknown, codec: string): item is CID => item instanceof CID && codecOf(item) === codec;

const areTimestamps = (list: unknown): list is CID[] =>
  Array.isArray(list) &&
  list.length > 0 &&
  list.length <= MOST_TIMESTAMPS &&
  list.every((link) => isLink(link, 'dag-cbor')) &&
  new Set(list.map(String)).size === list.length;

/** Accepts only what `encodeRoot` writes, so that one root has one encoding. */
export function decodeRoot(bytes: Uint8Array, name: string): Root | undefined {
  const decoded = decodeCbor(bytes);
  if (!('value' in decoded) || !isRecord(decoded.value)) return undefined;
  const {
    version,
    manifest,
    signature,
    proof,
    timestamps,
    cosignatures,
    files,
    corrections: leaves,
    ...surplus
  } = decoded.value;
  if (typeof version === 'number' && version > FORMAT) throw unsupportedVersion(name, version, FORMAT);
  const corrections = correctionsIn(leaves);
  const exact =
    typeof version === 'number' &&
    version >= 1 &&
    Object.keys(surplus).length === 0 &&
    isLink(manifest, 'dag-cbor') &&
    (signature === undefined || isLink(signature, 'raw')) &&
    (proof === undefined || isLink(proof, 'dag-cbor')) &&
    (timestamps === undefined || (version > 1 && areTimestamps(timestamps))) &&
    (cosignatures === undefined || (version > 1 && isLink(cosignatures, 'raw'))) &&
    Array.isArray(files) &&
    files.every((file) => isLink(file, 'raw')) &&
    Array.isArray(leaves) &&
    leaves.length === corrections.length &&
    corrections.every((entry, index) => leafText(entry) === leaves[index]);
  return exact
    ? { version, manifest, signature, proof, timestamps: timestamps ?? [], cosignatures, files, corrections }
    : undefined;
}
