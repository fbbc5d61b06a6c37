// Runs and stores on disk, made through the library.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { archive } from '../../operations/archive.ts';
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
