import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Sqlite from 'better-sqlite3';
import { archive } from '../../operations/archive.ts';
import { audit } from '../../operations/audit.ts';
import { exportBundle } from '../../operations/export.ts';
import { fsck } from '../../operations/fsck.ts';
import { importBundles } from '../../operations/import.ts';
import { listRuns } from '../../operations/list.ts';
import { reindex } from '../../operations/reindex.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { scratch } from '../support/cli.ts';
import { BLOCKED, createRandom, honest } from '../support/runs.ts';
import { folderOf } from '../support/stores.ts';

const original = scratch();
const folders = [1, 2, 3, 4].map((seed) => folderOf(honest({ ...BLOCKED, pages: 3 }, seed)));
const ids = (await archive(folders, { store: original })).runs.map(({ run }) => run);
const bytes = readFileSync(join(original, 'probeseal.db'));
const database = new Sqlite(join(original, 'probeseal.db'), { readonly: true });
const pages = database.prepare('SELECT name, pgoffset AS offset, pgsize AS size FROM dbstat').all();
database.close();

function storeWith(damage) {
  const [store, copy] = [scratch(), Buffer.from(bytes)];
  writeFileSync(join(store, 'probeseal.db'), damage(copy) ?? copy);
  return store;
}

const wiping =
  ({ offset, size }) =>
  (copy) =>
    void copy.set(createRandom(offset).bytes(size - 100), offset + (offset ? 0 : 100));

/** A refusal that says the store is damaged is as good an answer as a report. Anything else is a crash. */
const orDamaged = (promise, answer) =>
  promise.catch((error) => {
    if (error instanceof ProbesealError && error.code === 'damaged') return answer;
    throw error;
  });

test('every damaged page is found, and each run that no longer verifies is named', async () => {
  for (const page of pages) {
    const store = storeWith(wiping(page));
    const result = await orDamaged(fsck({ store }), undefined);
    if (!result) {
      assert.equal(page.name, 'sqlite_schema');
      continue;
    }
    assert.equal(result.ok, false, page.name);
    for (const run of ids) {
      const { outcome } = await orDamaged(audit(run, { store }), { outcome: 'failed' });
      if (outcome !== 'verified')
        assert.ok(
          result.damage.some((damage) => damage.run === run),
          `${page.name}: ${JSON.stringify(result.damage)}`,
        );
    }
  }
});

test('reindex repairs every damaged page of the index', async () => {
  for (const page of pages.filter(({ name }) => /run_index|_by_|log_purges/.test(name))) {
    const store = storeWith(wiping(page));
    await reindex({ store });
    assert.deepEqual(
      [(await fsck({ store })).damage, await listRuns({ store })],
      [[], await listRuns({ store: original })],
      page.name,
    );
  }
});

test('a flipped bit in an object is found in its run, and a good bundle repairs it', async () => {
  const store = storeWith((copy) => {
    copy[copy.indexOf(readFileSync(join(folders[2], '03-check.json'))) + 20] ^= 1;
  });
  assert.deepEqual(
    (await fsck({ store })).damage.map(({ run, file }) => [run, file]),
    [[ids[2], '03-check.json']],
  );
  await importBundles([(await exportBundle(ids[2], join(scratch(), 'run.car'), { store: original })).file], { store });
  assert.deepEqual((await fsck({ store })).damage, []);
});

test('a database that is cut short is damaged, never empty', async () => {
  const store = storeWith((copy) => copy.subarray(0, copy.length >> 1));
  assert.equal((await orDamaged(fsck({ store }), { ok: false })).ok, false);
});
