// The path that a transcript gives for its entry or its rubric.
import { foldPath } from '../../schema/paths.ts';
import type { Candidate } from './candidate.ts';

const stemOf = (path: string): string => path.replace(/\.[^./]*$/, '');
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The files at the path that a transcript names or, if the run lies in a subfolder, at that path below it. */
export function atNamedPath(files: readonly Candidate[], named: string | undefined): Candidate[] {
  if (named === undefined) return [];
  const exact = files.filter(({ path }) => foldPath(path) === named);
  const below = files.filter(({ path }) => named.includes('/') && foldPath(path).endsWith(`/${named}`));
  return exact.length > 0 ? exact : below;
}

/** Whether a file lies beside the named one under another name, as another target's entry or an older rubric does. */
export function isSibling(path: string, named: string | undefined): boolean {
  const folded = foldPath(path);
  return !!named?.includes('/') && folderOf(folded) === folderOf(named) && stemOf(folded) !== stemOf(named);
}
