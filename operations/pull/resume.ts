// `pull --only-new` goes on from where the last whole pull ended, so that its cost does not grow with the log.
import { isDeepStrictEqual } from 'node:util';
import { platform } from '#platform';
import { fromHex } from '../../schema/bytes.ts';
import type { Checkpoint } from '../../schema/checkpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import { correctionsIn, isCorrection, leafText } from '../../schema/log-entry.ts';
import { fetchEntries } from '../../store/remote/fetch-log.ts';
import type { Remote } from '../../store/remote/remote.ts';
import type { LogStart, SiteLog } from '../../store/remote/site-log.ts';
import { type Bookmark, getBookmark } from '../../store/sqlite/bookmarks.ts';
import type { Store } from '../../store/sqlite/store.ts';

type Keys = readonly Uint8Array[];

const namesOf = (keys: Keys): string[] => keys.map(fingerprintOf).sort();

const startOf = ({ size, runs, edge, purges }: Bookmark): LogStart => ({
  size,
  runs,
  edge: edge.map((hash) => fromHex(hash)),
  purges: purges.flatMap(({ position, leaf }) =>
    correctionsIn([leaf]).flatMap((entry) => (entry.kind === 'purge' ? { position, entry } : [])),
  ),
});

export const bookmarkOf = (log: SiteLog, keys: Keys, unpurged: readonly { run: string }[]): Bookmark => ({
  keys: namesOf(keys),
  size: log.size,
  runs: log.start.runs + log.runs.size,
  edge: log.edge().map(platform.hex),
  purges: log.purges.map(({ position, entry }) => ({ position, leaf: leafText(entry) })),
  unpurged: unpurged.map(({ run }) => run),
});

/**
 * The log from the store's bookmark on, if nothing has happened since but that new runs were added. The bookmark's
 * hashes and the new entries must make the signed root, which proves that the earlier entries are as they were. In any
 * other case, including a fault, this returns nothing and the whole log is fetched.
 */
export async function resumedLog(store: Store, remote: Remote, checkpoint: Checkpoint, keys: Keys) {
  const bookmark = getBookmark(store.database, checkpoint.origin);
  if (!bookmark || bookmark.size > checkpoint.size || checkpoint.origin === store.log.origin) return undefined;
  if (!isDeepStrictEqual(bookmark.keys, namesOf(keys))) return undefined;
  const log = await fetchEntries(remote, checkpoint, startOf(bookmark)).catch((error) => {
    if (error instanceof ProbesealError && error.code === 'untrusted') return undefined;
    throw error;
  });
  if (log?.purges.length !== bookmark.purges.length) return undefined;
  const added = [...log.runs.values()].flat();
  return added.some(({ entry }) => isCorrection(entry) || store.has(entry.run)) ? undefined : log;
}
