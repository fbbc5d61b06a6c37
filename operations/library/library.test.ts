import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../../test/support/cli.ts';
import { honest } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';
import { archive, audit, auditAll, diff, exportBundle, importBundles, listRuns } from './library.ts';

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
