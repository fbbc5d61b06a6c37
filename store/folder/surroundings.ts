// Brings into a run the files that lie outside its folder: those that a flag names, and the repository's.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digestOf, transcriptPinIn, wholeOf } from '../../evidence/roles/pins.ts';
import type { Clues, Surroundings } from '../../evidence/roles.ts';
import { layoutPlaces, PROFILE_NAME, type ProfileFile } from '../../rubric/profile/profile.ts';
import type { PinnedRole } from '../../schema/manifest.ts';
import { foldPath, pathFault } from '../../schema/paths.ts';
import { explainResave } from '../../verifiers/core/resave.ts';
import type { FolderFile, FolderFiles } from './files.ts';
import { documentsAt, findNeighbour, isYamlOrJson } from './neighbours.ts';

type Document = 'entry' | 'rubric';

/** A flag's path is from the working folder, or else from the run's. */
const locate = (folder: string, flag: string): string =>
  existsSync(flag) || !existsSync(join(folder, flag)) ? flag : join(folder, flag);

/** Where the profile of a run's folder lies: the flag's, else the nearest. */
export const locateProfile = (folder: string, flag: string | undefined): string | undefined =>
  flag === undefined ? findNeighbour(folder, PROFILE_NAME) : locate(folder, flag);

/** The file that a flag names. One from outside joins the run. */
export function takeFlagged(
  files: FolderFiles,
  folder: string,
  role: PinnedRole,
  flag: string,
  named?: string,
): FolderFile {
  const location = locate(folder, flag);
  const inside = files.at(location);
  if (inside) return inside;
  const free = [named, basename(location)].find((path) => path && !pathFault(path) && !files.has(path));
  return files.add(files.read(free ?? `${role}/${basename(location)}`, location));
}

/** A transcript is untrusted, so the path that it names can draw in nothing from outside these folders and files. */
export function placesOf(role: Document, profile: ProfileFile | undefined): string[] {
  const places = layoutPlaces(profile, role === 'entry' ? 'entries' : 'rubrics');
  return [...new Set([...places, role === 'entry' ? 'entries' : 'rubric'])];
}

function pinsAnother(entry: FolderFile, { transcript, profile }: Clues): boolean {
  const [bytes, digest] = [wholeOf(transcript), digestOf(transcript)];
  const pin = transcriptPinIn(entry, profile, digest);
  return !!bytes && !!pin && pin !== digest && !explainResave(bytes, pin);
}

interface Around {
  readonly folder: string;
  readonly flags: Readonly<Partial<Record<PinnedRole, string | undefined>>>;
  isExcluded(path: string): boolean;
  /** Collects notes for the operator on how the run was put together. */
  readonly notes: string[];
}

export function surroundingsOf(files: FolderFiles, { folder, flags, isExcluded, notes }: Around): Surroundings {
  const isFree = (path: string) => !files.has(path) && !isExcluded(path);
  // A probe could have left a profile in the run's folder, so only one from outside may open other folders.
  let trusted = false;
  const places = (role: Document, profile?: ProfileFile) => placesOf(role, trusted ? profile : undefined);
  const documents = (role: Document, profile?: ProfileFile) =>
    places(role, profile)
      .flatMap((place) => documentsAt(folder, place))
      .flatMap(({ path, location }) => (isFree(path) ? files.peek(path, location) : []));
  const at = (path: string) => {
    const location = isFree(path) && findNeighbour(folder, path);
    return location ? files.read(path, location) : undefined;
  };

  /**
   * Finds the entry or rubric outside the run's folder. A file whose digest ties it to the run wins over one that is
   * only named.
   */
  function seek(role: Document, clues: Clues): FolderFile | undefined {
    const { named, own, profile, isTied } = clues;
    if (own && isTied(own)) return undefined;
    if (named && !isFree(named)) return undefined;
    const allowed =
      named &&
      isYamlOrJson(named) &&
      places(role, profile).some((place) => `${foldPath(named)}/`.startsWith(`${foldPath(place)}/`));
    const file = allowed ? at(named) : undefined;
    if (file && isTied(file)) return file;
    const tied = documents(role, profile).find(isTied);
    if (named && !allowed && !tied && !own && !profile) {
      notes.push(
        `the ${role} ${named} is outside the usual folders, so it needs a profile: run "probeseal init" in the repository`,
      );
    }
    if (tied || !file || role === 'rubric' || !pinsAnother(file, clues)) return tied ?? file;
    notes.push(`${file.location} pins another transcript, so it belongs to another run and was left out`);
    return undefined;
  }

  return {
    bring(role, clues) {
      const flag = flags[role];
      trusted ||= role === 'profile' && (flag !== undefined || !clues.own);
      if (flag) return takeFlagged(files, folder, role, flag, clues.named);
      const file =
        role === 'entry' || role === 'rubric' ? seek(role, clues) : clues.named ? at(clues.named) : undefined;
      if (file) notes.push(`took the ${role} from ${file.location}`);
      return file && files.add(file);
    },
    entries: (profile) => [
      ...(flags.entry ? [files.peek('entry.yaml', locate(folder, flags.entry))] : []),
      ...documents('entry', profile),
    ],
  };
}
