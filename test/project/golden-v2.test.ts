// test/golden/v2 was written from synthetic runs. It is never made again: if this fails, write a migration.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { archive, audit, auditAll, exportBundle, importBundles, listRuns } from '../../index.ts';
import { fsck } from '../../operations/fsck.ts';
import { reindex } from '../../operations/reindex.ts';
import { PROJECT, probeseal, scratch } from '../support/cli.ts';
import { checkOf, codesOf } from '../support/runs.ts';
import { folderOf } from '../support/stores.ts';

const golden = (name) => join(PROJECT, 'test/golden/v2', name);
const [keys, since, trust] = [[golden('publisher.pub')], golden('earlier.checkpoint'), golden('trust.yaml')];

/** `rich` has masks, a masked zip, a large file, a withheld one and an exclusion. `corrected` is purged and retracted. */
const RUNS = {
  rich: 'bafyreigevmci3ol2mtlby7tpaq7dll2bsfduii5yjzceqymrxyj2nc5v4q',
  plain: 'bafyreifqarzmd7y2jf6v3ln7u3mhus7gy2wa5dkxevgkmz3rrqzeqdcjpi',
  profiled: 'bafyreihy6mnxmd2f44uucrc47ubafzael6u2oxkywmejcxavrrkd2ppkqa',
  corrected: 'bafyreidpdqdbhpqpjsksh2ry3hiit2uxionopf6hcbhm5gixau5tklhk6u',
  imported: 'bafyreigj424pqevr4t3mkqqacgb7upwfn7ycnryjvy65uv5bj6h26nx6vy',
};
const STANDING = [
  [RUNS.rich, 'verified', 'evidenced'],
  [RUNS.plain, 'verified', 'evidenced'],
  [RUNS.profiled, 'verified', 'stated'],
  [RUNS.corrected, 'incomplete', null],
  [RUNS.imported, 'verified', 'stated'],
];
const standingIn = async (options) =>
  (await auditAll(options)).runs.map(({ run, outcome, level }) => [run, outcome, level]);

function copyOfStore() {
  const store = scratch();
  cpSync(golden('store'), store, { recursive: true });
  return store;
}

test('the bundles of version 2 audit and import', async () => {
  const unsigned = await audit(golden('unsigned.car'), { expect: RUNS.plain, strict: true });
  assert.deepEqual([unsigned.outcome, unsigned.level, unsigned.score.total], ['verified', 'evidenced', 98]);
  const signed = await audit(golden('signed.car'), { expect: RUNS.plain, trust, since, strict: true });
  assert.deepEqual([signed.outcome, checkOf(signed, 'time').status], ['verified', 'pass']);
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

test('the store of version 2 opens whole, and exports the same bytes', async () => {
  const store = copyOfStore();
  assert.deepEqual((await fsck({ store, since })).damage, []);
  assert.deepEqual(await standingIn({ store }), STANDING);
  assert.equal(checkOf(await audit(RUNS.imported, { store, keys }), 'signature').status, 'pass');
  const { file } = await exportBundle(RUNS.plain, join(scratch(), 'run.car'), { store, sign: false });
  assert.deepEqual(readFileSync(file), readFileSync(golden('unsigned.car')));
});

test('the store of version 2 can be reindexed and added to', async () => {
  const store = copyOfStore();
  const listed = await listRuns({ store });
  await reindex({ store });
  assert.deepEqual([listed.length, await listRuns({ store })], [5, listed]);
  assert.equal((await archive([folderOf()], { store })).runs[0].added, true);
  assert.deepEqual((await fsck({ store, since })).damage, []);
});

test('the site of version 2 is pulled whole', async () => {
  const store = scratch();
  const { status, stderr } = probeseal(['pull', golden('site'), '--key', keys[0], '--store', store]);
  assert.equal(status, 0, stderr);
  assert.deepEqual((await standingIn({ store, keys })).sort(), STANDING.toSorted());
});
