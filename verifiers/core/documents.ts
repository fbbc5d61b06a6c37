import { readEntry } from '../../rubric/entry.ts';
import { readProfile } from '../../rubric/profile/profile.ts';
import { readRubric } from '../../rubric/read.ts';
import { enforceSize } from '../../schema/limits.ts';
import type { PinnedRole } from '../../schema/manifest.ts';
import type { OutsideFile, StoredFile } from '../../schema/sealed-run.ts';
import type { Documents } from './assessment.ts';
import type { CoreRun } from './run.ts';

/** The files that an auditor may bring. */
export interface AuditorFiles {
  /** For a run that seals no entry. Beside a sealed one, it is compared like `published`. */
  readonly entry?: OutsideFile | undefined;
  readonly rubric?: OutsideFile | undefined;
  /** A rubric in our shape that restates the pinned one, on the auditor's word. */
  readonly restatement?: OutsideFile | undefined;
  /** Used in place of the sealed profile. */
  readonly profile?: OutsideFile | undefined;
  /** The entry as a site shows it today. */
  readonly published?: OutsideFile | undefined;
}

export function enforcePinnedSize(role: PinnedRole, size: number, path: string): void {
  const limit = role === 'transcript' ? 'transcriptBytes' : 'documentBytes';
  enforceSize(limit, size, `the ${role} ${path}`, 'Keep bulky material in files of its own, beside it.');
}

/** The run's file in a role that only one may have, if its bytes are at hand. */
export function sealedAs(files: readonly StoredFile[], role: PinnedRole): OutsideFile | undefined {
  const file = files.find((file) => file.role === role);
  if (file) enforcePinnedSize(role, file.size, file.path);
  return file?.bytes && { path: file.path, bytes: file.bytes };
}

const present = <T>(...values: (T | undefined)[]): T[] => values.filter((value) => value !== undefined);

/** Reads the profile, and through it the entries and rubrics: the run's own, and then the auditor's. */
export function readDocuments(
  files: readonly StoredFile[],
  given: AuditorFiles,
): Documents & Pick<CoreRun, 'published' | 'profile' | 'conditions'> {
  const governing = given.profile ?? sealedAs(files, 'profile');
  const profile = governing && { ...readProfile(governing.path, governing.bytes), sealed: !given.profile };
  const transcript = files.find(({ role }) => role === 'transcript')?.sha256;
  const asEntry = ({ path, bytes }: OutsideFile) => readEntry(path, bytes, profile, transcript);
  const conditions = sealedAs(files, 'conditions');
  const [entry, ...others] = present(sealedAs(files, 'entry'), given.entry).map(asEntry);
  return {
    profile,
    entry,
    conditions: conditions && readEntry(conditions.path, conditions.bytes),
    published: [...others, ...present(given.published).map(asEntry)],
    rubrics: present(sealedAs(files, 'rubric'), given.rubric).map(({ path, bytes }) =>
      readRubric(path, bytes, profile),
    ),
    restatement: given.restatement && readRubric(given.restatement.path, given.restatement.bytes),
  };
}
