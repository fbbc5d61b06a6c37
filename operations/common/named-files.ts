// Files that an option may name.

import { type EntryFile, readEntry } from '../../rubric/entry.ts';
import { readProfile, refuseBrokenProfile } from '../../rubric/profile/profile.ts';
import { readCheckpoint } from '../../schema/checkpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { TextFile } from '../../schema/text.ts';
import { readNamedFile } from '../../store/system/disk.ts';

export const readIfNamed = (path: string | undefined): OutsideFile | undefined =>
  path === undefined ? undefined : readNamedFile(path);

export function checkpointIfNamed(path: string | undefined): ReturnType<typeof readCheckpoint> | undefined {
  const file = readIfNamed(path);
  return file && readCheckpoint(file);
}

/** Refuses a profile that has a fault. */
export function profileIfNamed(path: string | undefined): OutsideFile | undefined {
  const file = readIfNamed(path);
  if (file) refuseBrokenProfile(file);
  return file;
}

/** Reads an entry that the operator wrote. One with a fault is refused, so that the fault is not copied into a run. */
export function loadEntry(path: string, profile?: OutsideFile): EntryFile & { readonly text: string } {
  const { bytes } = readNamedFile(path);
  const entry = readEntry(path, bytes, profile && readProfile(profile.path, profile.bytes));
  if (entry.parsed && entry.faults.length === 0) return { ...entry, text: new TextFile(path, bytes).text };
  throw new ProbesealError('invalid', `${path} is not a valid entry`, {
    file: path,
    details: entry.faults.map(({ place, message }) => `line ${place.line}: ${message}`),
    hint: 'Correct it, and run the command again.',
  });
}
