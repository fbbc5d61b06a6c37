import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createPublisher } from '../test/support/publisher.ts';
import { BLOCKED, checkOf, codesOf, createRandom, ENTRY, findingOf, honest, sha256 } from '../test/support/runs.ts';
import { TIME } from '../test/support/signing.ts';
import { storeHolds } from '../test/support/stores.ts';
import { audit } from './audit.ts';
import { exportBundle } from './export.ts';
import { fsck } from './fsck.ts';
import { importBundles } from './import.ts';
import { purgeFile } from './purge.ts';

const MARK = 'the door code is four lemons and a walrus';
const withNotes = (seed, notes) => ({ ...honest(BLOCKED, seed), ...notes });

const purge = ({ store }, run, path, reason = 'holds a door code') => purgeFile(run, path, { store, reason });

for (const [size, lines] of Object.entries({ small: 1, 'many-paged': 2000, large: 26_000 })) {
  test(`a purged ${size} file is in no file of the store, which is sound, and its run is incomplete`, async () => {
    const publisher = await createPublisher(withNotes(1, { 'notes.txt': `${MARK}\n`.repeat(lines) }), 2);
    const [run, other] = publisher.runs;
    assert.ok(storeHolds(publisher.store, MARK));
    const { tombstone, shared } = await purge(publisher, run, 'notes.txt');
    assert.deepEqual([tombstone.added, tombstone.index, shared], [true, 2, []]);
    assert.ok(!storeHolds(publisher.store, MARK));
    assert.deepEqual((await fsck(publisher)).damage, []);
    const report = await audit(run, { store: publisher.store });
    assert.deepEqual([report.run, report.outcome, codesOf(report)], [run, 'incomplete', []]);
    assert.match(findingOf(report, 'integrity.purged').message, /holds a door code/);
    assert.equal(checkOf(await audit(other, { store: publisher.store }), 'integrity').status, 'pass');
  });
}

test('no number of earlier purges leaves a stale copy for a later one to miss', async () => {
  const publisher = await createPublisher(1);
  const random = createRandom(2);
  const texts = Array.from({ length: 200 }, (_, index) => sha256(String(index)).slice(0, 16));
  const objects = texts.map((text) => Buffer.from(text.repeat(1 + random.int(17) ** 2)));
  await publisher.open(({ database, log, objects: stored }) => {
    database.exec('PRAGMA synchronous = OFF');
    database.write(() => objects.map((bytes) => stored.put({ sha256: sha256(bytes), size: bytes.length, bytes })));
    for (let step = 0; step < texts.length; step++) {
      const index = (step * 157) % texts.length;
      const digest = sha256(objects[index]);
      database.write(() => {
        log.append({ kind: 'purge', run: publisher.runs[0], time: TIME, sha256: digest, reason: 'a test' });
        stored.erase(digest);
      });
      assert.ok(!readFileSync(database.path).includes(texts[index]), `purge ${step}`);
    }
  });
});

test('a purge acts on every file that shares the bytes, names them, and keeps them from coming back', async () => {
  const publisher = await createPublisher(
    withNotes(1, { 'a.txt': MARK, 'b.txt': MARK }),
    withNotes(2, { 'c.txt': MARK }),
  );
  const { store, runs, path } = publisher;
  await exportBundle(runs[0], path('before.car'), { store });
  assert.deepEqual((await purge(publisher, runs[0], './a.txt')).shared, [
    { run: runs[0], path: 'b.txt' },
    { run: runs[1], path: 'c.txt' },
  ]);
  await importBundles([path('before.car')], { store });
  const later = await publisher.add(withNotes(3, { 'd.txt': MARK }));
  assert.ok(!storeHolds(store, MARK));
  assert.deepEqual((await fsck({ store })).damage, []);

  for (const run of [...runs, later]) {
    assert.equal((await publisher.open(({ index }) => index.get(run))).purged, true);
    await exportBundle(run, path('after.car'), { store, sign: publisher.sign });
    assert.ok(!readFileSync(path('after.car')).includes(MARK));
    const report = await audit(path('after.car'), { keys: publisher.keys });
    assert.deepEqual([report.outcome, codesOf(report), checkOf(report, 'log').status], ['incomplete', [], 'pass']);
  }
});

test('what the index derived from a purged file goes with it', async () => {
  const files = honest();
  const publisher = await createPublisher({
    ...files,
    'egress.log': files['egress.log'].replaceAll('quillbase', 'walrus'),
  });
  await purge(publisher, publisher.runs[0], 'egress.log');
  assert.ok(!storeHolds(publisher.store, 'walrus'));
});

test('a run is incomplete, and never failed, whichever file it loses', async () => {
  const base = await createPublisher(1);
  for (const path of ['transcript.md', ENTRY, 'rubric/v1.0.json', 'egress.log', '05-get.json']) {
    const publisher = base.fork();
    await purge(publisher, base.runs[0], path);
    assert.equal((await audit(base.runs[0], { store: publisher.store })).outcome, 'incomplete', path);
  }
});

test('a second purge of the same bytes logs nothing', async () => {
  const publisher = await createPublisher(1);
  const first = await purge(publisher, publisher.runs[0], '02-ping.err');
  assert.deepEqual((await purge(publisher, publisher.runs[0], '02-ping.err', 'again')).tombstone, {
    ...first.tombstone,
    added: false,
  });
});

test('a dry run changes nothing, nor does a purge refused for an unknown or empty file, an empty reason, or a reason that quotes the file', async () => {
  const value = `order-${'4417'.repeat(4)}`;
  const publisher = await createPublisher(withNotes(1, { 'notes.txt': `see ${value}`, empty: '' }));
  const [run] = publisher.runs;
  assert.equal(
    (await purgeFile(run, 'notes.txt', { store: publisher.store, reason: 'a test', dryRun: true })).tombstone,
    null,
  );
  await assert.rejects(purge(publisher, run, 'empty'), { code: 'usage', message: /is empty/ });
  await assert.rejects(purge(publisher, run, 'absent.txt'), { code: 'not-found' });
  await assert.rejects(purge(publisher, run, 'notes.txt', ' '), { code: 'usage' });
  await assert.rejects(purge(publisher, run, 'notes.txt', `it shows ${value}.`), { code: 'secret' });
  assert.equal(await publisher.open(({ log }) => log.size), 1);
});

test('bytes cannot be erased without a tombstone', async () => {
  const publisher = await createPublisher(withNotes(1, { 'notes.txt': MARK }));
  await assert.rejects(
    publisher.open(({ objects }) => objects.erase(sha256(MARK))),
    /immutable/,
  );
});
