import { closeSync, mkdirSync, openSync, renameSync, rmSync, type Stats, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Chunks } from '../../schema/bytes.ts';
import { syncFolder, writeNew } from '../system/disk.ts';
import { explainError, naming } from '../system/errors.ts';
import { abandonedFiles, stagingPath } from '../system/staging.ts';
import type { Consumer, Version, WritableRemote } from './remote.ts';

/** The lock is held for one rename, so one as old as this was left by a publisher that was killed. */
const STALE_LOCK_MS = 10_000;
const LOCK_POLL_MS = 10;

/** Every write makes a new file, so this changes with each. */
const versionOf = ({ ino, size, mtimeMs }: Stats): string => `${ino}-${size}-${mtimeMs}`;

function versionAt(file: string): Version {
  const stats = naming(file, () => statSync(file, { throwIfNoEntry: false }));
  return stats?.isFile() ? versionOf(stats) : null;
}

async function holding<T>(lock: string, work: () => T): Promise<T> {
  for (;;) {
    try {
      closeSync(openSync(lock, 'wx'));
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const taken = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - taken) > STALE_LOCK_MS) rmSync(lock, { force: true });
    else await sleep(LOCK_POLL_MS);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** Makes a folder and any above it, durably. */
function makeFolder(folder: string): void {
  const top = mkdirSync(folder, { recursive: true });
  for (let made = folder; top && made.length >= top.length; made = dirname(made)) syncFolder(dirname(made));
}

export class FolderRemote implements WritableRemote {
  readonly name: string;
  /** Holds the lock, and files that are not whole yet. */
  readonly #partialFolder: string;

  constructor(folder: string) {
    this.name = resolve(folder);
    this.#partialFolder = join(this.name, '.partial');
  }

  async has(path: string): Promise<boolean> {
    return versionAt(join(this.name, path)) !== null;
  }

  async read<T>(path: string, consume: Consumer<T>): Promise<T | undefined> {
    if (!(await this.has(path))) return undefined;
    const file = join(this.name, path);
    const handle = await open(file).catch((error) => Promise.reject(explainError(error, file)));
    try {
      return await consume(handle.createReadStream({ autoClose: false }), versionOf(await handle.stat()));
    } finally {
      await handle.close();
    }
  }

  async write(path: string, chunks: () => Chunks, expected?: Version): Promise<boolean> {
    const file = join(this.name, path);
    naming(file, () => makeFolder(dirname(file)));
    const partial = naming(file, () => stagingPath(this.#partialFolder));
    try {
      // What a killed publisher left may hold bytes that have been purged since.
      for (const left of abandonedFiles(this.#partialFolder)) rmSync(left, { force: true });
      await writeNew(partial, chunks());
      const written = await holding(join(this.#partialFolder, 'lock'), () => {
        if (expected !== undefined && versionAt(file) !== expected) return false;
        renameSync(partial, file);
        return true;
      });
      syncFolder(dirname(file));
      return written;
    } catch (error) {
      throw explainError(error, file);
    } finally {
      rmSync(partial, { force: true });
    }
  }
}
