// Reads the files of a repository that could be an entry, a rubric or a transcript.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Candidate } from '../../evidence/roles/candidate.ts';
import { looksLikeSiteIndex } from '../../evidence/roles/documents.ts';
import { PROFILE_NAME } from '../../rubric/profile/profile.ts';
import { LIMITS } from '../../schema/limits.ts';
import { parseStepName } from '../../schema/step-name.ts';
import { isYamlOrJson } from '../../store/folder/neighbours.ts';
import { walk } from '../../store/folder/walk.ts';
import { readNamedFile } from '../../store/system/disk.ts';

export type Read = Candidate & { readonly bytes: Uint8Array };

function* filesOf(
  folder: string,
  wanted: (path: string) => boolean,
  limit: 'documentBytes' | 'transcriptBytes',
): Generator<Read> {
  for (const { path, skipped } of walk(folder)) {
    if (skipped || !wanted(path) || statSync(join(folder, path)).size > LIMITS[limit]) continue;
    const { bytes } = readNamedFile(join(folder, path), limit);
    yield { path, bytes, head: bytes, size: bytes.length };
  }
}

const isDocument = (path: string): boolean =>
  isYamlOrJson(path) &&
  path !== PROFILE_NAME &&
  !/(?:^|\/)(?:\.|capture\/)|\.schema\.json$/.test(path) &&
  !parseStepName(path);

export const documentsIn = (folder: string): Read[] =>
  [...filesOf(folder, isDocument, 'documentBytes')].filter((file) => !looksLikeSiteIndex(file));

export const proseIn = (folder: string): Iterable<Read> =>
  filesOf(folder, (path) => /\.(?:md|markdown|mdx|txt)$/i.test(path), 'transcriptBytes');
