// This holds only under the Node that made the build, so it is not part of `npm test`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { BIN, cleanEnv } from '../support/cli.ts';

test('V8 accepts the code cache of each program', () => {
  const report = `const { filename, script } = require(process.argv[1]); console.error(filename, script.cachedDataRejected)`;
  for (const [command, program] of [
    ['audit', 'audit'],
    ['fsck', 'program'],
  ]) {
    const args = ['-e', report, BIN, command, '--help'];
    const { stderr } = spawnSync(process.execPath, args, { env: cleanEnv(), encoding: 'utf8' });
    assert.match(stderr, new RegExp(`${program}\\.js false\\n$`));
  }
});
