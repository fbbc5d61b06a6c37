// test/golden/ was written from synthetic runs, once for each format. It is never made again: if this fails, write a migration.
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

/**
 * Each store's runs in the order of its log, with their levels. `rich` has masks, a large file, a withheld one and an
 * exclusion. `corrected` is purged and retracted. `imported` came with its signature.
 */
const RUNS = {
  1: {
    rich: ['bafyreidu4ekskkvzwt27muoemfre3kw6bi7d7gliejhctd3vuj5bzv3aha', 'stated'],
    plain: ['bafyreifuzzye7uskmt3fja2ri57vxqaxltb6xegjb5r32bkaiqiaffa4lq', 'stated'],
    corrected: ['bafyreidjosqslmoxtzu23mwqpoeetzibg3wm6mq6mes7cle3uxd3tditty', null],
    imported: ['bafyreifm5qgvaukntyo2snt4r5cl4neohifil3g3iaahpojz5sm3t55ni4', 'stated'],
  },
  2: {
    rich: ['bafyreigevmci3ol2mtlby7tpaq7dll2bsfduii5yjzceqymrxyj2nc5v4q', 'evidenced'],
    plain: ['bafyreifqarzmd7y2jf6v3ln7u3mhus7gy2wa5dkxevgkmz3rrqzeqdcjpi', 'evidenced'],
    profiled: ['bafyreihy6mnxmd2f44uucrc47ubafzael6u2oxkywmejcxavrrkd2ppkqa', 'stated'],
    corrected: ['bafyreidpdqdbhpqpjsksh2ry3hiit2uxionopf6hcbhm5gixau5tklhk6u', null],
    imported: ['bafyreigj424pqevr4t3mkqqacgb7upwfn7ycnryjvy65uv5bj6h26nx6vy', 'stated'],
  },
};

const goldenFile = (format, name) => join(PROJECT, `test/golden/v${format}`, name);
const expectedOf = (format) =>
  Object.values(RUNS[format]).map(([run, level]) => [run, level ? 'verified' : 'incomplete', level]);
const auditsIn = async (options) =>
  (await auditAll(options)).runs.map(({ run, outcome, level }) => [run, outcome, level]);

for (const [format, runs] of Object.entries(RUNS)) {
  const golden = (name) => goldenFile(format, name);
  const [keys, since] = [[golden('publisher.pub')], golden('earlier.checkpoint')];
  const [[plain, level], [corrected], [imported]] = [runs.plain, runs.corrected, runs.imported];

  function copyOfStore() {
    const store = scratch();
    cpSync(golden('store'), store, { recursive: true });
    return store;
  }

  test(`the bundles of format ${format} audit and import`, async () => {
    const unsigned = await audit(golden('unsigned.car'), { expect: plain, strict: true });
    assert.deepEqual([unsigned.outcome, unsigned.level, unsigned.score.total], ['verified', level, 98]);
    const trust = format === '1' ? { keys } : { trust: golden('trust.yaml') };
    const signed = await audit(golden('signed.car'), { expect: plain, ...trust, since, strict: true });
    const time = format === '1' ? 'not-applicable' : 'pass';
    assert.deepEqual([signed.outcome, checkOf(signed, 'time').status], ['verified', time]);
    const report = await audit(golden('corrected.car'), { expect: corrected, keys });
    assert.deepEqual(
      [report.outcome, codesOf(report, 'warning')],
      ['incomplete', ['integrity.purged', 'log.retracted']],
    );
    const stored = await importBundles([golden('signed.car'), golden('corrected.car')], { store: scratch() });
    assert.deepEqual(
      stored.runs.map(({ run }) => run),
      [plain, corrected],
    );
  });

  test(`the store of format ${format} opens whole, and exports the same bytes`, async () => {
    const store = copyOfStore();
    assert.deepEqual((await fsck({ store, since })).damage, []);
    assert.deepEqual(await auditsIn({ store }), expectedOf(format));
    assert.equal(checkOf(await audit(imported, { store, keys }), 'signature').status, 'pass');
    const { file } = await exportBundle(plain, join(scratch(), 'run.car'), { store, sign: false });
    assert.deepEqual(readFileSync(file), readFileSync(golden('unsigned.car')));
  });

  test(`the store of format ${format} can be reindexed and added to`, async () => {
    const store = copyOfStore();
    const listed = await listRuns({ store });
    await reindex({ store });
    assert.deepEqual([listed.length, await listRuns({ store })], [Object.keys(runs).length, listed]);
    assert.equal((await archive([folderOf()], { store })).runs[0].added, true);
    assert.deepEqual((await fsck({ store, since })).damage, []);
  });
}

// operations/restore.test.ts reads the site of format 1, whose runs are not those of its store.
test('the site of format 2 is pulled whole', async () => {
  const [store, key] = [scratch(), goldenFile(2, 'publisher.pub')];
  const { status, stderr } = probeseal(['pull', goldenFile(2, 'site'), '--key', key, '--store', store]);
  assert.equal(status, 0, stderr);
  assert.deepEqual((await auditsIn({ store, keys: [key] })).sort(), expectedOf(2).sort());
});

test('an empty list of keys is refused, and not taken for no key', async () => {
  await assert.rejects(audit(goldenFile(1, 'signed.car'), { keys: [] }), { code: 'usage', message: /keys is empty/ });
});
