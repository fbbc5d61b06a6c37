import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const STORE_FOLDER = '.probeseal';
export const DATABASE_FILE = 'probeseal.db';

/** A folder, then each of its parents up to the root of the file system. */
export function* upwards(folder: string): Generator<string> {
  for (let at = resolve(folder); ; at = dirname(at)) {
    yield at;
    if (dirname(at) === at) return;
  }
}

/** The folder that was named, else $PROBESEAL_STORE, else the nearest `.probeseal`, else where a new one would go. */
export function locateStore(named?: string): string {
  const given = named || process.env.PROBESEAL_STORE;
  if (given) return resolve(given);
  return [...upwards('.')].map((folder) => join(folder, STORE_FOLDER)).find(existsSync) ?? resolve(STORE_FOLDER);
}
