import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deriveRoles, type PinnedPaths, refuseTies } from '../../evidence/roles.ts';
import { sealRun } from '../../evidence/seal.ts';
import type { RunSource } from '../../evidence/source.ts';
import { readProfile, refuseBrokenProfile } from '../../rubric/profile/profile.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { Waiver } from '../../schema/manifest.ts';
import { isPinned, type Role } from '../../schema/manifest.ts';
import { isText } from '../../schema/text.ts';
import { KnownSecrets } from '../../secrets/known.ts';
import { enforcePinnedSize } from '../../verifiers/core/documents.ts';
import { isAgentLog, opensHar } from '../../verifiers/core/steps/bare.ts';
import { naming } from '../system/errors.ts';
import { type FolderFile, FolderFiles } from './files.ts';
import { maskError, maskName, secretsOf } from './secrets.ts';
import { parseSlug } from './slug.ts';
import { strayTranscript } from './stray-transcript.ts';
import { surroundingsOf, takeFlagged } from './surroundings.ts';
import { EXCLUDED, walk } from './walk.ts';

/** How a folder becomes a run. */
export interface FolderOptions {
  /** The files with these roles, where the folder leaves doubt or lacks them. */
  readonly transcript?: string | undefined;
  readonly entry?: string | undefined;
  readonly rubric?: string | undefined;
  readonly profile?: string | undefined;
  /** The slug to file the run under, if it has no entry to give one. */
  readonly target?: string | undefined;
  /** Patterns, as in .gitignore, of files to leave out. They are recorded in the manifest. */
  readonly exclude?: readonly string[] | undefined;
  /** Environment variables whose values are secret, beside PROBE_WALLET_KEY. */
  readonly secretEnv?: readonly string[] | undefined;
  readonly waivers?: readonly Waiver[] | undefined;
}

export interface SealedFolder {
  readonly source: RunSource;
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
  /** Where the transcript, the entry and the other pinned files lie on disk. */
  readonly locations: PinnedPaths;
  /** What the operator should know of how the run was put together. */
  readonly notes: readonly string[];
  /** How to give the run a transcript, if it has none. */
  transcriptAdvice(): string[];
}

const isLog = ({ path, head: bytes }: FolderFile): boolean => isAgentLog({ path, bytes }) || opensHar({ path, bytes });

/** A lone file is read as a transcript, so one that cannot be would seem to be a run that fails its audit. */
function refuseOtherKinds(file: FolderFile): void {
  const { location, head } = file;
  const hint = [
    isLog(file) && 'Give --target SLUG to file it as a run, or put it in a folder and run "probeseal draft" on that.',
    /\.(?:ya?ml|json)$/i.test(location) &&
      "Name the run's folder or its transcript. An entry goes with --entry, and a rubric with --rubric.",
    /\.html?$/i.test(location) && 'If it is a report, open it in a browser, and download the bundle from it.',
    head &&
      !isText(head.subarray(0, 256)) &&
      'If it is compressed, unpack it first. If it is UTF-16, save it with a byte order mark, or as UTF-8.',
  ].find(Boolean);
  if (!hint) return;
  throw new ProbesealError('usage', `${location} is not a transcript, a bundle or a folder`, { file: location, hint });
}

/** Gathers what lies at `path`, and returns what was passed over. */
function gather(files: FolderFiles, path: string, lone: boolean, excludes?: readonly string[]) {
  const skipped: { path: string; reason: string }[] = [];
  if (lone) files.add(files.read(basename(path), path));
  for (const found of lone ? [] : walk(path, excludes)) {
    if (found.skipped) skipped.push({ path: found.path, reason: found.skipped });
    else files.add(files.read(found.path, join(path, found.path)));
  }
  return skipped;
}

/** Gathers a run's files, those that the flags and the transcript name too, and gives each its role. */
function assemble(files: FolderFiles, path: string, options: FolderOptions) {
  const lone = !naming(path, () => statSync(path)).isDirectory();
  const folder = lone ? dirname(path) : path;
  const skipped = gather(files, path, lone, options.exclude);
  const notes: string[] = [];
  const given: PinnedPaths = {};
  const [loneTranscript] = lone ? files.list.filter((file) => !(options.target && isLog(file))) : [];
  if (loneTranscript) refuseOtherKinds(loneTranscript);
  const chosen = options.transcript ?? (loneTranscript && path);
  if (chosen) given.transcript = takeFlagged(files, folder, 'transcript', chosen).path;
  if (files.list.length === 0) {
    throw new ProbesealError('not-found', `${path} holds no files`, {
      file: path,
      hint: "Name a run's folder or its transcript.",
    });
  }

  const { entry, rubric, profile } = options;
  const isExcluded = (named: string) =>
    skipped.some(({ path, reason }) => reason === EXCLUDED && `${named}/`.startsWith(`${path}/`));
  const around = surroundingsOf(files, { folder, flags: { entry, rubric, profile }, isExcluded, notes });
  const roles = deriveRoles([...files.list], given, { around });
  files.refuseCollisions();
  refuseTies(roles, path);
  const raw = files.list.map((file) => ({ ...file, role: roles.byPath.get(file.path) ?? 'other' }));
  for (const { role, size, location } of raw) if (isPinned(role)) enforcePinnedSize(role, size, location);
  for (const { role, location, head } of raw)
    if (role === 'profile' && head) refuseBrokenProfile({ path: location, bytes: head });
  return { raw, transcript: roles.transcript, skipped, notes };
}

function adviseOnTranscript(path: string, profile: Pick<FolderFile, 'path' | 'head'> | undefined): string {
  const read = profile?.head && readProfile(profile.path, profile.head);
  const stray = strayTranscript(path, read);
  return stray
    ? `it holds no transcript, and the entry of its name pins one: give --transcript ${stray}`
    : 'it holds no transcript: if that lies elsewhere, name it with --transcript FILE';
}

async function seal(files: FolderFiles, path: string, options: FolderOptions): Promise<SealedFolder> {
  const target = options.target === undefined ? undefined : parseSlug(options.target);
  const { raw, transcript, skipped, notes } = assemble(files, path, options);
  const secrets = secretsOf(files.list, options.secretEnv ?? [], notes);
  const { exclude: patterns = [], waivers = [] } = options;
  const source = await sealRun(raw, { transcript, target, excludes: patterns, secrets, waivers });
  const known = source.folder?.known ?? new KnownSecrets();
  const inRole = (wanted: Role) => raw.find(({ role }) => role === wanted);
  const mask = (name: string) => maskName(name, known);
  // The manifest records each pattern, and one may spell out a name that holds a secret.
  const excludes = patterns.map(mask);
  const leaks = excludes.some((pattern, index) => pattern !== patterns[index]);
  return {
    source: leaks ? await sealRun(raw, { transcript, target, excludes, secrets, waivers }) : source,
    skipped: skipped.map((item) => ({ ...item, path: mask(item.path) })),
    locations: Object.fromEntries(
      raw.filter(({ role }) => isPinned(role)).map(({ role, location }) => [role, location]),
    ),
    notes: notes.map(mask),
    transcriptAdvice: () => (inRole('transcript') ? [] : [mask(adviseOnTranscript(path, inRole('profile')))]),
  };
}

/** Reads a folder, or a lone transcript, as `archive` would store it. Nothing on disk changes. */
export function sealFolder(path: string, options: FolderOptions = {}): Promise<SealedFolder> {
  const files = new FolderFiles(path);
  return seal(files, path, options).catch((error) => {
    throw maskError(error, files.list, options.secretEnv);
  });
}
