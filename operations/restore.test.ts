import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { withStore } from '../store/open.ts';
import { startAuthority } from '../test/support/authority.ts';
import { PROJECT, scratch } from '../test/support/cli.ts';
import { createPublisher } from '../test/support/publisher.ts';
import { createSite, publishing, tiny } from '../test/support/sites.ts';
import { treeOf } from '../test/support/stores.ts';
import { startWitness } from '../test/support/witness.ts';
import { audit } from './audit.ts';
import { signedCheckpoint } from './checkpoint.ts';
import { exportBundle } from './export.ts';
import { fsck } from './fsck.ts';
import { listRuns } from './list.ts';
import { reindex } from './reindex.ts';
import { restore } from './restore.ts';

const noted = (seed) => ({ ...tiny(seed), 'note.txt': `note ${seed}\n`, 'shared.txt': 'in every run\n' });
const stateOf = (store) => withStore({ store }, ({ log }) => log.state());
const restoreInto = (store, { site, keys }, options) => restore(site, { store, keys, ...options });

/** The store is whole, and its index is the one that its bytes give. */
async function assertSound(store) {
  assert.deepEqual((await fsck({ store })).damage, []);
  const listed = await listRuns({ store });
  await reindex({ store });
  assert.deepEqual(await listRuns({ store }), listed);
}

test('rebuilds the same store from nothing, or from a backup of any age', async () => {
  const site = await createSite(1);
  const backups = [scratch()];
  const steps = [
    () => site.add(noted(2)),
    (run) => site.purge(run, 'shared.txt').then(() => run),
    (run) => site.retract(run, { supersededBy: site.runs[0] }),
    () => site.add(noted(3)),
    () => site.purge(site.runs[0], '05-get.headers'),
  ];
  let last: unknown;
  for (const step of steps) {
    backups.push(site.fork().store);
    last = await step(last);
  }
  await site.publish({ all: true });
  const bundles = treeOf(site.at('runs'));
  for (const [previousSize, store] of backups.entries()) {
    const result = await restoreInto(store, site);
    assert.deepEqual([result.refused, result.previousSize, result.restoredSize], [[], previousSize, 6]);
    assert.deepEqual(await stateOf(store), await stateOf(site.store));
    assert.deepEqual(await listRuns({ store }), await listRuns(site));
    await assertSound(store);
    assert.deepEqual((await site.publish({ store })).uploaded, []);
  }
  await site.publish({ store: backups[0], all: true });
  assert.deepEqual(treeOf(site.at('runs')), bundles);
  assert.deepEqual((await restoreInto(backups[0], site)).runs, []);
});

test('an older backup is sent to --restore, by publish and by a plain pull', async () => {
  const site = await createSite(tiny(1));
  const { store } = site.fork();
  await site.add(tiny(2));
  await site.publish();
  await assert.rejects(site.publish({ store }), { code: 'conflict', hint: /--restore/ });
  await assert.rejects(site.pull({ store }), { code: 'conflict', hint: /--restore/ });
  assert.equal((await stateOf(store)).size, 1);
});

test('refuses a fork and another log, and leaves a store that is ahead as it is', async () => {
  const site = await createSite(tiny(1));
  const [fork, stranger] = [site.fork(), await createPublisher(tiny(1))];
  await site.add(tiny(2));
  assert.equal((await restoreInto(site.store, site)).restoredSize, 2);
  await site.publish();
  await fork.add(tiny(3));
  for (const [{ store }, message] of [
    [fork, /has forked/],
    [stranger, /has the log probeseal/],
  ]) {
    const before = await stateOf(store);
    await assert.rejects(restoreInto(store, site), { code: 'conflict', message });
    assert.deepEqual(await stateOf(store), before);
  }
  await assert.rejects(restoreInto(scratch(), { ...site, keys: stranger.keys }), { code: 'untrusted' });
});

test("stops at a lost bundle with a whole store, and goes on with a mirror's copy", async () => {
  const site = await createSite(noted(1), tiny(2), tiny(3));
  await site.purge(site.runs[0], 'note.txt');
  await site.publish();
  await site.pull();
  const [store, lost] = [scratch(), site.at(`runs/${site.runs[1]}.car`)];
  rmSync(lost);
  const { refused, restoredSize } = await restoreInto(store, site);
  assert.deepEqual([refused.map(({ path }) => path), restoredSize], [[lost], 1]);
  await assertSound(store);
  await exportBundle(site.runs[1], lost, { store: site.mirror, sign: false });
  assert.deepEqual((await restoreInto(store, site)).refused, []);
  assert.deepEqual(await stateOf(store), await stateOf(site.store));
});

test('repairs a damaged run of the backup', async () => {
  const site = await createSite(noted(1));
  site.tamper("UPDATE runs SET manifest = x'00'");
  assert.equal((await restoreInto(site.store, site)).runs[0].repaired, 1);
  await assertSound(site.store);
});

test('recovers a publish that was cut off after its bundles, and reports one that was cut off before', async () => {
  const site = await createSite(tiny(1));
  const earlier = site.text('checkpoint');
  const added = await site.add(tiny(2));
  await site.publish();
  writeFileSync(site.at('checkpoint'), earlier);
  renameSync(site.at(`runs/${added}.car`), site.at('aside'));
  const store = scratch();
  const short = await restoreInto(store, site);
  assert.deepEqual([short.restoredSize, short.refused], [1, []]);
  assert.match(short.notes[0], /a publish of 2 entries was cut off/);
  renameSync(site.at('aside'), site.at(`runs/${added}.car`));
  const whole = await restoreInto(store, site);
  assert.deepEqual([whole.restoredSize, whole.notes], [2, []]);
  assert.deepEqual((await site.publish({ store })).uploaded, ['checkpoint']);
});

test("an index is rebuilt with its probes' corrections, and goes on taking them", async () => {
  const [probe, index] = [await createSite(noted(1)), publishing(await createPublisher())];
  const [run] = probe.runs;
  await probe.pull({ store: index.store });
  const backup = index.fork().store;
  await probe.purge(run, 'note.txt');
  await probe.publish();
  await probe.pull({ store: index.store });
  await index.retract(run);
  await index.publish();
  await probe.purge(run, 'shared.txt');
  await probe.publish();
  for (const store of [scratch(), backup]) {
    assert.deepEqual((await restoreInto(store, index)).refused, []);
    assert.deepEqual(await stateOf(store), await stateOf(index.store));
    await assertSound(store);
    assert.deepEqual((await probe.pull({ store })).runs[0].notes, []);
    assert.equal(await withStore({ store }, (opened) => opened.source(run).attachments.corrections.length), 3);
    await assertSound(store);
  }
});

test("a pull gives a restored index its probe's signatures back", async () => {
  const [probe, index, store] = [await createSite(1), publishing(await createPublisher()), scratch()];
  await probe.pull({ store: index.store });
  await index.publish();
  await restoreInto(store, index);
  await probe.pull({ store });
  assert.equal((await audit(probe.runs[0], { store, keys: probe.keys })).outcome, 'verified');
  assert.deepEqual((await index.publish({ store })).uploaded, []);
});

test('timestamps and cosignatures outlive the store, and the witness sees no fork', async (t) => {
  const site = publishing(await createPublisher(1));
  const backup = site.fork().store;
  const authority = await startAuthority(t, '2098-01-01T00:00:00Z');
  const witness = await startWitness(t, 'w.test', (await signedCheckpoint(site)).verifierKey);
  await site.publish({ tsa: authority.url, witnesses: [witness.url] });
  const file = site.at(`runs/${site.runs[0]}.car`);
  const [bundle, checkpoint] = [readFileSync(file), site.text('checkpoint')];
  for (const store of [scratch(), backup]) {
    await restoreInto(store, site);
    await site.publish({ store, all: true });
    assert.deepEqual([readFileSync(file), site.text('checkpoint')], [bundle, checkpoint]);
  }
  await site.retract(site.runs[0], { store: backup });
  await site.publish({ store: backup, witnesses: [witness.url], quorum: 1 });
});

test('restores a site of format 1, whose readers then pull a format 2 run', async () => {
  const site = publishing(await createPublisher());
  cpSync(join(PROJECT, 'test/golden/v1/site'), site.site, { recursive: true });
  const old = join(PROJECT, 'test/golden/v1/site/key.pub');
  await site.pull({ keys: [old] });
  const { refused, restoredSize } = await restoreInto(site.store, site, { keys: [old] });
  assert.deepEqual([refused, restoredSize], [[], 6]);
  await assertSound(site.store);
  await site.add(1);
  await site.publish({ all: true });
  const pulled = await site.pull();
  assert.deepEqual([pulled.refused, pulled.previousSize, pulled.size], [[], 6, 7]);
  assert.deepEqual(
    pulled.runs.map(({ signer }) => signer),
    Array(5).fill(site.fingerprint),
  );
});
