import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { probeseal, scratch } from '../../test/support/cli.ts';
import { zipOf } from '../../test/support/packed.ts';
import { codesOf, createRandom, honest } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';

const g = createRandom('cost');
const value = g.alnum(24);
const folder = folderOf({
  ...honest(),
  'config.txt': `token=${value}\n`,
  'ids.txt': `item ${value}\n`.repeat(12),
  'trace.zip': zipOf({ 'trace.network': `{"password":"${g.alnum(20)}"}` }),
  'shot.png': Buffer.from(`\x89PNG\r\n\0\0api_key=${g.alnum(32)}\0`, 'latin1'),
});
const run = (...args) => probeseal([...args, '--store', join(scratch(), 'store')]).stdout;

test('archive and its dry run say what was masked where and why, and what one finding caused', () => {
  for (const output of [run('archive', folder), run('audit', folder)]) {
    assert.match(output, /ids\.txt: 12 values masked \(12 known-value\)/);
    assert.match(output, /trace\.zip: 1 value masked \(1 password\); packed again, with masks in trace\.network/);
    assert.match(output, /shot\.png: withheld, since it is binary/);
    assert.match(output, /warning: one finding \(named-value, in config\.txt\) caused 12 more masks, in ids\.txt/);
    assert.ok(!output.includes(value));
  }
});

test('their JSON says the same, and the waiver that it offers undoes the spread', () => {
  const { masking } = JSON.parse(run('archive', folder, '--json')).runs[0];
  assert.deepEqual(JSON.parse(run('audit', folder, '--json')).masking, masking);
  assert.deepEqual(
    masking.files.find(({ file }) => file === 'trace.zip'),
    { file: 'trace.zip', masks: 1, rules: { password: 1 }, how: 'repacked', members: ['trace.network'] },
  );
  const [{ copyOf, copies, files }] = masking.spreads;
  assert.deepEqual([copies, files], [12, ['ids.txt']]);
  const waived = JSON.parse(run('audit', folder, '--json', '--waive', copyOf.fingerprint, '--reason', 'an id'));
  assert.equal(waived.masking.masks, masking.masks - 13);
  assert.ok(!codesOf(waived, 'warning').includes('redaction.many-masks'));
});
