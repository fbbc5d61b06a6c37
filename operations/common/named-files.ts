// Files that an option may name.
import type { OutsideFile } from '../../evidence/run.ts';
import { readCheckpoint } from '../../schema/checkpoint.ts';
import { readNamedFile } from '../../store/system/disk.ts';

export const readIfNamed = (path: string | undefined): OutsideFile | undefined =>
  path === undefined ? undefined : readNamedFile(path);

export function checkpointIfNamed(path: string | undefined): ReturnType<typeof readCheckpoint> | undefined {
  const file = readIfNamed(path);
  return file && readCheckpoint(file);
}
