import { statSync } from 'node:fs';
import type { RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import { isBundleFile, openBundleFile } from './bundle/file.ts';
import type { FolderOptions } from './folder/seal.ts';
import { locateStore } from './locate.ts';
import { resolveRun } from './sqlite/resolve.ts';
import type { Store } from './sqlite/store.ts';
import { naming } from './system/errors.ts';

export interface StoreLocation {
  /** The store's folder. The default is $PROBESEAL_STORE, else the nearest `.probeseal`. */
  readonly store?: string | undefined;
}

/** What a path is, if anything is there. A lone transcript is read as a folder is. */
export function kindOfPath(path: string): 'folder' | 'bundle' | undefined {
  const stats = path.length < 4096 ? naming(path, () => statSync(path, { throwIfNoEntry: false })) : undefined;
  if (!stats) return undefined;
  if (stats.isDirectory()) return 'folder';
  if (stats.isFile()) return isBundleFile(path) ? 'bundle' : 'folder';
  throw new ProbesealError('usage', `${path} is not a regular file or a folder`, {
    file: path,
    hint: 'Save it as a file first.',
  });
}

/** Opens whatever a RUN argument names. SQLite is loaded only if a stored run is asked for. */
export class RunOpener {
  readonly location: StoreLocation;
  #store: Store | undefined;

  constructor({ store }: StoreLocation) {
    this.location = { store };
  }

  /** With `create`, a missing store is made; without, it is an error. */
  async store({ create = false } = {}): Promise<Store> {
    this.#store ??= (await import('./sqlite/store.ts')).Store.open(this.location.store, { create });
    return this.#store;
  }

  async storeIfAny(): Promise<Store | undefined> {
    this.#store ??= (await import('./sqlite/store.ts')).Store.find(this.location.store);
    return this.#store;
  }

  /** A path that exists wins. A folder or transcript is sealed as `archive` would, though nothing is stored. */
  async open(reference: string, options: FolderOptions = {}): Promise<RunSource> {
    const kind = kindOfPath(reference);
    if (kind === 'bundle') return openBundleFile(reference);
    if (kind === 'folder') return (await (await import('./folder/seal.ts')).sealFolder(reference, options)).source;
    const store = await this.storeIfAny();
    if (store) return store.source(resolveRun(store, reference));
    throw new ProbesealError(
      'not-found',
      `"${reference}" is not a file or folder, and there is no store at ${locateStore(this.location.store)}`,
      {
        hint: 'Check the path, or name a store with --store or $PROBESEAL_STORE.',
      },
    );
  }

  close(): void {
    this.#store?.close();
  }
}

/** Sources from `runs` can be read until `work` ends. */
export async function withRuns<T>(location: StoreLocation, work: (runs: RunOpener) => Promise<T>): Promise<T> {
  const runs = new RunOpener(location);
  try {
    return await work(runs);
  } finally {
    runs.close();
  }
}

/** Opens the store, which must exist, for the length of `work`. */
export const withStore = <T>(location: StoreLocation, work: (store: Store) => T | Promise<T>): Promise<T> =>
  withRuns(location, async (runs) => work(await runs.store()));
