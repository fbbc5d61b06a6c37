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

/** The format that new runs are sealed in. */
export const FORMAT = 2;

/** The roles that one file at most may have. Other files pin those by digest, so they are never masked. */
const PINNED_ROLES = ['transcript', 'entry', 'rubric', 'profile', 'conditions'] as const;
export type PinnedRole = (typeof PINNED_ROLES)[number];

export const isPinned = (role: Role): role is PinnedRole => PINNED_ROLES.some((pinned) => pinned === role);

const FORMAT_1_ROLES: readonly Role[] = ['transcript', 'entry', 'rubric', 'proxy-log', 'step', 'other'];

/** Format 1 does not record it, and had only one version of the rules. */
export const secretRulesOf = (manifest: Manifest): number => manifest.secretRules ?? 1;

export const EMPTY_MANIFEST: Manifest = {
  version: 1,
  files: [],
  withheld: [],
  excludes: [],
  waivers: [],
};

const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);

/** Puts everything in its one order, so that the same files give the same run id anywhere. */
export function encodeManifest(parts: Manifest): Uint8Array {
  const bytes = encodeCbor({
    version: parts.version,
    ...(parts.secretRules !== undefined && { secretRules: parts.secretRules }),
    ...(parts.target !== undefined && { target: parts.target }),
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

/** The sizes of a packed file say nothing of its members', so there only the order can be checked. */
export function masksFit({ masks = [], original, size }: Pick<SealedFile, 'masks' | 'original' | 'size'>): boolean {
  const ends = new Map<string, number>();
  let originalSize = size;
  for (const { offset, length, replaces, member } of masks) {
    const key = member ? JSON.stringify(member) : '';
    if (offset < (ends.get(key) ?? 0)) return false;
    ends.set(key, offset + length);
    originalSize += replaces - length;
  }
  const isPacked = masks.some(({ member }) => member);
  return (ends.get('') ?? 0) <= size && (isPacked || originalSize === (original?.size ?? size));
}

/** Names each thing in the manifest that format 1 does not have. */
function* additionsIn({ secretRules, target, files, withheld }: Manifest): Generator<string> {
  if (secretRules !== undefined) yield '`secretRules`';
  if (target !== undefined) yield '`target`';
  if (files.some(({ masks }) => masks?.some(({ member, inside }) => member ?? inside))) yield 'mask in packed data';
  for (const { role } of [...files, ...withheld]) if (!FORMAT_1_ROLES.includes(role)) yield `role "${role}"`;
}

/** The rules that a JSON Schema cannot state. */
function* faultsOf(manifest: Manifest): Generator<string> {
  const { version, secretRules, files, withheld, excludes, waivers } = manifest;
  if (version === 1) for (const addition of additionsIn(manifest)) yield `format 1 has no ${addition}`;
  else if (secretRules === undefined) yield 'it lacks the key `secretRules`';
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
  if (isRecord(value) && typeof value.version === 'number' && value.version > FORMAT) {
    throw unsupportedVersion("the run's manifest", value.version, FORMAT);
  }
  if (!validate(value))
    return { manifest: EMPTY_MANIFEST, faults: violationsOf(validate).map(({ message }) => message) };
  const faults = [...faultsOf(value)];
  return { manifest: faults.length > 0 ? EMPTY_MANIFEST : value, faults };
}

/**
 * The last manifest that was decoded. Opening a run and then loading it would otherwise decode the same bytes twice.
 */
let latest: { readonly text: string; readonly decoded: DecodedManifest } | undefined;

/** An invalid manifest reads as an empty one with `faults`. One from a later format version throws. */
export function decodeManifest(bytes: Uint8Array): DecodedManifest {
  const text = platform.latin1(bytes);
  if (latest?.text !== text) latest = { text, decoded: decodeAndCheck(bytes) };
  return latest.decoded;
}
