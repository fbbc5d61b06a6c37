import type { Attachments } from '../../evidence/source.ts';
import { decodeCbor, encodeCbor } from '../../schema/cbor.ts';
import { CID, cidOf, cidOfDigest, codecOf } from '../../schema/cid.ts';
import { unsupportedVersion } from '../../schema/errors.ts';
import { type Correction, correctionsIn, leafText, purgedDigests } from '../../schema/log-entry.ts';
import type { Manifest, SealedFile } from '../../schema/manifest.ts';
import { isRecord } from '../../schema/plain-data.ts';

const BUNDLE_VERSION = 1;

/** The first block of a bundle. It links every other block, so that IPFS tools see a complete graph. */
export interface Root {
  readonly manifest: CID;
  readonly signature: CID | undefined;
  readonly proof: CID | undefined;
  readonly files: readonly CID[];
  readonly corrections: readonly Correction[];
}

/** The files whose bytes a bundle holds: each digest once, in the manifest's order, less those that were purged. */
export function bundledFiles({ files }: Manifest, corrections: readonly Correction[]): SealedFile[] {
  const done = purgedDigests(corrections);
  return files.filter(({ sha256 }) => !done.has(sha256) && done.add(sha256));
}

export const rootOf = (manifestBytes: Uint8Array, files: readonly SealedFile[], attachments: Attachments): Root => ({
  manifest: cidOf('dag-cbor', manifestBytes),
  signature: attachments.signature && cidOf('raw', attachments.signature),
  proof: attachments.proof && cidOf('dag-cbor', attachments.proof),
  files: files.map(({ sha256 }) => cidOfDigest('raw', sha256)),
  corrections: attachments.corrections,
});

/** The blocks that follow the root, in their one order. */
export const linksOf = ({ manifest, signature, proof, files }: Root): CID[] =>
  [manifest, signature, proof, ...files].filter((link) => link !== undefined);

export const encodeRoot = ({ manifest, signature, proof, files, corrections }: Root): Uint8Array =>
  encodeCbor({
    version: BUNDLE_VERSION,
    manifest,
    files,
    corrections: corrections.map(leafText),
    ...(signature && { signature }),
    ...(proof && { proof }),
  });

/** Takes what is well formed and drops the rest; the caller must encode the result and compare it with the bytes. */
export function decodeRoot(bytes: Uint8Array, name: string): Root | undefined {
  const decoded = decodeCbor(bytes);
  if (!('value' in decoded) || !isRecord(decoded.value)) return undefined;
  const { value } = decoded;
  if (typeof value.version === 'number' && value.version > BUNDLE_VERSION) {
    throw unsupportedVersion(name, value.version, BUNDLE_VERSION);
  }
  const link = (item: unknown, codec: string) => (item instanceof CID && codecOf(item) === codec ? item : undefined);
  const manifest = link(value.manifest, 'dag-cbor');
  return (
    manifest && {
      manifest,
      signature: link(value.signature, 'raw'),
      proof: link(value.proof, 'dag-cbor'),
      files: Array.isArray(value.files) ? value.files.flatMap((item) => link(item, 'raw') ?? []) : [],
      corrections: correctionsIn(value.corrections),
    }
  );
}
