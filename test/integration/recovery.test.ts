// Runs the procedures of docs/recovery.md as they are written. Needs bash, sha256sum and ipfs, which stays offline.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fsck } from '../../operations/fsck.ts';
import { BIN, cleanEnv, PROJECT, scratch } from '../support/cli.ts';
import { blocksOf } from '../support/docs.ts';
import { createPublisher } from '../support/publisher.ts';
import { publishing, tiny } from '../support/sites.ts';

const [LOST, NEW_KEY, TAKE_KEY, PURGE, DAMAGED, IPFS, WINDOWS] = blocksOf('docs/recovery.md', 'sh');

/** A publisher whose site and mirror are where the page expects them, and a shell in its folder. */
async function scene(...runs) {
  const publisher = await createPublisher(...runs);
  const site = publishing(publisher, publisher.path('site'));
  await site.publish();
  const env = cleanEnv({ HOME: scratch(), IPFS_TELEMETRY: 'off', PROBESEAL_STORE: site.store, RUN: site.runs[0] });
  function follow(script) {
    const command = `probeseal() { "${process.execPath}" "${BIN}" "$@"; }\n${script}`;
    const { status, stdout, stderr } = spawnSync('bash', ['-euo', 'pipefail', '-c', command], {
      cwd: site.folder,
      env,
      encoding: 'utf8',
    });
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }
  const mirror = site.path('mirror');
  return { ...site, follow, mirror, pull: () => site.pull({ store: mirror }) };
}

test('a lost store: an older backup catches up, and a reader sees one log', async () => {
  const site = await scene(1);
  const backup = site.fork().store;
  await site.retract(await site.add(2));
  await site.publish();
  await site.pull();
  await site.checkpoint('last.checkpoint');
  rmSync(site.store, { recursive: true });
  cpSync(backup, site.store, { recursive: true });
  assert.match(site.follow(LOST), /2 entries, 1 new run, 0 repaired, 0 refused\n.*\nThe store has them all/);
  const added = await site.add(3);
  await site.publish();
  const { runs, previousSize, refused } = await site.pull();
  assert.deepEqual([runs.map(({ run }) => run), previousSize, refused], [[added], 3, []]);
});

test('a leaked key: a mirror and a store of bundles verify under the new key alone', async () => {
  const site = await scene(1, 2);
  await site.pull();
  site.follow('probeseal import site/runs/*.car --store bundles');
  const printed = site.follow(NEW_KEY + TAKE_KEY);
  assert.equal(printed.split(`takes the place of the one by ${site.fingerprint}`).length - 1, 4);
  assert.equal(site.cli('audit', '--all', '--key', 'new.pub', '--store', 'bundles').status, 0);
  assert.equal(site.cli('audit', '--all', '--key', 'publisher.pub', '--store', 'mirror').status, 1);
});

test('a pulled purge: the audit is incomplete, before the bytes are erased and after', async () => {
  const site = await scene(1);
  const [run] = site.runs;
  await site.pull();
  await site.purge(run, '05-get.headers');
  await site.publish();
  await site.pull();
  const audited = () => site.cli('audit', run, '--key', 'publisher.pub', '--store', 'mirror').stdout;
  const isHeld = () => site.cli('cat', run, '05-get.headers', '--store', 'mirror').status === 0;
  assert.match(audited(), /purged by its publisher on .*holds a cookie[\s\S]*Incomplete: nothing failed/);
  assert.equal(isHeld(), true);
  assert.match(site.cli('list', '--store', 'mirror').stdout, /incomplete +purged/);
  assert.match(site.follow(PURGE), /still holds 1 file/);
  assert.match(audited(), /Incomplete: nothing failed/);
  assert.equal(isHeld(), false);
});

test('a damaged header: fsck never advises itself, and its advice rebuilds the store', async () => {
  const site = await scene(1);
  const file = join(site.store, 'probeseal.db');
  const whole = readFileSync(file);
  const flips = Array.from({ length: 112 }, (_, at) => whole.with(at, whole[at] ^ 0xff));
  for (const [index, bytes] of [...flips, whole.subarray(0, 50), whole.subarray(0, 20_000)].entries()) {
    writeFileSync(file, bytes);
    const found = await fsck(site).then(
      ({ damage }) => damage,
      (error) => [error],
    );
    for (const { hint, message } of found) assert.doesNotMatch(hint, /fsck/, `${index}: ${message}`);
  }
  writeFileSync(file, flips[0]);
  assert.match(site.cli('fsck').stderr, /cannot be opened[\s\S]*pull --restore/);
  site.follow(DAMAGED);
  assert.deepEqual((await site.publish()).uploaded, []);
});

test('a bundle from IPFS, of either format, is not called damaged, and comes back byte for byte', async () => {
  const site = await scene(1);
  const golden = (name) => join(PROJECT, 'test/golden/v1', name);
  site.follow('ipfs init -p test');
  for (const [original, key] of [
    [site.at(`runs/${site.runs[0]}.car`), site.at('key.pub')],
    [golden('signed.car'), golden('publisher.pub')],
  ]) {
    cpSync(key, site.keys[0]);
    site.follow(`root=$(ipfs --offline dag import "${original}" | cut -f 2)
      ipfs --offline dag export "$root" > from-ipfs.car`);
    for (const args of [['audit'], ['checkout', 'out'], ['export', '-o', 'out.car']]) {
      const { status, stdout, stderr } = site.cli(args[0], 'from-ipfs.car', ...args.slice(1));
      assert.equal(status, 1);
      assert.match(stdout + stderr, /in another order[\s\S]*"probeseal import" takes it/);
      assert.doesNotMatch(stdout + stderr, /damaged/);
    }
    site.follow(`RUN=${site.cli('audit', original, '--json').json.run}\n${IPFS}`);
    assert.deepEqual(readFileSync(site.path('run.car')), readFileSync(original));
  }
});

test('names that Windows reserves are changed, and the sums still hold', async () => {
  const site = await scene({ ...tiny(1), 'aux.json': '{}', 'at 12:30/nul': 'a', 'at 12_30': 'b' });
  const printed = site.follow(WINDOWS);
  for (const name of ['_aux.json', '2_at 12_30/_nul', 'at 12_30'])
    assert.ok(printed.includes(`\n${name}: OK`), printed);
  assert.match(printed, /cannot hold the name aux.json, so it was written as _aux.json/);
  assert.deepEqual(site.cli('checkout', site.runs[0], 'plain', '--json').json.renamed, []);
});
