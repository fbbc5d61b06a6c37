import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { PROFILE_NAME } from '../../rubric/profile/profile.ts';
import { LIMITS } from '../../schema/limits.ts';
import { pathFault } from '../../schema/paths.ts';
import { upwards } from '../locate.ts';
import { walk } from './walk.ts';

const LEVELS_OUTSIDE_A_REPOSITORY = 3;

/** Whether something lies at this path, and is reached through no `..` and no link. */
function liesAt(folder: string, path: string): boolean {
  const parts = path.split('/');
  return (
    !pathFault(path) &&
    parts.every((_, index) => {
      try {
        const stats = lstatSync(join(folder, ...parts.slice(0, index + 1)));
        return stats.isDirectory() || stats.isFile();
      } catch {
        return false;
      }
    })
  );
}

/** `folder` and its parents, as far as the root of its repository. Outside git, a profile marks that root. */
function reachOf(folder: string): string[] {
  const folders = [...upwards(folder)];
  const repository = folders.findIndex((parent) => existsSync(join(parent, '.git')));
  if (repository >= 0) return folders.slice(0, repository + 1);
  const profile = folders.findIndex((parent) => existsSync(join(parent, PROFILE_NAME)));
  return folders.slice(0, Math.max(profile, LEVELS_OUTSIDE_A_REPOSITORY) + 1);
}

/** Where the nearest file at this path lies: in `folder` or a parent. */
export function findNeighbour(folder: string, path: string): string | undefined {
  const home = reachOf(folder).find((parent) => liesAt(parent, path) && lstatSync(join(parent, path)).isFile());
  return home && join(home, path);
}

export const isYamlOrJson = (path: string): boolean => /\.(?:ya?ml|json)$/i.test(path);

/** The YAML and JSON files at or below `place`, in `folder` and each of its parents. */
export function documentsAt(folder: string, place: string): { path: string; location: string }[] {
  return reachOf(folder)
    .filter((parent) => liesAt(parent, place))
    .flatMap((parent) => {
      const location = join(parent, place);
      const below = lstatSync(location).isDirectory()
        ? [...walk(location)].filter(({ skipped }) => !skipped).map(({ path }) => `${place}/${path}`)
        : [place];
      return below.map((path) => ({ path, location: join(parent, path) }));
    })
    .filter(
      ({ path, location }) =>
        isYamlOrJson(path) && !pathFault(path) && lstatSync(location).size <= LIMITS.documentBytes,
    );
}
