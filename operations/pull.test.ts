import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { signCheckpoint } from '../schema/checkpoint.ts';
import { encodeLeaf } from '../schema/log-entry.ts';
import { encodeTile } from '../schema/tiles.ts';
import { withStore } from '../store/open.ts';
import { fetchLog } from '../store/remote/fetch-log.ts';
import { FolderRemote } from '../store/remote/folder.ts';
import { SiteLog } from '../store/remote/site-log.ts';
import { scratch } from '../test/support/cli.ts';
import { createPublisher } from '../test/support/publisher.ts';
import { filesIn, serve } from '../test/support/servers.ts';
import { archived, keyOf } from '../test/support/signing.ts';
import { createSite, publishing } from '../test/support/sites.ts';
import { audit } from './audit.ts';
import { exportBundle } from './export.ts';
import { findLogDamage } from './fsck/log.ts';
import { pull } from './pull.ts';

const shared = await createSite(1, 2);

/** A site of two runs that a test may spoil, so long as it leaves the publisher's store alone. */
function copyOfShared() {
  const copy = publishing(shared);
  cpSync(shared.site, copy.site, { recursive: true });
  return copy;
}

const idsOf = ({ runs }) => runs.map(({ run }) => run);

function assertRefused({ refused }, code, words) {
  assert.deepEqual(
    refused.map(({ error }) => error.code),
    [code],
  );
  assert.match(refused[0].error.message, words);
}

test('fetches only what is new, and asks after the rest unless told not to', async (t) => {
  const site = await createSite(1, 2);
  const asked = [];
  const url = await serve(t, (request, response) => {
    if (request.url.startsWith('/runs/')) asked.push(request.method);
    filesIn(site.site)(request, response);
  });
  const again = (options) => pull(url, { store: site.mirror, keys: site.keys, ...options });
  assert.deepEqual(idsOf(await again()), site.runs);
  const third = await site.add(3);
  await site.publish();
  asked.length = 0;
  const result = await again();
  assert.deepEqual([idsOf(result), result.unchanged, result.previousSize, result.size], [[third], 2, 2, 3]);
  await again({ onlyNew: true });
  assert.deepEqual(asked.sort(), ['GET', 'HEAD', 'HEAD']);
  assert.equal((await audit(third, { store: site.mirror, keys: site.keys })).outcome, 'verified');
});

test('refuses a wrong key, and makes no store', async () => {
  const [site, other] = [copyOfShared(), await createPublisher()];
  await assert.rejects(site.pull({ keys: other.keys }), { code: 'untrusted', message: /is not signed by SHA256:/ });
  assert.equal(existsSync(site.mirror), false);
});

test('reads a checkpoint whose line endings were changed, and refuses a page in its place', async () => {
  const site = copyOfShared();
  writeFileSync(site.at('checkpoint'), site.text('checkpoint').replaceAll('\n', '\r\n'));
  assert.equal((await site.pull()).size, 2);
  writeFileSync(site.at('checkpoint'), site.text('index.html'));
  await assert.rejects(site.pull(), { code: 'untrusted', message: /is not a signed checkpoint/ });
});

test('refuses a log that was cut short or rewritten, wherever it is served', async () => {
  const site = await createSite(1);
  const fork = publishing(site.fork());
  const pullFork = () => fork.pull({ store: site.mirror });
  await site.add(2);
  await site.publish();
  await site.pull();
  await fork.publish();
  await assert.rejects(pullFork(), { code: 'untrusted', message: /cut short: it had 2 entries/ });
  const hidden = await fork.add(3);
  await fork.publish();
  await assert.rejects(pullFork(), { code: 'untrusted', message: /rewritten/ });
  await assert.rejects(audit(hidden, { store: site.mirror }), { code: 'not-found' });
});

test('refuses a new log at a known source, until the user names it', async () => {
  const site = copyOfShared();
  await site.pull();
  rmSync(site.site, { recursive: true });
  const { sign } = site;
  const { origin } = await publishing(await createPublisher(3), site.site).publish({ sign });
  await assert.rejects(site.pull(), { code: 'untrusted', hint: new RegExp(`--origin ${origin}$`) });
  await assert.rejects(site.pull({ origin: 'probeseal/other' }), { code: 'untrusted' });
  assert.equal((await site.pull({ origin })).runs.length, 1);
  assert.equal((await site.pull()).unchanged, 1);
});

test('refuses entries that were altered, cut or removed', async () => {
  const site = copyOfShared();
  const tile = site.at('tile/entries/000.p/2');
  const bytes = readFileSync(tile, 'latin1');
  writeFileSync(tile, bytes.replace('time 2', 'time 1'), 'latin1');
  await assert.rejects(site.pull(), { code: 'untrusted', message: /does not hash to its signed checkpoint/ });
  writeFileSync(tile, bytes.slice(0, -1), 'latin1');
  await assert.rejects(site.pull(), { code: 'untrusted', message: /does not hold the/ });
  rmSync(tile);
  await assert.rejects(site.pull(), { code: 'untrusted', message: /000.p\/2 is missing/ });
});

test('reads a full tile in place of a partial one, and asks for an upgrade at an unknown leaf', async () => {
  const [remote, key] = [new FolderRemote(scratch()), keyOf('publisher')];
  const leaves = Array(256)
    .fill(encodeLeaf(archived(`bafyrei${'a'.repeat(52)}`)))
    .with(9, Buffer.from('v2\n'));
  await remote.write('tile/entries/000', () => [encodeTile({ level: 'entries', index: 0, width: 256 }, leaves)]);
  const fetchAt = async (size) => {
    await remote.write('checkpoint', () => [Buffer.from(signCheckpoint(new SiteLog('o', leaves.slice(0, size)), key))]);
    return fetchLog(remote, { keys: [key.publicKey] });
  };
  assert.equal((await fetchAt(9)).log.size, 9);
  await assert.rejects(fetchAt(10), { code: 'unsupported-version', message: /entry 9/ });
});

test('refuses a run that has vanished, held or not, and takes the others', async () => {
  const site = copyOfShared();
  await site.pull();
  rmSync(site.at(`runs/${site.runs[0]}.car`));
  assertRefused(await site.pull(), 'untrusted', /is gone, though the log holds its run/);
  const fresh = await site.pull({ store: scratch() });
  assertRefused(fresh, 'untrusted', /is gone/);
  assert.deepEqual(idsOf(fresh), [site.runs[1]]);
});

test('refuses any bundle but the one that the log calls for', async () => {
  const site = await createSite(1);
  const [fork, stranger] = [site.fork(), await createPublisher(1)];
  const [[run], other] = [site.runs, await site.add(2)];
  await fork.add(3);
  const file = site.at(`runs/${run}.car`);
  const stale = readFileSync(file);
  await site.retract(run);
  await site.publish();
  const good = readFileSync(file);
  const exported = ({ store }, sign) => exportBundle(run, file, { store, sign });
  const swaps = [
    [() => copyFileSync(site.at(`runs/${other}.car`), file), 'untrusted', /holds another run/],
    [() => writeFileSync(file, stale), 'untrusted', /does not reflect the retraction of/],
    [() => exported(site, false), 'untrusted', /has no proof/],
    [() => exported(site, stranger.sign), 'untrusted', /signature or proof that is not valid/],
    [() => exported(stranger, site.sign), 'untrusted', /of another log/],
    [() => exported(fork, site.sign), 'untrusted', /of a fork/],
    [() => writeFileSync(file, good.with(-1, 0)), 'damaged', /is damaged/],
    [() => writeFileSync(file, '<html>Not found</html>'), 'damaged', /\.car is not a/],
  ];
  for (const [swap, code, words] of swaps) {
    await swap();
    assertRefused(await site.pull(), code, words);
  }
  writeFileSync(file, good);
  assert.deepEqual(idsOf(await site.pull()), [run]);
});

test('takes a bundle that is ahead of the checkpoint, as a killed publish leaves it', async () => {
  const site = await createSite(1);
  const earlier = site.text('checkpoint');
  await site.retract(site.runs[0]);
  await site.publish();
  writeFileSync(site.at('checkpoint'), earlier);
  assert.deepEqual(
    (await site.pull()).runs.map(({ outcome }) => outcome),
    ['incomplete'],
  );
  await site.publish();
  assert.equal((await site.pull()).unchanged, 1);
});

test("a publisher's purge deletes nothing here, and is reported until it is followed", async () => {
  const site = await createSite(1);
  const [run] = site.runs;
  await site.pull();
  await site.purge(run, '05-get.headers');
  await site.publish();
  for (const _ of [1, 2]) assert.deepEqual((await site.pull()).unpurged, [{ run, path: '05-get.headers' }]);
  const mirror = publishing({ store: site.mirror });
  const { outcome, checks } = await audit(run, { store: site.mirror, keys: site.keys });
  assert.equal(outcome, 'incomplete');
  assert.match(checks[0].findings[0].message, /^05-get.headers was purged by its publisher on .*: holds a cookie$/);
  assert.equal((await audit(run, { store: site.mirror, core: true })).outcome, 'incomplete');
  assert.equal(await withStore(mirror, ({ index }) => index.get(run).outcome), outcome);
  await mirror.purge(run, '05-get.headers');
  assert.deepEqual((await site.pull()).unpurged, []);
});

test('a correction travels from a probe through an index to its reader, and cannot be rolled back', async () => {
  const [probe, index] = [await createSite(1, 2), publishing(await createPublisher())];
  const [run] = probe.runs;
  const relay = async () => {
    await probe.pull({ store: index.store });
    return index.publish();
  };
  await relay();
  await index.pull();
  const before = join(scratch(), 'before');
  cpSync(index.at('runs'), before, { recursive: true });
  await probe.retract(run);
  await probe.publish();
  const { runs, size } = await relay();
  assert.deepEqual([runs.map(({ retraction }) => retraction.reason), size], [['judged on the wrong account'], 3]);
  assert.deepEqual((await relay()).uploaded, []);
  assert.deepEqual(await index.open((store) => findLogDamage(store)), []);
  const pulled = await index.pull();
  assert.deepEqual(idsOf(pulled), [run]);
  assert.equal(pulled.runs[0].retracted, true);
  assert.equal((await audit(run, { store: index.mirror })).outcome, 'incomplete');
  assert.deepEqual(idsOf(await index.pull()), []);
  cpSync(before, index.at('runs'), { recursive: true });
  assertRefused(await index.pull({ store: scratch() }), 'untrusted', /does not reflect the import of/);
});

test('stops asking once the server has refused, and keeps what it has', async (t) => {
  const site = await createSite(1, 2, 3);
  const url = await serve(t, (request, response) =>
    site.runs.slice(1).some((run) => request.url.includes(run))
      ? response.writeHead(401).end()
      : filesIn(site.site)(request, response),
  );
  const result = await pull(url, { store: site.mirror, keys: site.keys });
  assertRefused(result, 'network', /answered 401/);
  assert.deepEqual(idsOf(result), [site.runs[0]]);
});
