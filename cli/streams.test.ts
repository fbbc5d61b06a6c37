import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { BIN, cleanEnv } from '../test/support/cli.ts';
import { honest } from '../test/support/runs.ts';
import { folderOf } from '../test/support/stores.ts';

const start = (args) => spawn(process.execPath, [BIN, ...args], { env: cleanEnv() });
const ending = async (child) => ({
  errors: await text(child.stderr),
  status: child.exitCode ?? (await once(child, 'exit'))[0],
});

test('a pipe that closes part of the way, or at once, is no error', async () => {
  const folder = folderOf({ ...honest(), 'long.txt': 'a line\n'.repeat(300_000) });
  const [cat, audit] = [start(['cat', folder, 'long.txt']), start(['audit', folder])];
  cat.stdout.once('data', () => cat.stdout.destroy());
  audit.stdout.destroy();
  for (const ended of await Promise.all([cat, audit].map(ending))) assert.deepEqual(ended, { errors: '', status: 0 });
});
