import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { writeRun } from '../../examples/synthetic-run.mjs';
import { generateKeys } from '../../store/keys.ts';
import { scratch } from '../../test/support/cli.ts';
import { ownRepository, SHAPES } from '../../test/support/own-shapes.ts';
import { honest } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';
import { archive, audit, auditAll, diff, exportBundle, importBundles, init, listRuns, status } from './library.ts';

const folder = folderOf(honest());

test('an argument of the wrong kind, or an unknown option, is refused before any work', async () => {
  const store = join(scratch(), 'store');
  const slips = [
    [() => archive(folder, { store }), 'argument 1 of archive must be a list of strings'],
    [() => importBundles('a.car', { store }), 'argument 1 of importBundles must be a list of strings'],
    [
      () => archive([folder], { store, secretEnv: 'KEY' }),
      'the option "secretEnv" of archive must be a list of strings',
    ],
    [() => archive([folder], { store, waivers: ['abc'] }), /"waivers" of archive must be a list of { fingerprint/],
    [() => audit(folder, { key: 'index.pub' }), 'audit has no option "key"'],
    [() => audit(folder, { keys: 'index.pub' }), /"keys" of audit must be a list/],
    [() => audit(folder, { keys: null }), /"keys" of audit must be a list/],
    [() => audit(folder, { keys: [undefined] }), /"keys" of audit must be a list/],
    [() => audit(folder, { constructor: 1 }), 'audit has no option "constructor"'],
    [() => audit(folder, 'index.pub'), 'the options of audit must be an object'],
    [() => audit(), 'argument 1 of audit must be a string'],
    [() => auditAll({ store, strict: 'false' }), /"strict" of auditAll must be true or false/],
    [() => importBundles([], { store, key: ['index.pub'] }), 'importBundles has no option "key"'],
    [() => diff('acme', { store }), /argument 1 of diff must be a list of one slug or two runs/],
    [() => diff([folder, folder, folder]), /argument 1 of diff/],
    [() => exportBundle(folder, { store }), 'argument 2 of exportBundle must be a string'],
    [() => init([folder]), 'argument 1 of init must be a string'],
    [() => init(folder, { store }), 'init has no option "store"'],
    [() => status({ store, stale: '30d' }), /"stale" of status must be a number of milliseconds/],
    [() => status({ store, stale: Number.NaN }), /"stale" of status must be/],
    [() => audit(folder, { require: 'proven' }), /"proven" is not a level/],
    [() => listRuns(null), 'the options of listRuns must be an object'],
  ];
  for (const [call, message] of slips) await assert.rejects(call(), { name: 'ProbesealError', code: 'usage', message });
  assert.ok(!existsSync(store));
});

test('an option may be undefined, and the options may be left out or have no prototype', async () => {
  const bare = Object.assign(Object.create(null), { strict: false });
  for (const options of [undefined, { keys: undefined, strict: undefined }, bare]) {
    assert.equal((await audit(folder, options)).outcome, 'verified');
  }
  assert.deepEqual((await diff([folder, folder])).changes, []);
});

test('the package exports these values, and no others', async () => {
  const names = 'ProbesealError archive audit auditAll diff exportBundle importBundles init listRuns status';
  assert.deepEqual(Object.keys(await import('../../index.ts')), names.split(' '));
});

test('an index with files of its own shape is set up, sealed, audited and watched through the library', async () => {
  const home = writeRun(scratch(), ownRepository(Object.values(SHAPES)[0]));
  const [store, bundle, trust] = ['store', 'run.car', 'trust.yaml'].map((name) => join(scratch(), name));
  const { profile, missing } = await init(home);
  assert.deepEqual([profile, missing], [join(home, 'probeseal.yaml'), []]);
  await assert.rejects(init(home), { code: 'exists' });

  const [{ run, outcome, level }] = (await archive([join(home, 'runs/quillbase')], { store, profile })).runs;
  assert.deepEqual([outcome, level], ['verified', 'stated']);
  const { targets } = await status({ store, verify: true });
  assert.deepEqual(
    targets.map((each) => [each.target, each.run, each.level, each.regressed]),
    [['quillbase', run, 'stated', false]],
  );
  assert.deepEqual((await status({ store, regressed: true })).targets, []);
  assert.deepEqual((await status({ store, stale: Number.POSITIVE_INFINITY })).targets, []);

  const keys = await generateKeys(join(scratch(), 'index'));
  writeFileSync(trust, JSON.stringify({ keys: [keys.publicKeyFile] }));
  await exportBundle(run, bundle, { store, sign: keys.privateKeyFile });
  const core = await audit(bundle, { trust, core: true, profile });
  assert.deepEqual([core.outcome, core.signer], ['verified', keys.fingerprint]);
  assert.ok(!core.checks.some(({ id }) => id === 'quotes'));
  assert.equal((await audit(run, { store, require: 'recorded' })).outcome, 'incomplete');
  assert.equal((await audit(join(home, 'runs/quillbase'), { trust })).outcome, 'failed');
});
