// A small disk, a read-only mount and an ordinary user all come from bubblewrap, so these hold for root too.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { exportBundle } from '../../operations/export.ts';
import { fsck } from '../../operations/fsck.ts';
import { listRuns } from '../../operations/list.ts';
import { BIN, cleanEnv, probeseal, scratch } from '../support/cli.ts';
import { BLOCKED, createRandom, honest } from '../support/runs.ts';
import { folderOf, plainStore, stored, treeOf } from '../support/stores.ts';

const withCapture = (seed, lines) => ({
  ...honest(BLOCKED, seed),
  'capture.txt': `line of capture ${seed}\n`.repeat(lines),
});

/** A capture that takes about half its size even when deflated. */
function withDigits(seed, size) {
  const random = createRandom(seed);
  return {
    ...honest(BLOCKED, seed),
    'capture.txt': Array.from({ length: size / 5 }, () => 1000 + random.int(9000)).join('\n'),
  };
}

/** Runs shell lines, in which `probeseal` is the command, and gives the status and output of each. */
function confined(mounts, lines) {
  const script = lines.map((line) => `${line} 2>&1; printf '\\0%s\\0' $?`).join('\n');
  const shell = ['sh', '-c', `probeseal() { "$NODE" "$BIN" "$@"; }\n${script}`];
  const env = cleanEnv({ NODE: process.execPath, BIN });
  const args = [
    '--unshare-user',
    '--unshare-net',
    '--uid',
    '1000',
    '--cap-drop',
    'ALL',
    '--dev-bind',
    '/',
    '/',
    ...mounts,
    ...shell,
  ];
  const { status, stdout, stderr, error } = spawnSync('bwrap', args, { env, encoding: 'utf8' });
  assert.equal(status, 0, error?.message ?? stderr);
  const parts = stdout.split('\0');
  return lines.map((_, index) => ({ output: parts[2 * index], status: Number(parts[2 * index + 1]) }));
}

function assertRefusal({ status, output }, cause) {
  assert.match(output, /^error: .+\nhint: .+\n$/);
  assert.match(output, cause);
  assert.equal(status, 2);
}

/** Runs the command with node:fs changed under it. */
function withPatchedFs(patch, args) {
  const preload = join(scratch(), 'patch.mjs');
  writeFileSync(
    preload,
    `import fs from 'node:fs'; import module from 'node:module';\n${patch}\nmodule.syncBuiltinESMExports();`,
  );
  return probeseal(args, { env: { NODE_OPTIONS: `--import ${pathToFileURL(preload)}` } });
}

test('a full disk is a clear error, and the store stays whole and readable', () => {
  const disk = scratch();
  const [first, inline, large] = [honest(), withDigits(2, 1_000_000), withDigits(3, 2_000_000)].map(folderOf);
  const on = (line) => `probeseal ${line} --store ${disk}/store`;
  const [stored, full, fuller, , whenFull, checked, listed, litter] = confined(
    ['--size', String(400 * 1024), '--tmpfs', disk],
    [
      on(`archive ${first}`),
      on(`archive ${inline}`),
      on(`archive ${large}`),
      `cat /dev/zero > ${disk}/filler`,
      on('audit --all'),
      on('fsck'),
      on('list --json'),
      `find ${disk}/store -type f ! -name probeseal.db`,
    ],
  );
  assertRefusal(full, /disk is full/);
  assertRefusal(fuller, /disk is full/);
  assert.deepEqual(
    [stored.status, whenFull.status, checked.status, JSON.parse(listed.output).runs.length, litter.output],
    [0, 0, 0, 1, ''],
  );
});

test('compact with too little room is a clear error, and the store stays whole', async () => {
  const { store } = await stored(withDigits(1, 1_000_000), { store: await plainStore() });
  const disk = scratch();
  const [, compacted, checked] = confined(
    ['--size', String(1500 * 1024), '--tmpfs', disk],
    [`cp -r ${store} ${disk}/store`, ...['compact', 'fsck'].map((line) => `probeseal ${line} --store ${disk}/store`)],
  );
  assertRefusal(compacted, /disk is full/);
  assert.equal(checked.status, 0, checked.output);
});

test('an export, report or checkout that fills the disk leaves no partial file, and keeps the earlier one', async () => {
  const { store, run } = await stored(withCapture(1, 50_000));
  const disk = scratch();
  const writes = [
    `export ${run} -o ${disk}/run.car`,
    `report ${run} -o ${disk}/run.html`,
    `checkout ${run} ${disk}/files`,
  ];
  const [, ...results] = confined(
    ['--size', String(200 * 1024), '--tmpfs', disk],
    [
      `echo earlier > ${disk}/run.car`,
      ...writes.map((line) => `probeseal ${line} --store ${store}`),
      `(ls -A ${disk}; cat ${disk}/run.car)`,
    ],
  );
  assert.equal(results.pop().output, 'run.car\nearlier\n');
  for (const result of results) assertRefusal(result, /disk is full/);
});

test('a read-only store can be read, and refuses a write clearly', async () => {
  const { store, run } = await stored(withCapture(1, 100_000));
  const before = treeOf(store);
  const lines = [
    `archive ${folderOf(honest(BLOCKED, 2))}`,
    `retract ${run} --reason test`,
    'compact',
    `audit ${run}`,
    'fsck',
    `export ${run} -o ${scratch()}/x.car`,
  ];
  const [archived, retracted, compacted, ...reads] = confined(
    ['--ro-bind', store, store],
    lines.map((line) => `probeseal ${line} --store ${store}`),
  );
  assertRefusal(archived, /read-only/);
  assertRefusal(retracted, /read-only/);
  assertRefusal(compacted, /read-only/);
  assert.deepEqual([reads.map(({ status }) => status), treeOf(store)], [[0, 0, 0], before]);
});

test('an unreadable file is named, and nothing of its run is stored', () => {
  const [folder, store] = [folderOf(honest()), join(scratch(), 'store')];
  chmodSync(join(folder, '03-check.json'), 0);
  assertRefusal(confined([], [`probeseal archive ${folder} --store ${store}`])[0], /03-check\.json: permission denied/);
  assert.equal(existsSync(store), false);
});

test('short writes lose nothing', async () => {
  const patch =
    'const write = fs.writeSync; fs.writeSync = (fd, bytes, at = 0) => write(fd, bytes, at, Math.min(1000, bytes.length - at));';
  const [store, home] = [join(scratch(), 'store'), scratch()];
  const { run } = withPatchedFs(patch, ['archive', folderOf(withCapture(1, 100_000)), '--store', store, '--json']).json
    .runs[0];
  assert.deepEqual((await fsck({ store })).damage, []);
  withPatchedFs(patch, ['export', run, '-o', join(home, 'short.car'), '--store', store]);
  await exportBundle(run, join(home, 'whole.car'), { store });
  assert.ok(readFileSync(join(home, 'short.car')).equals(readFileSync(join(home, 'whole.car'))));
});

test('a file that changes at any point of being archived is refused, and the store is as it was', async () => {
  const { store, run } = await stored();
  for (let opening = 1, refusals = 0; ; opening++) {
    const folder = folderOf(withCapture(2, 1_000_000));
    const patch = `let count = 0; const open = fs.openSync;
      fs.openSync = (path, flags, mode) => {
        if (flags === 'r' && path.endsWith('capture.txt') && ++count === ${opening}) fs.appendFileSync(path, 'more');
        return open(path, flags, mode);
      };`;
    const { status, json } = withPatchedFs(patch, ['archive', folder, '--store', store, '--json']);
    if (status === 0) return assert.ok(refusals >= 3);
    refusals++;
    assert.deepEqual(
      [status, json.error.code, (await listRuns({ store })).map((row) => row.run)],
      [2, 'changed', [run]],
    );
    assert.deepEqual(
      readdirSync(store, { recursive: true }).filter((name) => name !== 'tmp'),
      ['probeseal.db'],
    );
  }
});

test('output that finds no room is an error, whatever the result was', () => {
  const folder = folderOf();
  const lines = ['audit', 'show --json'].map((command) => `(probeseal ${command} '${folder}' >/dev/full)`);
  for (const result of confined([], lines)) assertRefusal(result, /cannot write the output: ENOSPC/);
});
