// This holds only under the Node that made the build, so it is not part of `npm test`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { BIN, cleanEnv } from '../support/cli.ts';

test('V8 accepts the code cache', () => {
  const report = 'console.error(require(process.argv[1]).script.cachedDataRejected)';
  const args = ['-e', report, BIN, 'audit', '--help'];
  assert.equal(spawnSync(process.execPath, args, { env: cleanEnv(), encoding: 'utf8' }).stderr, 'false\n');
});
