// Runs and stores on disk, made through the library.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { archive } from '../../operations/archive.ts';
import { Store } from '../../store/sqlite/store.ts';
import { scratch } from './cli.ts';
import { honest, writeRun } from './runs.ts';

/** A run's folder in a repository of its own, so that no neighbour is found by chance. */
export function folderOf(files = honest()) {
  const home = scratch();
  mkdirSync(join(home, '.git'));
  return writeRun(join(home, 'run'), files);
}

/** Archives one run, into a new store unless `options` names one. */
export async function stored(files = honest(), options = {}) {
  const [store, folder] = [options.store ?? join(scratch(), 'store'), folderOf(files)];
  const { runs, refused } = await archive([folder], { ...options, store });
  assert.deepEqual(refused, []);
  return { store, folder, ...runs[0] };
}

/** Runs SQL behind the store's back, as someone with the file and no scruples would. */
export function tamper(store, sql, ...values) {
  const database = new Sqlite(join(store, 'probeseal.db'));
  const triggers = database.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").all();
  for (const { name } of triggers) database.exec(`DROP TRIGGER ${name}`);
  const { changes } = database.prepare(sql).run(...values);
  for (const trigger of triggers) database.exec(trigger.sql);
  database.close();
  return changes;
}

/** Every file below a folder: its relative path, and its bytes. */
export const treeOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path))]),
  );

/** An empty store of version 1, which deflates nothing. */
export async function plainStore() {
  const store = join(scratch(), 'store');
  Store.open(store, { create: true }).close();
  tamper(store, 'PRAGMA user_version = 1');
  return store;
}

const GZIP = Buffer.of(0x1f, 0x8b, 8, 0);
/** So much of a row lies in one piece, at the least. */
const ROW_START = 400;

function unpacked(bytes) {
  try {
    return [gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH })];
  } catch {
    return [];
  }
}

/** Whether the text can be got from a store: in any file, in any object, or at the start of a stale deflated copy. */
export function storeHolds(store, text) {
  const database = new Sqlite(join(store, 'probeseal.db'));
  const rows = database.prepare('SELECT bytes FROM objects WHERE bytes IS NOT NULL').pluck().all();
  database.close();
  const files = Object.values(treeOf(store));
  const starts = files.flatMap((bytes) => {
    const found = [];
    for (let at = bytes.indexOf(GZIP); at >= 0; at = bytes.indexOf(GZIP, at + 1))
      found.push(bytes.subarray(at, at + ROW_START));
    return found;
  });
  return [...files, ...[...files, ...rows, ...starts].flatMap(unpacked)].some((bytes) => bytes.includes(text));
}
