// Finds the entries that a repository publishes, and the transcripts that they pin.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { looksLikeConditions, looksLikeRubric } from '../../evidence/roles/documents.ts';
import { digestsIn } from '../../evidence/roles/pins.ts';
import { type EntryFile, readEntry } from '../../rubric/entry.ts';
import { layoutPlaces, PROFILE_NAME, type ProfileFile, readProfile } from '../../rubric/profile/profile.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { pathFault } from '../../schema/paths.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { type Place, TextFile } from '../../schema/text.ts';
import { findNeighbour, isYamlOrJson } from '../../store/folder/neighbours.ts';
import { EXCLUDED, walk } from '../../store/folder/walk.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { naming } from '../../store/system/errors.ts';
import { profileIfNamed } from '../common/named-files.ts';

/** One probe that an entry reports. */
export interface Claim {
  /** The sha256 of its transcript. Without one, the entry is known only by its slug. */
  readonly transcript: string | undefined;
  readonly slug: string;
  readonly place: Place;
}

export type PublishedEntry =
  | (OutsideFile & { readonly claims: readonly Claim[] })
  | { readonly path: string; readonly line?: number | undefined; readonly fault: string };

interface Search {
  readonly exclude?: readonly string[] | undefined;
  /** The path of a profile to read entries through. The default is the repository's. */
  readonly profile?: string | undefined;
}

const USUAL_FOLDER = 'entries';
/** The most digests in one entry. The file is read once more for each. */
const MOST_PROBES = 1000;

function profileFor(folder: string, given: string | undefined): ProfileFile | undefined {
  const file = profileIfNamed(given ?? findNeighbour(resolve(folder), PROFILE_NAME));

  return file && readProfile(file.path, file.bytes);
}

/** The folders and files below `folder` that are meant for entries. If there are none, all of `folder` is searched. */
function placesIn(folder: string, profile: ProfileFile | undefined): string[] {
  const named = layoutPlaces(profile, 'entries');
  return [...named, USUAL_FOLDER].filter((place) => !pathFault(place) && existsSync(join(folder, place)));
}

function claimsIn(file: OutsideFile, entry: EntryFile, pins: readonly string[], profile?: ProfileFile): Claim[] {
  const claimOf = (read: EntryFile, transcript = read.value.transcript?.sha256?.toLowerCase()): Claim => ({
    transcript,
    slug: read.value.slug ?? basename(file.path).replace(/\.\w+$/, ''),
    place: read.place(...(transcript ? ['transcript', 'sha256'] : ['slug'])),
  });
  // An entry of several probes is read once for each, since its profile picks one by the transcript.
  const probes = (profile ? pins : []).flatMap((pin) => {
    const claim = claimOf(readEntry(file.path, file.bytes, profile, pin));
    return claim.transcript === pin ? claim : [];
  });
  return probes.length > 0 ? probes : [claimOf(entry)];
}

/** Returns nothing if the file is not an entry. `dedicated` says that its folder is meant for entries alone. */
function readPublished(path: string, dedicated: boolean, profile?: ProfileFile): PublishedEntry | undefined {
  const file = readNamedFile(path);
  const entry = readEntry(path, file.bytes, profile);
  if (!entry.parsed && !dedicated && entry.document.value !== undefined) return undefined;
  if (!entry.parsed) return { path, line: entry.faults[0]?.place.line, fault: 'it is not a YAML or JSON mapping' };
  const pins = [...digestsIn({ path, head: file.bytes, size: file.bytes.length })];
  if (pins.length > MOST_PROBES) return { path, fault: `it holds over ${MOST_PROBES} digests` };
  const claims = claimsIn(file, entry, pins, profile);
  const { verdict, score, dimensions } = entry.value;
  const judges = (verdict ?? score ?? dimensions) !== undefined || claims.some(({ transcript }) => transcript);
  const text = new TextFile(basename(path), file.bytes);
  const isOther = /(?:^|\.)schema\.\w+$/.test(text.path) || looksLikeConditions(text) || looksLikeRubric(text);
  return judges || (dedicated && !isOther) ? { ...file, claims } : undefined;
}

/**
 * A file that may be an entry and cannot be read is returned with its fault, so that the gate cannot pass by
 * overlooking it.
 */
export function entriesIn(folder: string, options: Search): PublishedEntry[] {
  if (!naming(folder, () => statSync(folder)).isDirectory()) {
    throw new ProbesealError('usage', `with --all, --published takes a folder, and ${folder} is not one`, {
      file: folder,
      hint: `Give the index's repository, or compare one entry with its run: probeseal audit RUN --published ${folder}`,
    });
  }
  const profile = profileFor(folder, options.profile);
  const places = placesIn(folder, profile);
  const isWanted = (path: string) => places.length === 0 || places.some((place) => `${path}/`.startsWith(`${place}/`));
  const entries = [...walk(folder, options.exclude)].flatMap(({ path: inside, skipped }): PublishedEntry | [] => {
    const path = join(folder, inside);
    const isAside = /(?:^|\/)\./.test(inside) || basename(path) === PROFILE_NAME;
    if (isAside || skipped === EXCLUDED || !isWanted(inside)) return [];
    if (skipped) return places.length > 0 || isYamlOrJson(path) ? { path, fault: `it is ${skipped}` } : [];
    if (!isYamlOrJson(path)) return [];
    try {
      return readPublished(path, basename(dirname(resolve(path))) === USUAL_FOLDER, profile) ?? [];
    } catch (error) {
      if (!(error instanceof ProbesealError)) throw error;
      return { path, fault: error.message };
    }
  });
  if (entries.length > 0) return entries;
  throw new ProbesealError('not-found', `${folder} holds no entry`, {
    file: folder,
    hint: `Give the repository that holds ${USUAL_FOLDER}/, or the folder of entries itself. For entries in a shape of your own, run "probeseal init" there.`,
  });
}
