import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fingerprintOf, readPublicKey, readSigningKey } from '../../schema/keys.ts';
import { scratch, shellIn } from '../../test/support/cli.ts';

test('keygen writes a matching pair, with the private key for its owner alone', () => {
  const folder = scratch();
  const { status, json } = shellIn(folder)('keygen', '-o', 'my key', '--json');
  const file = (path) => ({ path, bytes: readFileSync(join(folder, path)) });
  assert.deepEqual([status, readdirSync(folder)], [0, ['my key.key', 'my key.pub']]);
  assert.equal(fingerprintOf(readPublicKey(file(json.publicKeyFile))), json.fingerprint);
  assert.equal(fingerprintOf(readSigningKey(file(json.privateKeyFile)).publicKey), json.fingerprint);
  if (process.platform !== 'win32') assert.equal(statSync(join(folder, 'my key.key')).mode & 0o777, 0o600);
});

test('keygen never overwrites either half, and leaves nothing behind', () => {
  for (const name of ['k.key', 'k.pub']) {
    const folder = scratch();
    writeFileSync(join(folder, name), 'mine');
    const { status, json } = shellIn(folder)('keygen', '-o', 'k', '--json');
    assert.deepEqual([status, json.error.code, json.error.file], [2, 'exists', name]);
    assert.doesNotMatch(json.error.hint, /remove/);
    assert.deepEqual([readdirSync(folder), readFileSync(join(folder, name), 'utf8')], [[name], 'mine']);
  }
});
