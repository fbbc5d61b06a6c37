// Names that Windows can hold: learn.microsoft.com/windows/win32/fileio/naming-a-file.
import { foldPath } from '../../schema/paths.ts';

/** A device, whatever extension follows, or the short name of a `.git` folder. */
const RESERVED = /^(?:(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)|git~\d+$)/i;

/** A colon would write to another file's stream, and a dot or space at the end is dropped. */
const FORBIDDEN = /[<>:"|?*]|[. ]$/g;

function portableName(name: string): string {
  const cleaned = name.replace(FORBIDDEN, '_');
  return RESERVED.test(cleaned) ? `_${cleaned}` : cleaned;
}

/** A path's folders from the top down, and then the path itself. */
const prefixesOf = (path: string): string[] => path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));

/** For each path, one that Windows can hold and that no other takes. A name that it can hold stays as it is. */
export function portablePaths(paths: readonly string[]): Map<string, string> {
  const prefixes = new Set(paths.flatMap(prefixesOf));
  const taken = new Set(Array.from(prefixes, foldPath));
  const written = new Map<string, string>();
  // By folded path, since two folders that differ only in case are one folder there.
  const names = new Map<string, string>();
  const counts = new Map<string, number>();

  function freeName(folder: string, wanted: string): string {
    const key = foldPath(folder + wanted);
    for (let count = counts.get(key) ?? 1; ; count++) {
      const name = count === 1 ? wanted : `${count}_${wanted}`;
      if (taken.has(foldPath(folder + name))) continue;
      taken.add(foldPath(folder + name));
      counts.set(key, count);
      return name;
    }
  }

  for (const prefix of prefixes) {
    const slash = prefix.lastIndexOf('/');
    const [folder, own] = [prefix.slice(0, slash + 1), prefix.slice(slash + 1)];
    const wanted = portableName(own);
    const name = wanted === own ? own : (names.get(foldPath(prefix)) ?? freeName(folder, wanted));
    names.set(foldPath(prefix), name);
    written.set(prefix, folder ? `${written.get(folder.slice(0, -1))}/${name}` : name);
  }
  return new Map(paths.map((path) => [path, written.get(path) ?? path]));
}
