import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fsck } from '../../operations/fsck.ts';
import { listRuns } from '../../operations/list.ts';
import { reindex } from '../../operations/reindex.ts';
import { citing } from '../../test/support/because.ts';
import { PROJECT, scratch } from '../../test/support/cli.ts';
import { BLOCKED, honest, RUBRIC } from '../../test/support/runs.ts';
import { stored, tamper } from '../../test/support/stores.ts';

const levelsIn = async (store) => (await listRuns({ store })).map(({ level }) => level);

test('a store of version 1 lists its verified runs as stated, and is not written to', async () => {
  const store = scratch();
  cpSync(join(PROJECT, 'test/golden/v1/store'), store, { recursive: true });
  const before = readFileSync(join(store, 'probeseal.db'));
  assert.deepEqual((await levelsIn(store)).sort(), [null, 'stated', 'stated', 'stated']);
  assert.deepEqual((await fsck({ store })).damage, []);
  assert.ok(before.equals(readFileSync(join(store, 'probeseal.db'))));
  await stored(citing(), { store });
  assert.deepEqual((await levelsIn(store)).sort(), ['evidenced', null, 'stated', 'stated', 'stated']);
});

test('a level that was altered in the index is damage, which reindex mends', async () => {
  const { store } = await stored(citing());
  tamper(store, "UPDATE run_grounds SET level = 'notarised'");
  assert.deepEqual(
    (await fsck({ store })).damage.map(({ kind }) => kind),
    ['index'],
  );
  await reindex({ store });
  assert.deepEqual([await levelsIn(store), (await fsck({ store })).damage], [['evidenced'], []]);
});

test("a rubric that has another's name and version, but other bytes, is pointed out", async () => {
  const { store, run, namesake } = await stored();
  const under = async (changes, seed) =>
    (await stored(honest({ ...BLOCKED, rubric: { ...RUBRIC, ...changes } }, seed), { store })).namesake;
  assert.deepEqual([namesake, await under({ version: '2.0', max: 99 }, 2)], [undefined, undefined]);
  assert.equal(await under({ version: '2.0', max: 99 }, 3), undefined);
  assert.equal(await under({ max: 99 }, 4), run);
});
