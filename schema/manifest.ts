import { platform } from '#platform';
import { decodeCbor, encodeCbor } from './cbor.ts';
import { unsupportedVersion } from './errors.ts';
import type { Manifest, Mask, Original, Role, SealedFile, Waiver, WithheldFile } from './generated/manifest.ts';
import { validate } from './generated/validate-manifest.js';
import { enforceSize, LIMITS } from './limits.ts';
import { compareText, findCollision, pathFault } from './paths.ts';
import { isRecord } from './plain-data.ts';
import { violationsOf } from './validation.ts';

export type { Manifest, Mask, Original, Role, SealedFile, Waiver, WithheldFile };

const MANIFEST_VERSION = 1;

export const EMPTY_MANIFEST: Manifest = {
  version: MANIFEST_VERSION,
  files: [],
  withheld: [],
  excludes: [],
  waivers: [],
};

const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);

/** Puts everything in its one order, so that the same files give the same run id anywhere. */
export function encodeManifest(parts: Omit<Manifest, 'version'>): Uint8Array {
  const bytes = encodeCbor({
    version: MANIFEST_VERSION,
    files: parts.files.toSorted(byPath),
    withheld: parts.withheld.toSorted(byPath),
    excludes: [...new Set(parts.excludes)].sort(compareText),
    waivers: parts.waivers.toSorted((a, b) => compareText(a.fingerprint, b.fingerprint)),
  } satisfies Manifest);
  enforceSize(
    'manifestBytes',
    bytes.length,
    "the run's manifest",
    'Leave out the most heavily masked files with --exclude.',
  );
  return bytes;
}

const isAscending = (keys: readonly string[]): boolean =>
  keys.every((key, index) => index === 0 || compareText(keys[index - 1] ?? '', key) < 0);

function masksFit({ masks, original, size }: SealedFile): boolean {
  let [end, originalSize] = [0, size];
  for (const mask of masks ?? []) {
    if (mask.offset < end) return false;
    end = mask.offset + mask.length;
    originalSize += mask.replaces - mask.length;
  }
  return end <= size && originalSize === (original?.size ?? size);
}

/** The rules that a JSON Schema cannot state. */
function* faultsOf({ files, withheld, excludes, waivers }: Manifest): Generator<string> {
  const paths = [...files, ...withheld].map((file) => file.path);
  if (paths.length > LIMITS.filesInRun) return yield `it lists more than ${LIMITS.filesInRun} files`;
  for (const path of paths) {
    const fault = pathFault(path);
    if (fault) yield `the path ${JSON.stringify(path)} ${fault}`;
  }
  const collision = findCollision(paths);
  if (collision) yield `the paths ${collision.map((path) => JSON.stringify(path)).join(' and ')} collide`;
  const sizes = new Map<string, number>();
  for (const file of files) {
    if (file.size > LIMITS.fileBytes) yield `${file.path} is over the size limit`;
    if (!masksFit(file)) yield `the masks of ${file.path} do not fit its size`;
    if ((sizes.get(file.sha256) ?? file.size) !== file.size) yield `${file.path} shares a digest but not a size`;
    sizes.set(file.sha256, file.size);
  }
  const lists = {
    files: paths.slice(0, files.length),
    withheld: paths.slice(files.length),
    excludes,
    waivers: waivers.map((waiver) => waiver.fingerprint),
  };
  for (const [name, keys] of Object.entries(lists)) if (!isAscending(keys)) yield `\`${name}\` is not in order`;
}

interface DecodedManifest {
  readonly manifest: Manifest;
  readonly faults: readonly string[];
}

function decodeAndCheck(bytes: Uint8Array): DecodedManifest {
  const decoded = decodeCbor(bytes);
  if ('fault' in decoded) return { manifest: EMPTY_MANIFEST, faults: [decoded.fault] };
  const { value } = decoded;
  if (isRecord(value) && typeof value.version === 'number' && value.version > MANIFEST_VERSION) {
    throw unsupportedVersion("the run's manifest", value.version, MANIFEST_VERSION);
  }
  if (!validate(value))
    return { manifest: EMPTY_MANIFEST, faults: violationsOf(validate).map(({ message }) => message) };
  const faults = [...faultsOf(value)];
  return { manifest: faults.length > 0 ? EMPTY_MANIFEST : value, faults };
}

/** Whatever opens a run reads its manifest, and then whatever loads it does. */
let latest: { readonly text: string; readonly decoded: DecodedManifest } | undefined;

/** An invalid manifest reads as an empty one with `faults`. One from a later format version throws. */
export function decodeManifest(bytes: Uint8Array): DecodedManifest {
  const text = platform.latin1(bytes);
  if (latest?.text !== text) latest = { text, decoded: decodeAndCheck(bytes) };
  return latest.decoded;
}
