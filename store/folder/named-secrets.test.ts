import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createRandom } from '../../examples/random.mjs';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { honest } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';
import { namedSecrets } from './named-secrets.ts';

const random = createRandom('named');
const key = random.alnum(24);

test('a value given in place of its name is refused, and not repeated', () => {
  const values = [key, `k${key}`, `K${key.toUpperCase()}`, `KEY=${key}`, `key_${key}`, 'swordfish', 'constructor'];
  for (const value of values) {
    assert.throws(
      () => namedSecrets([value], []),
      (error) => error.code === 'usage' && !JSON.stringify(error).includes(value),
    );
  }
});

test('no command goes on without a variable that it was told to mask', () => {
  const [home, folder] = [scratch(), folderOf({ ...honest(), 'notes.txt': key })];
  const run = shellIn(home, { ACME_KEY: key });
  for (const args of [
    ['archive', folder],
    ['audit', folder],
    ['scan', folder],
    ['redact', join(folder, 'notes.txt')],
  ]) {
    const { status, stdout, stderr } = run(...args, '--secret-env', 'ACME_KYE');
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^error: --secret-env ACME_KYE: no such variable is set\n/);
  }
  assert.ok(!existsSync(join(home, '.probeseal')));
});

test('an empty variable, or an unset one that only a recording names, is worth a note', (t) => {
  process.env['EMPTY-KEY'] = '';
  t.after(() => delete process.env['EMPTY-KEY']);
  const notes = [];
  namedSecrets(['EMPTY-KEY'], notes, ['GONE_KEY', 'constructor']);
  assert.deepEqual(
    notes,
    ['EMPTY-KEY', 'GONE_KEY', 'constructor'].map((name) => `$${name} has no value, so none was searched for`),
  );
});
