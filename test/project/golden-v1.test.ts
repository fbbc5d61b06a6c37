// test/golden/ was written by a release, from synthetic runs. It is never made again: if this fails, write a migration.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { archive, audit, auditAll, exportBundle, importBundles, listRuns } from '../../index.ts';
import { fsck } from '../../operations/fsck.ts';
import { reindex } from '../../operations/reindex.ts';
import { PROJECT, scratch } from '../support/cli.ts';
import { checkOf, codesOf } from '../support/runs.ts';
import { folderOf } from '../support/stores.ts';

const golden = (name) => join(PROJECT, 'test/golden/v1', name);
const [keys, since] = [[golden('publisher.pub')], golden('earlier.checkpoint')];

/** With masks, a large file, a withheld one and an exclusion; plain; purged and retracted; imported with its signature. */
const RUNS = {
  rich: 'bafyreidu4ekskkvzwt27muoemfre3kw6bi7d7gliejhctd3vuj5bzv3aha',
  plain: 'bafyreifuzzye7uskmt3fja2ri57vxqaxltb6xegjb5r32bkaiqiaffa4lq',
  corrected: 'bafyreidjosqslmoxtzu23mwqpoeetzibg3wm6mq6mes7cle3uxd3tditty',
  imported: 'bafyreifm5qgvaukntyo2snt4r5cl4neohifil3g3iaahpojz5sm3t55ni4',
};

function copyOfStore() {
  const store = scratch();
  cpSync(golden('store'), store, { recursive: true });
  return store;
}

test('the bundles of version 1 audit and import', async () => {
  const unsigned = await audit(golden('unsigned.car'), { expect: RUNS.plain, strict: true });
  assert.deepEqual([unsigned.outcome, unsigned.score.total], ['verified', 98]);
  assert.equal(
    (await audit(golden('signed.car'), { expect: RUNS.plain, keys, since, strict: true })).outcome,
    'verified',
  );
  const corrected = await audit(golden('corrected.car'), { expect: RUNS.corrected, keys });
  assert.deepEqual(
    [corrected.outcome, codesOf(corrected, 'warning')],
    ['incomplete', ['integrity.purged', 'log.retracted']],
  );
  const { runs } = await importBundles([golden('signed.car'), golden('corrected.car')], { store: scratch() });
  assert.deepEqual(
    runs.map(({ run }) => run),
    [RUNS.plain, RUNS.corrected],
  );
});

test('the store of version 1 opens whole, and exports the same bytes', async () => {
  const store = copyOfStore();
  assert.deepEqual((await fsck({ store, since })).damage, []);
  const outcomes = (await auditAll({ store })).runs.map(({ run, outcome }) => [run, outcome]);
  assert.deepEqual(
    outcomes,
    Object.values(RUNS).map((run) => [run, run === RUNS.corrected ? 'incomplete' : 'verified']),
  );
  assert.equal(checkOf(await audit(RUNS.imported, { store, keys }), 'signature').status, 'pass');
  const { file } = await exportBundle(RUNS.plain, join(scratch(), 'run.car'), { store, sign: false });
  assert.deepEqual(readFileSync(file), readFileSync(golden('unsigned.car')));
});

test('the store of version 1 can be reindexed and added to', async () => {
  const store = copyOfStore();
  const listed = await listRuns({ store });
  await reindex({ store });
  assert.deepEqual([listed.length, await listRuns({ store })], [4, listed]);
  assert.equal((await archive([folderOf()], { store })).runs[0].added, true);
  assert.deepEqual((await fsck({ store, since })).damage, []);
});

test('an empty list of keys is refused, and not taken for no key', async () => {
  await assert.rejects(audit(golden('signed.car'), { keys: [] }), { code: 'usage', message: /keys is empty/ });
});
