import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RECORDING_FILE } from '../../evidence/recording.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { DATABASE_FILE, STORE_FOLDER } from '../../store/locate.ts';

const MOST_ENTRIES = 200_000;
const LARGEST_KEY = 16 * 1024;
/** These folders are large, and an operator does not keep a key in them. */
const UNSEARCHED = new Set(['node_modules', '.git']);

/** What cannot be read here cannot be read in the sandbox either, which runs as the same user. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The paths below `root` that `isPrivate` picks. It follows no link, and enters no folder that it picked or `skips`. */
function search(root: string, skips: readonly string[], isPrivate: (path: string, entry: Dirent) => boolean): string[] {
  const found: string[] = [];
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink() || skips.includes(path)) continue;
      if (unlessUnreadable(() => isPrivate(path, entry))) found.push(path);
      else if (entry.isDirectory() && !UNSEARCHED.has(entry.name)) folders.push(path);
      if (++seen <= MOST_ENTRIES) continue;
      throw new ProbesealError('limit', `${root} holds over ${MOST_ENTRIES} files, too many to search for keys`, {
        hint: 'Record from a folder that holds only what the probe needs.',
      });
    }
  }
  return found;
}

function holdsKey(path: string, credentials: readonly string[]): boolean {
  const text = lstatSync(path).size <= LARGEST_KEY ? readFileSync(path, 'utf8') : '';
  return /^-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----/m.test(text) || credentials.some((value) => text.includes(value));
}

const isStoreOrRun = (path: string, { name }: Dirent): boolean =>
  name === STORE_FOLDER || [DATABASE_FILE, RECORDING_FILE].some((file) => existsSync(join(path, file)));

/**
 * Stores, other recorded runs, small files that hold a private key or one of `credentials`, and sockets and pipes,
 * which a read-only mount would leave open.
 */
export const operatorsFiles = (root: string, skips: readonly string[], credentials: readonly string[]): string[] =>
  search(root, skips, (path, entry) =>
    entry.isDirectory() ? isStoreOrRun(path, entry) : !entry.isFile() || holdsKey(path, credentials),
  );

/** The settings that not every user may read. A probe that root starts would read them as their owner. */
export const restrictedSettings = (): string[] => search('/etc', [], (path) => (lstatSync(path).mode & 0o004) === 0);

/** The Unix sockets that are bound to a path now. See proc_net(5). */
export const boundSockets = (): string[] =>
  unlessUnreadable(() => readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*$/gm)) ?? [];
