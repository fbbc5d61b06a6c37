import type { RunSource } from '../../evidence/source.ts';
import { cidOf, cidOfDigest } from '../../schema/cid.ts';
import { manifestOf, readVerified } from '../verified.ts';
import { encodeFrame, encodeHeader } from './car.ts';
import { bundledFiles, encodeRoot, rootOf } from './root.ts';

/** A run and its attachments as a bundle. The same source gives the same bytes. Throws on reaching a damaged file. */
export async function* writeBundle(source: RunSource): AsyncGenerator<Uint8Array> {
  const { manifestBytes, attachments } = source;
  const files = bundledFiles(manifestOf(source), attachments.corrections);
  const root = rootOf(manifestBytes, files, attachments);
  const rootBytes = encodeRoot(root);
  const rootCid = cidOf('dag-cbor', rootBytes);

  yield encodeHeader(rootCid);
  const records = [
    [rootCid, rootBytes],
    [root.manifest, manifestBytes],
    [root.signature, attachments.signature],
    [root.proof, attachments.proof],
    ...root.timestamps.map((cid, index) => [cid, attachments.timestamps?.[index]] as const),
    [root.cosignatures, attachments.cosignatures],
  ] as const;
  for (const [cid, bytes] of records) if (cid && bytes) yield* [encodeFrame(cid, bytes.length), bytes];
  for (const file of files) {
    yield encodeFrame(cidOfDigest('raw', file.sha256), file.size);
    yield* readVerified(source, file);
  }
}
