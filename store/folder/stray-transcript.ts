// Finds the transcript of a folder that holds none. It only advises: a folder's name is too weak a tie to seal by.
import { statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { platform } from '#platform';
import { readEntry } from '../../rubric/entry.ts';
import { foldName } from '../../rubric/names.ts';
import type { ProfileFile } from '../../rubric/profile/profile.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { LIMITS } from '../../schema/limits.ts';
import { TextFile } from '../../schema/text.ts';
import { readNamedFile } from '../system/disk.ts';
import { documentsAt } from './neighbours.ts';
import { placesOf } from './surroundings.ts';
import { walk } from './walk.ts';

/** The one entry that has this slug, with the root of its repository and its transcript's pin. */
function entryOf(slug: string, folder: string, profile: ProfileFile | undefined) {
  const documents = placesOf('entry', profile).flatMap((place) => documentsAt(folder, place));
  const entries = [...new Map(documents.map((file) => [file.location, file])).values()].flatMap(
    ({ path, location }) => {
      const { bytes } = readNamedFile(location);
      const isNamed = foldName(`${path} ${new TextFile(path, bytes).text}`).includes(slug);
      const { slug: own = '', transcript } = isNamed ? readEntry(path, bytes, profile).value : {};
      const root = location.slice(0, -path.length);
      return foldName(own) === slug ? [{ root, pin: transcript?.sha256?.toLowerCase() }] : [];
    },
  );
  return entries.length === 1 ? entries[0] : undefined;
}

function pinnedFile(folder: string, profile: ProfileFile | undefined): string | undefined {
  const slug = foldName(basename(resolve(folder)));
  const { root, pin } = entryOf(slug, folder, profile) ?? {};
  if (!root || !pin) return undefined;
  const isNamed = (path: string) => Number(foldName(path).includes(slug));
  const pinned = [...walk(root)]
    .flatMap(({ path, skipped }) => (!skipped && /\.(?:md|markdown|mdx)$/i.test(path) ? path : []))
    .sort((a, b) => isNamed(b) - isNamed(a))
    .map((path) => join(root, path))
    .find(
      (location) =>
        statSync(location).size <= LIMITS.transcriptBytes &&
        platform.sha256Hex(readNamedFile(location, 'transcriptBytes').bytes) === pin,
    );
  return pinned && relative('.', pinned);
}

/** The Markdown file that the entry named like the folder pins, as a path from the working folder. */
export function strayTranscript(folder: string, profile: ProfileFile | undefined): string | undefined {
  try {
    return pinnedFile(folder, profile);
  } catch (error) {
    // A part of the repository that cannot be read is no reason to refuse the run.
    if (error instanceof ProbesealError) return undefined;
    throw error;
  }
}
