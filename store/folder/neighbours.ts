import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { pathFault } from '../../schema/paths.ts';
import { upwards } from '../locate.ts';

const LEVELS_OUTSIDE_A_REPOSITORY = 3;

/** A transcript is untrusted, so the path that it names can draw in nothing but an entry or a rubric. */
const NEIGHBOUR = /^(?:entries|rubric)\/.+\.(?:ya?ml|json)$/i;

function isPlainFile(folder: string, path: string): boolean {
  const parts = path.split('/');
  return parts.every((_, index) => {
    try {
      const stats = lstatSync(join(folder, ...parts.slice(0, index + 1)));
      return index < parts.length - 1 ? stats.isDirectory() : stats.isFile();
    } catch {
      return false;
    }
  });
}

/** Where the entry or rubric that a transcript names lies: in `folder` or a parent, never through `..` or a link. */
export function findNeighbour(folder: string, path: string): string | undefined {
  if (pathFault(path) || !NEIGHBOUR.test(path)) return undefined;
  const folders = [...upwards(folder)];
  const repository = folders.findIndex((parent) => existsSync(join(parent, '.git')));
  const reach = folders.slice(0, (repository < 0 ? LEVELS_OUTSIDE_A_REPOSITORY : repository) + 1);
  const home = reach.find((parent) => isPlainFile(parent, path));
  return home && join(home, path);
}
