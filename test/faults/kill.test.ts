import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { archive } from '../../operations/archive.ts';
import { auditAll } from '../../operations/audit-all.ts';
import { compact } from '../../operations/compact.ts';
import { exportBundle } from '../../operations/export.ts';
import { fsck } from '../../operations/fsck.ts';
import { listRuns } from '../../operations/list.ts';
import { purgeFile } from '../../operations/purge.ts';
import { BIN, cleanEnv, scratch } from '../support/cli.ts';
import { BLOCKED, createRandom, honest } from '../support/runs.ts';
import { folderOf, plainStore, storeHolds, treeOf } from '../support/stores.ts';
import { effort } from './effort.ts';

const KILLS = effort(500, 24);
const random = createRandom('kills');

/** A run with a file that no other run has: every other one is large, and so lives outside the database. */
function newRun(round) {
  const mark = `capture number ${round} of many\n`;
  return {
    mark,
    folder: folderOf({ ...honest(BLOCKED, round), 'capture.txt': mark.repeat(round % 2 ? 50_000 : 500) }),
  };
}

/** Most of a command's life is start-up, so the kill is aimed at a random one of its changes to the store's folders. */
async function killDuring(args, store, changes = 1 + random.int(random.pick([4, 16, 64]))) {
  const child = spawn(process.execPath, [BIN, ...args, '--store', store, '--json'], { env: cleanEnv() });
  let left = changes;
  const folders = [store, join(store, 'tmp'), join(store, 'objects')].filter(existsSync);
  const watchers = folders.map((folder) => watch(folder, () => --left === 0 && child.kill('SIGKILL')));
  let output = '';
  child.stdout.on('data', (data) => {
    output += data;
  });
  const [status, signal] = await once(child, 'close');
  for (const watcher of watchers) watcher.close();
  assert.ok(signal === 'SIGKILL' || status === 0, output);
  return { killed: signal === 'SIGKILL', acknowledged: output.endsWith('}\n') };
}

test(`${KILLS} kills during archive, import and purge lose nothing acknowledged, and leave no half run or litter`, async (context) => {
  const kills = { archive: 0, import: 0, purge: 0 };
  let [store, expected] = ['', []];
  for (let round = 0; Object.values(kills).reduce((a, b) => a + b) < KILLS; round++) {
    if (round % 12 === 0) {
      if (store) rmSync(store, { recursive: true });
      [store, expected] = [scratch(), []];
    }
    const command = Object.keys(kills)[round % 3];
    const { folder, mark } = newRun(round);
    const { run, file: bundle } = await exportBundle(folder, join(folder, '../run.car'));
    if (command === 'purge') {
      await archive([folder], { store });
      expected.push(run);
    }
    const args = { archive: [folder], import: [bundle], purge: [run, 'capture.txt', '--reason', 'a test'] }[command];
    const { killed, acknowledged } = await killDuring([command, ...args], store);
    if (killed) kills[command]++;

    const listed = await listRuns({ store });
    const row = listed.find((candidate) => candidate.run === run);
    if (command !== 'purge' && (acknowledged || row)) expected.push(run);
    assert.deepEqual(listed.map((candidate) => candidate.run).sort(), expected.toSorted(), `round ${round}`);
    if (listed.length > 0) {
      assert.deepEqual((await fsck({ store })).damage, [], `round ${round}`);
      const audited = (await auditAll({ store })).runs.find((candidate) => candidate.run === run);
      assert.equal(audited?.outcome, row && (row.purged ? 'incomplete' : 'verified'));
      assert.deepEqual(existsSync(join(store, 'tmp')) ? readdirSync(join(store, 'tmp')) : [], []);
      const held = storeHolds(store, mark);
      assert.equal(held, row !== undefined && !row.purged, `round ${round}: ${command}`);
    }
    if (command === 'purge' && acknowledged) assert.ok(row.purged);
    rmSync(join(folder, '..'), { recursive: true });
  }
  context.diagnostic(JSON.stringify(kills));
  assert.ok(Object.values(kills).every((count) => count > 0));
});

test('a kill at any point of compact leaves a whole store, in which a purge misses no copy', async (context) => {
  const [original, runs] = [await plainStore(), [0, 1, 2, 3].map(newRun)];
  const ids = (
    await archive(
      runs.map(({ folder }) => folder),
      { store: original },
    )
  ).runs.map(({ run }) => run);
  const sound = await fsck({ store: original });
  const left = { plain: 0, 'partly deflated': 0, deflated: 0 };
  for (let round = 0; round < effort(100, 10); round++) {
    const store = scratch();
    cpSync(original, store, { recursive: true });
    await killDuring(['compact'], store, 1 + random.int(2 ** (1 + (round % 10))));
    assert.deepEqual(await fsck({ store }), sound, `round ${round}`);
    assert.deepEqual(readdirSync(join(store, 'tmp')), []);
    const inPlain = () => runs.filter(({ mark }) => Object.values(treeOf(store)).some((bytes) => bytes.includes(mark)));
    const { length } = inPlain();
    left[length === runs.length ? 'plain' : length > 0 ? 'partly deflated' : 'deflated']++;

    for (const index of [0, 1]) {
      await purgeFile(ids[index], 'capture.txt', { store, reason: 'a test' });
      assert.ok(!storeHolds(store, runs[index].mark), `round ${round}`);
    }
    await compact({ store });
    assert.deepEqual([(await fsck({ store })).damage, inPlain()], [[], []], `round ${round}`);
    rmSync(store, { recursive: true });
  }
  context.diagnostic(JSON.stringify(left));
});
