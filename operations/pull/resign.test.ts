import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startAuthority } from '../../test/support/authority.ts';
import { scratch } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { checkOf } from '../../test/support/runs.ts';
import { createSite, publishing, tiny } from '../../test/support/sites.ts';
import { startWitness } from '../../test/support/witness.ts';
import { audit } from '../audit.ts';
import { signedCheckpoint } from '../checkpoint.ts';
import { exportBundle } from '../export.ts';
import { importBundles } from '../import.ts';
import { listRuns } from '../list.ts';

const fresh = await createPublisher();
const signerIn = async (store, run) => (await audit(run, { store })).signer;

test('a mirror takes the new signatures once, with or without the old key', async () => {
  const site = await createSite(1);
  const mirrors = [fresh.keys, [...site.keys, ...fresh.keys]].map((keys) => ({ keys, store: scratch() }));
  for (const { store } of mirrors) await site.pull({ store });
  await site.publish({ sign: fresh.sign, all: true });
  for (const mirror of mirrors) {
    const { runs } = await site.pull(mirror);
    assert.deepEqual(runs[0].notes, [`its signature takes the place of the one by ${site.fingerprint}`]);
    assert.equal((await audit(site.runs[0], { ...mirror, keys: fresh.keys })).outcome, 'verified');
    assert.equal((await site.pull(mirror)).unchanged, 1);
  }
});

test('a run that was not signed again is reported only if its key was dropped', async () => {
  const site = await createSite(tiny(1));
  await site.pull();
  await site.add(tiny(2));
  await site.publish({ sign: fresh.sign });
  const both = await site.pull({ keys: [...site.keys, ...fresh.keys] });
  assert.deepEqual([both.runs.length, both.unchanged, both.refused], [1, 1, []]);
  const { refused } = await site.pull({ keys: fresh.keys, onlyNew: true });
  assert.deepEqual(
    refused.map(({ error }) => error.code),
    ['untrusted'],
  );
  assert.match(refused[0].error.hint, /publish --all/);
});

test("the mirror's own corrections outlast a new signature, and fail nothing", async () => {
  const site = await createSite(1);
  await site.pull();
  await publishing({ store: site.mirror }).retract(site.runs[0]);
  await site.publish({ sign: fresh.sign, all: true });
  assert.equal((await site.pull({ keys: fresh.keys })).runs[0].outcome, 'incomplete');
  const [{ outcome, retracted }] = await listRuns({ store: site.mirror });
  assert.deepEqual([outcome, retracted], ['incomplete', true]);
});

test('import takes a new signature only by a given key, of the same log, no earlier, and with every correction', async () => {
  const publisher = publishing(await createPublisher(tiny(1)));
  const [[run], store] = [publisher.runs, scratch()];
  const signed = async (from, sign = fresh.sign) =>
    (await exportBundle(run, join(scratch(), 'run.car'), { store: from.store, sign, force: true })).file;
  const uncorrected = publisher.fork();
  for (const seed of [2, 3, 4]) await uncorrected.add(tiny(seed));
  await publisher.retract(run);
  const [earlier, fork, stranger] = [publisher.fork(), publisher.fork(), await createPublisher()];
  await fork.add(tiny(5));
  await publisher.add(tiny(6));
  const old = await signed(publisher, publisher.sign);
  for (const into of [store, stranger.store]) await importBundles([old], { store: into });

  const good = await signed(publisher);
  const offers = [
    [good, undefined, /another key signed it/],
    [await signed(stranger), fresh.keys, /of another log/],
    [await signed(earlier), fresh.keys, /of size 2, and the stored one of 3/],
    [await signed(fork), fresh.keys, /of a fork/],
    [await signed(uncorrected), fresh.keys, /lacks a correction/],
  ];
  for (const [file, keys, words] of offers) {
    assert.match((await importBundles([file], { store, keys })).runs[0].notes[0], words);
    assert.equal(await signerIn(store, run), publisher.fingerprint);
  }
  const { refused } = await importBundles([good, await signed(publisher, false)], { store, keys: stranger.keys });
  assert.deepEqual(
    refused.map(({ error }) => error.code),
    ['untrusted', 'untrusted'],
  );
  await importBundles([good], { store, keys: fresh.keys });
  await importBundles([old], { store });
  assert.equal(await signerIn(store, run), fresh.fingerprint);
});

test('timestamps and cosignatures still hold under the new key', async (t) => {
  const site = publishing(await createPublisher(1));
  const authority = await startAuthority(t, '2098-01-01T00:00:00Z');
  const witness = await startWitness(t, 'w.test', (await signedCheckpoint(site)).verifierKey);
  writeFileSync(site.path('root.pem'), authority.root.pem);
  await site.publish({ tsa: authority.url, witnesses: [witness.url] });
  await site.pull();
  await site.publish({ sign: fresh.sign, all: true });
  await site.pull({ keys: fresh.keys });
  const trust = { keys: fresh.keys, witnesses: [witness.key], tsaRoots: [site.path('root.pem')] };
  const report = await audit(site.runs[0], { store: site.mirror, ...trust });
  assert.deepEqual([report.outcome, checkOf(report, 'time').status], ['verified', 'pass']);
});

test('of two bundles of a run in one import, the one without the correction does not win', async () => {
  const site = await createSite(tiny(1));
  const [[run], earlier] = [site.runs, site.path('earlier.car')];
  await site.pull();
  await exportBundle(run, earlier, { store: site.store, sign: fresh.sign, force: true });
  await site.retract(run);
  await site.publish({ sign: fresh.sign });
  await importBundles([site.at(`runs/${run}.car`), earlier], { store: site.mirror, keys: fresh.keys });
  const { checks } = await audit(run, { store: site.mirror, keys: fresh.keys });
  assert.match(checkOf({ checks }, 'log').summary, /was retracted/);
});
