import { isAbsolute, relative, sep } from 'node:path';
import { FolderRemote } from '../../store/remote/folder.ts';
import type { Remote } from '../../store/remote/remote.ts';

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** A site's folder is served or uploaded whole. `paths` holds, by what each is, those that must stay private. */
export function exposuresIn(remote: Remote, paths: Record<string, string | undefined>): string[] {
  if (!(remote instanceof FolderRemote)) return [];
  return Object.entries(paths)
    .filter(([, path]) => path !== undefined && isWithin(remote.name, path))
    .map(
      ([what]) => `${what} is inside the site's folder, and anyone could fetch it: move it before you serve the site`,
    );
}
