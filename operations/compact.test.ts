import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { withStore } from '../store/open.ts';
import { deflateRows } from '../store/sqlite/compact.ts';
import { PROJECT, probeseal, scratch } from '../test/support/cli.ts';
import { BLOCKED, createRandom, honest, sha256 } from '../test/support/runs.ts';
import { TIME } from '../test/support/signing.ts';
import { plainStore, stored, storeHolds, tamper, treeOf } from '../test/support/stores.ts';
import { auditAll } from './audit-all.ts';
import { compact } from './compact.ts';
import { fsck } from './fsck.ts';
import { purgeFile } from './purge.ts';

const [SMALL, LARGE] = ['a line of the notes\n', 'a line of a long capture\n'];
const files = { ...honest(BLOCKED, 1), 'notes.txt': SMALL.repeat(2000), 'large.txt': LARGE.repeat(50_000) };
const inPlain = (store, text) => Object.values(treeOf(store)).some((bytes) => bytes.includes(text));
const versionOf = (store) => readFileSync(join(store, 'probeseal.db')).readUInt32BE(60);

test('a new store deflates, and an old one takes new runs as it is', async () => {
  const [fresh, old] = [await stored(files), await stored(files, { store: await plainStore() })];
  const stateOf = ({ store }) => [versionOf(store), inPlain(store, SMALL), inPlain(store, LARGE)];
  assert.deepEqual([fresh.run, stateOf(fresh), stateOf(old)], [old.run, [2, false, false], [1, true, true]]);
});

test('a store of version 1 says the same after compact, and still refuses changes', async () => {
  const store = scratch();
  cpSync(join(PROJECT, 'test/golden/v1/store'), store, { recursive: true });
  const said = async () => [await fsck({ store }), await auditAll({ store })];
  const earlier = await said();
  const { status, json } = probeseal(['compact', '--store', store, '--json']);
  assert.ok(status === 0 && json.deflated > 0 && json.after < json.before / 4, JSON.stringify(json));
  assert.deepEqual([await said(), versionOf(store), (await compact({ store })).deflated], [earlier, 2, 0]);
  await withStore({ store }, ({ database }) => {
    for (const sql of ['DELETE FROM objects', "UPDATE objects SET bytes = x'00'"])
      assert.throws(() => database.run(sql), /immutable/);
  });
});

test('compact leaves no plain copy, and a purge after it leaves no copy at all', async () => {
  const { store, run } = await stored(files, { store: await plainStore() });
  await compact({ store });
  for (const [path, text] of Object.entries({ 'notes.txt': SMALL, 'large.txt': LARGE })) {
    assert.deepEqual([inPlain(store, text), storeHolds(store, text)], [false, true]);
    await purgeFile(run, path, { store, reason: 'a test' });
    assert.ok(!storeHolds(store, text), path);
  }
  assert.deepEqual((await fsck({ store })).damage, []);
});

for (const [when, vacuumed] of Object.entries({ 'after compact': true, 'if compact stops before it vacuums': false })) {
  test(`each row has one copy for a purge to erase, ${when}`, async () => {
    const { store, run } = await stored(honest(), { store: await plainStore() });
    const random = createRandom(21);
    const objects = Array.from({ length: 100 }, () => Buffer.from(random.hex(32 + random.int(70) ** 2).repeat(2)));
    await withStore({ store }, ({ database, log, objects: held }) => {
      database.exec('PRAGMA synchronous = OFF');
      database.write(() => objects.map((bytes) => held.put({ sha256: sha256(bytes), size: bytes.length, bytes })));
      deflateRows(database, () => {});
      if (vacuumed) database.vacuum();
      for (const bytes of objects) {
        const digest = sha256(bytes);
        const row = database.get('SELECT bytes FROM objects WHERE sha256 = ?', digest).bytes;
        database.write(() => {
          log.append({ kind: 'purge', run, time: TIME, sha256: digest, reason: 'a test' });
          held.erase(digest);
        });
        const file = readFileSync(database.path);
        for (const form of [bytes, row])
          assert.ok(!file.includes(form.subarray(20, 50)) && !file.includes(form.subarray(-30)));
      }
    });
  });
}

test('a damaged object is kept as it is, and can still be repaired', async () => {
  const { store } = await stored(files, { store: await plainStore() });
  const damaged = [SMALL, LARGE].map((text) => text.toUpperCase());
  tamper(
    store,
    'UPDATE objects SET bytes = ? WHERE sha256 = ?',
    Buffer.from(damaged[0].repeat(2000)),
    sha256(files['notes.txt']),
  );
  writeFileSync(join(store, 'objects', readdirSync(join(store, 'objects'))[0]), damaged[1].repeat(50_000));
  await compact({ store });
  assert.ok(damaged.every((text) => inPlain(store, text)));
  assert.equal((await stored(files, { store })).repaired, 2);
  assert.deepEqual([(await fsck({ store })).damage, inPlain(store, damaged[1])], [[], false]);
});

test('a command that opened the store before compact reads it and writes to it afterwards', async () => {
  const { store } = await stored(files, { store: await plainStore() });
  const digestOf = (text) => ({ sha256: sha256(text), size: text.length });
  await withStore({ store }, async ({ objects, database }) => {
    const late = 'a late file\n'.repeat(100);
    const staged = objects.stageRow(digestOf(late), Buffer.from(late));
    await compact({ store });
    database.write(() => objects.put(staged));
    for (const text of [files['notes.txt'], files['large.txt'], late])
      assert.equal(objects.check(digestOf(text)).state, 'intact');
  });
});

test('a store with a broken page is left alone', async () => {
  const { store } = await stored(files, { store: await plainStore() });
  const path = join(store, 'probeseal.db');
  const { offset } = await withStore({ store }, ({ database }) =>
    database.get("SELECT pgoffset AS offset FROM dbstat WHERE name = 'objects_by_sha256'"),
  );
  writeFileSync(path, readFileSync(path).fill(0xff, offset, offset + 100));
  const before = treeOf(store);
  await assert.rejects(compact({ store }), { code: 'damaged', hint: /fsck/ });
  assert.deepEqual(treeOf(store), before);
});
