import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { BIN, cleanEnv, probeseal } from '../test/support/cli.ts';
import { honest } from '../test/support/runs.ts';
import { folderOf } from '../test/support/stores.ts';

const start = (args, flags = []) => spawn(process.execPath, [...flags, BIN, ...args], { env: cleanEnv() });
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

/** Fills stdout with spaces just before the command's first write to it, and says on stderr when the command has to wait. */
const CONGEST = `
  import fs from 'node:fs';
  const [{ writeSync }, { write }] = [fs, process.stdout];
  fs.writeSync = (...args) => {
    try {
      for (;;) writeSync(1, ' '.repeat(4096));
    } catch {}
    return writeSync(...args);
  };
  process.stdout.write = function (...args) {
    setImmediate(() => writeSync(2, 'waiting'));
    return write.apply(this, args);
  };`;

test('a report waits for a pipe that is full and does not block', { skip: process.platform === 'win32' }, async () => {
  const args = ['audit', folderOf()];
  const child = start(args, ['--import', `data:text/javascript,${encodeURIComponent(CONGEST)}`]);
  await Promise.race([once(child.stderr, 'data'), once(child, 'exit')]);
  assert.equal((await text(child.stdout)).trimStart(), probeseal(args).stdout);
});
