// The digests that tie a transcript, an entry and a rubric together, whatever the files are called.
import { platform } from '#platform';
import { readEntry } from '../../rubric/entry.ts';
import type { ProfileFile } from '../../rubric/profile/profile.ts';
import { LIMITS } from '../../schema/limits.ts';
import { TextFile } from '../../schema/text.ts';
import type { Candidate } from './candidate.ts';
import { isDocumentPath } from './documents.ts';

export const wholeOf = (file: Candidate | undefined): Uint8Array | undefined =>
  file?.head?.length === file?.size ? file?.head : undefined;

const digests = new WeakMap<Candidate, string>();

export function digestOf(file: Candidate | undefined): string | undefined {
  const bytes = wholeOf(file);
  if (!file || !bytes) return undefined;
  if (!digests.has(file)) digests.set(file, platform.sha256Hex(bytes));
  return digests.get(file);
}

export const isDocument = (file: Candidate): boolean => file.size <= LIMITS.documentBytes && isDocumentPath(file.path);

/** Every sha256 that a document spells out. Far cheaper than parsing it. */
export const digestsIn = ({ path, head }: Candidate): Set<string> =>
  new Set(head && new TextFile(path, head).text.toLowerCase().match(/(?<![\da-f])[\da-f]{64}(?![\da-f])/g));

/** The digest by which an entry pins its transcript. Of several probes, the one that pins `transcript` is read. */
export const transcriptPinIn = (
  { path, head }: Candidate,
  profile?: ProfileFile,
  transcript?: string,
): string | undefined => head && readEntry(path, head, profile, transcript).value.transcript?.sha256?.toLowerCase();

/** Those of `files` that one of `entries` pins as its transcript. */
export function pinnedTranscripts(
  files: readonly Candidate[],
  entries: readonly Candidate[],
  profile?: ProfileFile,
): Candidate[] {
  const spelled = entries.map((entry) => ({ entry, pins: digestsIn(entry) })).filter(({ pins }) => pins.size > 0);
  return files.filter((file) =>
    spelled.some(({ entry, pins }) => {
      const digest = digestOf(file);
      return digest && pins.has(digest) && transcriptPinIn(entry, profile, digest) === digest;
    }),
  );
}
