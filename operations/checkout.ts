import { harOf } from '../evidence/captures/har.ts';
import { loadRun } from '../evidence/load.ts';
import type { RunSource } from '../evidence/source.ts';
import { concat, toUtf8 } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import type { SealedFile } from '../schema/manifest.ts';
import { findCollision } from '../schema/paths.ts';
import { proofIfAny } from '../schema/proof.ts';
import { MANIFEST_NAME } from '../schema/statement.ts';
import { decodeTimestamp } from '../schema/timestamp.ts';
import { type StoreLocation, withRuns } from '../store/open.ts';
import { portablePaths } from '../store/system/portable-paths.ts';
import { writeTree } from '../store/system/write-tree.ts';
import { manifestOf, readVerified } from '../store/verified.ts';
import type { Captures } from '../verifiers/core/steps/captures.ts';
import { isPurged, openContents } from './common/contents.ts';

export interface CheckoutResult {
  readonly run: string;
  readonly folder: string;
  /** As they were written. */
  readonly files: readonly string[];
  /** Files whose path in the run is one that Windows cannot hold. */
  readonly renamed: readonly { readonly path: string; readonly as: string }[];
  /** What was written beside the run's files, such as SHA256SUMS. */
  readonly extras: readonly string[];
  /** Files that the manifest names, but that were withheld or purged. */
  readonly absent: readonly string[];
  /** Under `har`, the records that could not be read, and so are not in that file. */
  readonly unread?: readonly string[];
}

/** As `sha256sum` writes them. It would take a file named "-" for its input. */
const sumsOf = (files: readonly SealedFile[]): Uint8Array =>
  toUtf8(files.map(({ sha256, path }) => `${sha256}  ${path === '-' ? './-' : path}\n`).join(''));

/** For a signed run: the signature, the two records that it covers, and the checkpoint to keep for a later `--since`. */
function recordsOf({
  manifestBytes,
  attachments: { signature, proof, cosignatures },
}: RunSource): Record<string, Uint8Array> {
  if (!signature) return {};
  const checkpoint = proofIfAny(proof)?.checkpoint;
  return {
    [MANIFEST_NAME]: manifestBytes,
    'run.sigstore.json': signature,
    ...(proof && { 'proof.cbor': proof }),
    ...(checkpoint && { checkpoint: concat([toUtf8(checkpoint), cosignatures ?? new Uint8Array()]) }),
  };
}

/** Each response with the text that it stamps, as `openssl ts -verify` takes them. */
const timestampsOf = ({ attachments: { timestamps = [] } }: RunSource): Record<string, Uint8Array> =>
  Object.fromEntries(
    timestamps.map(decodeTimestamp).flatMap((decoded, index) =>
      'fault' in decoded
        ? []
        : [
            [`timestamp-${index + 1}.tsr`, decoded.value.response],
            [`timestamp-${index + 1}.txt`, toUtf8(decoded.value.checkpoint)],
          ],
    ),
  );

async function capturesOf(source: RunSource, reference: string): Promise<Captures> {
  const { captures } = await loadRun(source, { unscanned: true });
  if (captures.sessions.size > 0) return captures;
  throw new ProbesealError('not-found', `${reference} holds no captures to write as HAR`, {
    hint: 'Leave out --har. Captures come from "record --capture" and "proxy --capture".',
  });
}

interface CheckoutOptions extends StoreLocation {
  /** Also writes the run's captures as one HAR file. */
  readonly har?: boolean | undefined;
  /** Changes the names that Windows cannot hold. On Windows, that is the default. */
  readonly portable?: boolean | undefined;
}

/** A run may have a file of its own with the name that we want. */
const freeName = (name: string, taken: readonly string[]): string =>
  findCollision([...taken, name]) ? freeName(`probeseal.${name}`, taken) : name;

/** Writes a run's files into a folder, each rehashed, with what other tools need to check them. */
export const checkout = (reference: string, folder: string, options: CheckoutOptions = {}): Promise<CheckoutResult> =>
  withRuns(options, async (runs) => {
    const source = await openContents(runs, reference);
    const manifest = manifestOf(source);
    const files = manifest.files.filter((file) => !isPurged(source, file));
    const { portable = process.platform === 'win32' } = options;
    const names = portablePaths(portable ? files.map(({ path }) => path) : []);
    const nameOf = ({ path }: SealedFile) => names.get(path) ?? path;
    const paths = files.map(nameOf);
    const captures = options.har ? await capturesOf(source, reference) : undefined;
    const har = captures && { 'capture.har': toUtf8(`${JSON.stringify(harOf(captures.exchanges), null, 2)}\n`) };
    const extras = Object.entries({
      SHA256SUMS: sumsOf(files.map((file) => ({ ...file, path: nameOf(file) }))),
      ...recordsOf(source),
      ...timestampsOf(source),
      ...har,
    }).map(([name, bytes]) => ({
      path: freeName(name, paths),
      chunks: () => [bytes],
    }));
    await writeTree(folder, [
      ...files.map((file) => ({ path: nameOf(file), chunks: () => readVerified(source, file) })),
      ...extras,
    ]);
    const absent = [...manifest.files.filter((file) => isPurged(source, file)), ...manifest.withheld];
    return {
      run: source.id,
      folder,
      files: paths,
      renamed: [...names].flatMap(([path, as]) => (as === path ? [] : { path, as })),
      extras: extras.map(({ path }) => path),
      absent: absent.map(({ path }) => path),
      ...(captures && { unread: captures.unread.map(({ path }) => path) }),
    };
  });
