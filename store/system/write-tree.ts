import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Chunks } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { listOf } from '../../schema/words.ts';
import { writeNew } from './disk.ts';
import { explainError, naming } from './errors.ts';

/** `path` must be one that `pathFault` passes. */
interface TreeFile {
  readonly path: string;
  chunks(): Chunks;
}

/** The first part of `path` that is in the way: the file itself, or a parent that is no plain folder, as a link is not. */
function obstacle(folder: string, path: string): string[] {
  const parts = path.split('/');
  for (let depth = 1; depth <= parts.length; depth++) {
    const location = join(folder, ...parts.slice(0, depth));
    const stats = naming(location, () => lstatSync(location, { throwIfNoEntry: false }));
    if (!stats) return [];
    if (depth === parts.length || !stats.isDirectory()) return [parts.slice(0, depth).join('/')];
  }
  return [];
}

/** Writes files into a folder, never over another file or through a link. After a failure, nothing of it is left. */
export async function writeTree(folder: string, files: readonly TreeFile[]): Promise<void> {
  const obstacles = [...new Set(files.flatMap(({ path }) => obstacle(folder, path)))];
  if (obstacles.length > 0) {
    throw new ProbesealError('exists', `${folder} already holds ${listOf(obstacles, 4)}, so nothing was written`, {
      file: folder,
      hint: 'Name a new or empty folder.',
    });
  }
  const made: string[] = [];
  try {
    for (const file of files) {
      const location = join(folder, file.path);
      const firstFolder = mkdirSync(dirname(location), { recursive: true });
      if (firstFolder) made.push(firstFolder);
      await writeNew(location, file.chunks(), { volatile: true });
      made.push(location);
    }
  } catch (error) {
    for (const location of made) rmSync(location, { recursive: true, force: true });
    throw explainError(error, folder);
  }
}
