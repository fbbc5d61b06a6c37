import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratch } from '../../test/support/cli.ts';
import { buildRun, COMPLETED, without } from '../../test/support/runs.ts';
import { folderOf, tamper, treeOf } from '../../test/support/stores.ts';
import { archive } from '../archive.ts';
import { checkout } from '../checkout.ts';
import { listRuns } from '../list.ts';

const RUN = 'bafyreifuzzye7uskmt3fja2ri57vxqaxltb6xegjb5r32bkaiqiaffa4lq';

function goldenStore() {
  const store = scratch();
  cpSync(join(PROJECT, 'test/golden/v1/store'), store, { recursive: true });
  return store;
}

/** The stored files, with the seeded secrets back in those that were masked. */
const sealed = join(scratch(), 'run');
await checkout(RUN, sealed, { store: goldenStore() });
const { files: seeded, secrets } = buildRun('golden-2', { ...COMPLETED, day: 1 });
const MASKED = ['01-apikey-request.headers', '01-apikey-request.json', '02-ping.err'];
const raw = {
  ...without(treeOf(sealed), 'SHA256SUMS'),
  ...Object.fromEntries(MASKED.map((path) => [path, seeded[path]])),
};

test('a folder that is stored as a format 1 run reports that run, alone or among many', async () => {
  for (const count of [1, 30]) {
    const store = goldenStore();
    const { runs } = await archive(Array(count).fill(folderOf(raw)), { store });
    for (const { run, added, outcome, masking } of runs) {
      assert.deepEqual([run, added, outcome, masking.masks], [RUN, false, 'verified', 4]);
    }
    assert.deepEqual([runs.length, (await listRuns({ store })).length], [count, 4]);
  }
});

test('archiving it again repairs that run', async () => {
  const store = goldenStore();
  assert.equal(tamper(store, 'DELETE FROM objects WHERE bytes = ?', raw['03-check.json']), 1);
  const [{ run, repaired }] = (await archive([folderOf(raw)], { store })).runs;
  assert.deepEqual([run, repaired], [RUN, 1]);
});

test('any other file, option or named secret makes a new run', async () => {
  process.env.GOLDEN_ID = /x-request-id: (\S+)/i.exec(raw['03-check.headers'].toString())[1];
  const edited = (path, from, to) => ({ ...raw, [path]: raw[path].toString().replace(from, to) });
  for (const [files, options] of [
    [{ ...raw, 'notes.txt': 'one more' }, {}],
    [without(raw, '02-ping.err'), {}],
    [{ ...without(raw, '05-get.json'), '05-got.json': raw['05-get.json'] }, {}],
    [edited('03-check.json', '{', ' '), {}],
    [edited(MASKED[1], secrets.key.slice(-4), 'zQ9z'), {}],
    [raw, { exclude: ['*.png'] }],
    [raw, { secretEnv: ['GOLDEN_ID'] }],
  ]) {
    const [{ run, added }] = (await archive([folderOf(files)], { ...options, store: goldenStore() })).runs;
    assert.deepEqual([run === RUN, added], [false, true]);
  }
});
