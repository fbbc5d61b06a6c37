import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { platform } from '#platform';
import { readEntry } from '../evidence/entry.ts';
import { RECORDING_FILE, readRecording, requireEchoedSecrets, secretNamesOf } from '../evidence/recording.ts';
import {
  deriveRoles,
  enforcePinnedSize,
  isPinned,
  type PinnedPaths,
  type PinnedRole,
  refuseTies,
} from '../evidence/roles.ts';
import { sealRun } from '../evidence/seal.ts';
import type { RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import type { Waiver } from '../schema/manifest.ts';
import { pathFault } from '../schema/paths.ts';
import { explainResave } from '../schema/resave.ts';
import { type FolderFile, FolderFiles } from './folder-files.ts';
import { findNeighbour } from './neighbours.ts';
import { naming } from './system-errors.ts';
import { walk } from './walk.ts';

/** How a folder becomes a run. */
export interface FolderOptions {
  /** The files with these roles, where the folder leaves doubt or lacks them. */
  readonly transcript?: string | undefined;
  readonly entry?: string | undefined;
  readonly rubric?: string | undefined;
  /** Patterns, as in .gitignore, of files to leave out. They are recorded in the manifest. */
  readonly exclude?: readonly string[] | undefined;
  /** Environment variables whose values are secret, beside PROBE_WALLET_KEY. */
  readonly secretEnv?: readonly string[] | undefined;
  readonly waivers?: readonly Waiver[] | undefined;
}

export interface SealedFolder {
  readonly source: RunSource;
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
  /** What the operator should know of how the run was put together. */
  readonly notes: readonly string[];
}

const ALWAYS_SECRET = 'PROBE_WALLET_KEY';

/** The file that a flag names, relative to the working folder or else the run's. One from outside joins the run. */
function takeFlagged(files: FolderFiles, folder: string, role: PinnedRole, flag: string, named?: string): string {
  const location = existsSync(flag) || !existsSync(join(folder, flag)) ? flag : join(folder, flag);
  const inside = files.at(location);
  if (inside) return inside.path;
  const free = [named, basename(location)].find((path) => path && !pathFault(path) && !files.has(path));
  return files.add(files.read(free ?? `${role}/${basename(location)}`, location)).path;
}

function pinsAnother(entry: FolderFile, transcript: Uint8Array): boolean {
  const pin = entry.head && readEntry(entry.path, entry.head).value.transcript?.sha256?.toLowerCase();
  return !!pin && pin !== platform.sha256Hex(transcript) && !explainResave(transcript, pin);
}

/** The values of the variables that the operator named, now or when recording. */
function secretsFrom(files: FolderFiles, named: readonly string[], notes: string[]): string[] {
  const record = files.list.find(({ path }) => path === RECORDING_FILE);
  const recording = record?.head && readRecording(record.location, record.head);
  requireEchoedSecrets(recording, (name) => name in process.env);
  const names = new Set([...named, ...secretNamesOf(recording)]);
  for (const name of names)
    if (!process.env[name]) notes.push(`$${name} is not set, so no value of it was searched for`);
  return [ALWAYS_SECRET, ...names].flatMap((name) => process.env[name] || []);
}

/** Reads a folder, or a lone transcript, as `archive` would store it. Nothing on disk changes. */
export async function sealFolder(path: string, options: FolderOptions = {}): Promise<SealedFolder> {
  const lone = !naming(path, () => statSync(path)).isDirectory();
  const folder = lone ? dirname(path) : path;
  const files = new FolderFiles(path);
  const given: PinnedPaths = {};
  const skipped: { path: string; reason: string }[] = [];
  const notes: string[] = [];

  if (lone) given.transcript = files.add(files.read(basename(path), path)).path;
  for (const found of lone ? [] : walk(folder, options.exclude)) {
    if (found.skipped) skipped.push({ path: found.path, reason: found.skipped });
    else files.add(files.read(found.path, join(folder, found.path)));
  }
  if (options.transcript) given.transcript = takeFlagged(files, folder, 'transcript', options.transcript);
  if (files.list.length === 0) {
    throw new ProbesealError('not-found', `${path} holds no files`, {
      file: path,
      hint: "Name a run's folder or its transcript.",
    });
  }

  const { transcript } = deriveRoles(files.list, given);
  const transcriptBytes = files.list.find((file) => file.path === transcript?.file.path)?.head;
  for (const role of ['entry', 'rubric'] as const) {
    const flag = options[role];
    const named = transcript?.[`${role}Path`]?.value.replace(/^\.\//, '');
    if (flag) given[role] = takeFlagged(files, folder, role, flag, named);
    if (flag || !named || files.has(named) || (!lone && existsSync(join(folder, named)))) continue;
    const location = findNeighbour(folder, named);
    if (!location) continue;
    const file = files.read(named, location);
    if (role === 'entry' && transcriptBytes && pinsAnother(file, transcriptBytes)) {
      notes.push(`${location} pins another transcript, so it belongs to another run and was left out`);
    } else {
      files.add(file);
      notes.push(`took the ${role} from ${location}`);
    }
  }
  files.refuseCollisions();

  const roles = deriveRoles(files.list, given, transcript);
  refuseTies(roles, path);
  const raw = files.list.map((file) => ({ ...file, role: roles.byPath.get(file.path) ?? 'other' }));
  for (const { role, size, location } of raw) if (isPinned(role)) enforcePinnedSize(role, size, location);
  const source = await sealRun(raw, {
    transcript,
    excludes: options.exclude ?? [],
    secrets: secretsFrom(files, options.secretEnv ?? [], notes),
    waivers: options.waivers ?? [],
  });
  const scrub = (text: string) => source.folder?.known.scrub(text) ?? text;
  return { source, skipped: skipped.map((item) => ({ ...item, path: scrub(item.path) })), notes: notes.map(scrub) };
}
