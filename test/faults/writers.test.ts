import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { BIN, cleanEnv, scratch } from '../support/cli.ts';
import { BLOCKED, honest } from '../support/runs.ts';
import { folderOf } from '../support/stores.ts';
import { effort } from './effort.ts';

const WRITERS = 32;
const EACH = effort(6, 1);

test(`${WRITERS} writers and a reader share a store from its creation: every run lands once, and the log does not fork`, async () => {
  const home = scratch();
  const options = { cwd: home, env: cleanEnv({ PROBESEAL_STORE: join(home, 'store') }) };
  const run = async (...args) => (await promisify(execFile)(process.execPath, [BIN, ...args], options)).stdout;
  const json = async (...args) => JSON.parse(await run(...args, '--json'));
  await run('keygen', '-o', 'index');
  const shared = folderOf({ ...honest(), 'large.txt': 'the same large file\n'.repeat(60_000) });

  async function write(writer) {
    const landed = [];
    for (let index = 0; index < EACH; index++) {
      const own = folderOf(honest(BLOCKED, `${writer}:${index}`));
      landed.push(...(await json('archive', own, ...(index === 0 ? [shared] : []))).runs);
    }
    return landed;
  }

  let writing = true;
  const checkpoints = [];
  async function read() {
    for (let seen = 0; writing; ) {
      const { runs } = await json('list');
      assert.ok(runs.length >= seen);
      seen = runs.length;
      if (seen === 0) continue;
      assert.equal((await json('fsck')).ok, true);
      checkpoints.push(await run('checkpoint', '--sign', 'index.key'));
    }
  }

  const writers = Promise.all(Array.from({ length: WRITERS }, (_, writer) => write(writer))).finally(() => {
    writing = false;
  });
  const landed = (await Promise.all([writers, read()]))[0].flat();
  const added = landed.filter((result) => result.added).map((result) => result.run);
  assert.equal(added.length, WRITERS * EACH + 1);
  assert.deepEqual((await json('list')).runs.map((result) => result.run).sort(), added.sort());
  assert.equal((await json('log')).size, added.length);
  assert.equal((await json('audit', '--all')).outcome, 'verified');
  for (const checkpoint of checkpoints) {
    writeFileSync(join(home, 'earlier'), checkpoint);
    assert.equal((await json('fsck', '--since', 'earlier')).ok, true);
  }
});
