// Files that an option may name.

import { readCheckpoint } from '../../schema/checkpoint.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { readNamedFile } from '../../store/system/disk.ts';

export const readIfNamed = (path: string | undefined): OutsideFile | undefined =>
  path === undefined ? undefined : readNamedFile(path);

export function checkpointIfNamed(path: string | undefined): ReturnType<typeof readCheckpoint> | undefined {
  const file = readIfNamed(path);
  return file && readCheckpoint(file);
}
