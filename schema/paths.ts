import { toUtf8 } from './bytes.ts';
import { LIMITS } from './limits.ts';

/** Why a path cannot name a file of a run. A path that passes stays inside any folder that it is joined to. */
export function pathFault(path: string): string | undefined {
  if (/[\0-\x1f\x7f\\]/.test(path)) return 'holds a control character or a backslash';
  if (/^(?:\/|[a-z]:)/i.test(path)) return 'starts with a slash or like a drive letter';
  if (/(?:^|\/)\.{0,2}(?:\/|$)/.test(path)) return 'has an empty, "." or ".." part';
  if (/(?:^|\/)\.git(?:\/|$)/i.test(path)) return 'lies in a .git folder';
  if (path !== path.normalize('NFC')) return 'is not in Unicode form NFC';
  if (path.length * 3 > LIMITS.pathBytes && toUtf8(path).length > LIMITS.pathBytes) {
    return `is longer than ${LIMITS.pathBytes} bytes`;
  }
  return undefined;
}

/** What a file system that ignores case and normalisation takes a path for. */
export const foldPath = (path: string): string => path.toUpperCase().toLowerCase().normalize('NFC');

/** Two paths that cannot both be written on such a file system, as when one is the other's folder. */
export function findCollision(paths: readonly string[]): [string, string] | undefined {
  const seen = new Map<string, string>();
  for (const path of paths) {
    const folded = foldPath(path);
    const twin = seen.get(folded);
    if (twin !== undefined) return [twin, path];
    seen.set(folded, path);
  }
  for (const [folded, path] of seen) {
    for (let slash = folded.indexOf('/'); slash >= 0; slash = folded.indexOf('/', slash + 1)) {
      const file = seen.get(folded.slice(0, slash));
      if (file !== undefined) return [file, path];
    }
  }
  return undefined;
}

/** Orders text by code point, which is the order of its UTF-8 bytes and depends on no locale. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
