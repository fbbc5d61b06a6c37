// A folder with a key pair and a store of synthetic runs, for tests of signing and corrections.
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { archive } from '../../operations/archive.ts';
import { signedCheckpoint } from '../../operations/checkpoint.ts';
import { generateKeys } from '../../store/keys.ts';
import { withStore } from '../../store/open.ts';
import { scratch, shellIn } from './cli.ts';
import { BLOCKED, honest, writeRun } from './runs.ts';

function publisherIn(folder, fingerprint) {
  const path = (name) => join(folder, name);
  const store = path('.probeseal');
  return {
    folder,
    path,
    store,
    fingerprint,
    sign: path('publisher.key'),
    keys: [path('publisher.pub')],
    cli: shellIn(folder),
    open: (work) => withStore({ store }, work),

    /** Archives a run, given as its files or as a seed, and returns its id. */
    async add(run) {
      const files = typeof run === 'number' ? honest(BLOCKED, run) : run;
      const { runs } = await archive([writeRun(scratch(), files)], { store });
      assert.equal(runs.length, 1);
      return runs[0].run;
    },

    /** Signs a checkpoint into a file, and returns its path. */
    async checkpoint(name = 'earlier.checkpoint') {
      const { checkpoint } = await signedCheckpoint({ store, sign: path('publisher.key') });
      writeFileSync(path(name), checkpoint);
      return path(name);
    },

    /** A copy, key and all, that goes its own way from here. */
    fork() {
      const copy = scratch();
      cpSync(folder, copy, { recursive: true });
      return publisherIn(copy, fingerprint);
    },

    /** Runs SQL on the store with its triggers gone. */
    tamper(sql) {
      const database = new Sqlite(join(store, 'probeseal.db'));
      const triggers = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").pluck().all();
      database.exec(`${triggers.map((name) => `DROP TRIGGER ${name};`).join('')}${sql}`);
      database.close();
    },
  };
}

/** `runs` holds the id of each run that was given. */
export async function createPublisher(...runs) {
  const folder = scratch();
  const { fingerprint } = await generateKeys(join(folder, 'publisher'));
  const publisher = { ...publisherIn(folder, fingerprint), runs: [] };
  for (const run of runs) publisher.runs.push(await publisher.add(run));
  return publisher;
}
