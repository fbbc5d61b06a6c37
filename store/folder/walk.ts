import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import { compareText } from '../../schema/paths.ts';
import { DATABASE_FILE, STORE_FOLDER } from '../locate.ts';
import { naming } from '../system/errors.ts';

interface Walked {
  /** From the folder that was walked, with `/`, in the spelling that the disk has. */
  readonly path: string;
  /** Why it is no file of the run; absent for a regular file. */
  readonly skipped?: string;
}

export const EXCLUDED = 'excluded';

function whySkipped(entry: Dirent, location: string): string | undefined {
  // Node decodes such a name with loss, and then cannot find the file by it.
  if (entry.name.includes('\ufffd') && !existsSync(location)) return 'its name is not UTF-8';
  if (entry.isSymbolicLink()) return 'a symbolic link';
  if (entry.name.toLowerCase() === '.git') return "git's own data";
  if (!entry.isDirectory()) return entry.isFile() ? undefined : 'not a regular file';
  if (entry.name === 'node_modules') return 'installed packages';
  return entry.name === STORE_FOLDER || existsSync(join(location, DATABASE_FILE)) ? 'a probeseal store' : undefined;
}

/** Everything below a folder, in a fixed order, following no link. `excludes` are patterns as in .gitignore. */
export function* walk(folder: string, excludes: readonly string[] = []): Generator<Walked> {
  const patterns = excludes.map((pattern) => pattern.normalize('NFC').replace(/^\.\//, '/'));
  const excluded =
    patterns.length > 0 ? ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns) : undefined;

  function* below(prefix: string): Generator<Walked> {
    const location = join(folder, prefix);
    const entries = naming(location, () => readdirSync(location, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      const path = prefix + entry.name;
      const matches = excluded?.ignores(path.normalize('NFC') + (entry.isDirectory() ? '/' : ''));
      const skipped = matches ? EXCLUDED : whySkipped(entry, `${location}/${entry.name}`);
      if (skipped) yield { path, skipped };
      else if (entry.isDirectory()) yield* below(`${path}/`);
      else yield { path };
    }
  }
  yield* below('');
}
