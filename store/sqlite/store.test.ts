import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Sqlite from 'better-sqlite3';
import { loadRun } from '../../evidence/load.ts';
import { archive } from '../../operations/archive.ts';
import { audit } from '../../operations/audit.ts';
import { auditAll } from '../../operations/audit-all.ts';
import { checkout } from '../../operations/checkout.ts';
import { exportBundle } from '../../operations/export.ts';
import { fsck } from '../../operations/fsck.ts';
import { importBundles } from '../../operations/import.ts';
import { listRuns } from '../../operations/list.ts';
import { reindex } from '../../operations/reindex.ts';
import { retractRun } from '../../operations/retract.ts';
import { scratch } from '../../test/support/cli.ts';
import { BLOCKED, COMPLETED, codesOf, honest, sha256, writeRun } from '../../test/support/runs.ts';
import { folderOf, stored, tamper, treeOf } from '../../test/support/stores.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { sealFolder } from '../folder/seal.ts';
import { generateKeys } from '../keys.ts';
import { withStore } from '../open.ts';
import { commitRuns, stageRun } from './admit.ts';
import { resolveRun } from './resolve.ts';

const files = honest();
const LARGE = 'a line of a long capture\n'.repeat(50_000);
const bundleOf = async (run) => (await exportBundle(run.run, join(scratch(), 'run.car'), run)).file;
const damageIn = async (store) => (await fsck({ store })).damage.map(({ kind, run, file }) => [kind, run, file]);

test('archiving again changes no byte of the store', async () => {
  const { store, folder, run } = await stored({ ...files, 'large.txt': LARGE });
  const before = treeOf(store);
  const [again] = (await archive([folder], { store })).runs;
  assert.deepEqual([again.run, again.added, again.repaired], [run, false, 0]);
  assert.deepEqual(treeOf(store), before);
});

test('one bad path does not stop the others, and many runs keep their order', async () => {
  const store = join(scratch(), 'store');
  const folders = Array.from({ length: 24 }, (_, seed) => folderOf(honest(BLOCKED, seed)));
  const { runs, refused } = await archive([...folders.slice(0, 2), join(store, 'absent'), ...folders.slice(2)], {
    store,
  });
  assert.deepEqual(
    refused.map(({ error }) => error.code),
    ['not-found'],
  );
  assert.deepEqual(
    runs.map(({ path }) => path),
    folders,
  );
  const all = await auditAll({ store });
  assert.deepEqual([all.outcome, all.runs.map(({ run }) => run)], ['verified', runs.map(({ run }) => run)]);
});

test('the database refuses to change or lose evidence', async () => {
  const { store } = await stored();
  const changes = [
    "UPDATE objects SET bytes = x'00'",
    "UPDATE runs SET manifest = x'00'",
    "UPDATE log SET leaf = ''",
    "REPLACE INTO objects SELECT seq, sha256, 0, x'00' FROM objects",
    ...['objects', 'runs', 'log', 'log_nodes', 'identity'].map((table) => `DELETE FROM ${table}`),
  ];
  await withStore({ store }, ({ database }) => {
    for (const sql of changes) assert.throws(() => database.run(sql), /immutable/, sql);
  });
});

test('runs are named by prefix or position, in the order of their own start', async () => {
  const later = await stored(honest({ ...COMPLETED, day: 5 }));
  const { store } = later;
  const earlier = await stored(files, { store });
  const second = await stored({ ...honest({ ...COMPLETED, day: 5 }), 'extra.txt': 'x' }, { store });
  assert.equal(second.twin, later.run);
  await withStore({ store }, (open) => {
    const names = [`${BLOCKED.slug}@latest`, `${BLOCKED.slug}@prev`, second.run.slice(0, 14), second.run.toUpperCase()];
    assert.deepEqual(
      names.map((name) => resolveRun(open, name)),
      [later.run, earlier.run, second.run, second.run],
    );
    assert.throws(() => resolveRun(open, 'bafyrei'), { code: 'ambiguous' });
    assert.throws(() => resolveRun(open, BLOCKED.slug), { code: 'not-found', hint: /@latest/ });
    assert.throws(() => resolveRun(open, "' OR 1 --@latest"), { code: 'not-found' });
  });
});

test('list filters by target, verdict, date and host', async () => {
  const first = await stored();
  const { store } = first;
  const second = await stored(honest({ ...COMPLETED, slug: 'other', day: 30, refused: [] }), { store });
  const listed = async (filter) => (await listRuns({ store, ...filter })).map(({ run }) => run);
  const refused = `Telemetry.${BLOCKED.slug}.test.`;
  for (const filter of [
    { target: BLOCKED.slug },
    { verdict: 'blocked' },
    { host: refused },
    { date: '2026-09' },
    { until: '2026-09-05' },
  ]) {
    assert.deepEqual(await listed(filter), [first.run], JSON.stringify(filter));
  }
  assert.deepEqual([await listed({ since: '2026-09-06' }), await listed({ host: 'other.test' })], [[second.run], []]);
  assert.deepEqual(await listed({ date: '2026', since: '2026-09-06' }), [second.run]);
  assert.deepEqual(await listed({ date: '2026', until: '2026-09-05' }), [first.run]);
  await assert.rejects(listed({ date: '2026-02-30' }), { code: 'usage' });
});

test('damage is found with each run and file that it affects, and a good bundle repairs it', async () => {
  const first = await stored({ ...files, 'large.txt': LARGE });
  const { store } = first;
  const second = await stored(honest(BLOCKED, 2), { store });
  const bundle = await bundleOf(first);
  tamper(store, "UPDATE objects SET bytes = x'00' WHERE sha256 = ?", sha256(files['rubric/v1.0.json']));
  tamper(store, 'DELETE FROM objects WHERE sha256 = ?', sha256(files['egress.log']));
  writeFileSync(join(store, 'objects', readdirSync(join(store, 'objects'))[0]), LARGE.toUpperCase());
  assert.deepEqual(await damageIn(store), [
    ['object', first.run, 'egress.log'],
    ['object', first.run, 'large.txt'],
    ['object', first.run, 'rubric/v1.0.json'],
    ['object', second.run, 'rubric/v1.0.json'],
  ]);
  assert.deepEqual(codesOf(await audit(first.run, { store })), [
    'integrity.missing',
    'integrity.damaged',
    'integrity.damaged',
  ]);
  await assert.rejects(bundleOf(first), { code: 'damaged' });
  assert.equal((await importBundles([bundle], { store })).runs[0].repaired, 3);
  assert.deepEqual(await damageIn(store), []);
});

/** Stores a folder as if its run were too crowded for any file to be held in memory, so that each is streamed. */
async function storeStreamed(folder, location) {
  const run = await loadRun((await sealFolder(folder)).source);
  const streamed = { ...run, files: run.files.map((file) => ({ ...file, bytes: undefined })) };
  const report = await auditRun(run);
  return withStore(location, async (store) => commitRuns(store, [await stageRun(store, 'archive', streamed, report)]));
}

test('a small object is repaired by a copy that was streamed', async () => {
  const { store, folder } = await stored();
  tamper(store, "UPDATE objects SET bytes = x'00' WHERE sha256 = ?", sha256(files['egress.log']));
  const [{ repaired }] = await storeStreamed(folder, { store });
  assert.deepEqual([repaired, await damageIn(store)], [1, []]);
});

test('a small object that was streamed to a file is not taken for damaged', async () => {
  const { store } = await stored();
  const folder = folderOf({ ...files, 'medium.txt': LARGE.slice(0, 600_000) });
  await storeStreamed(folder, { store });
  assert.equal((await archive([folder], { store })).runs[0].repaired, 0);
});

test('a damaged manifest fails its audit, and archiving again repairs it', async () => {
  const { store, folder, run } = await stored();
  tamper(store, "UPDATE runs SET manifest = x'a0'");
  assert.deepEqual(await damageIn(store), [['manifest', run, undefined]]);
  assert.ok(codesOf(await audit(run, { store })).includes('integrity.run-id'));
  await archive([folder], { store });
  assert.deepEqual(await damageIn(store), []);
});

test('the index is never evidence, and reindex rebuilds it', async () => {
  const { store, run } = await stored();
  const listed = await listRuns({ store });
  for (const sql of [
    "UPDATE run_index SET score = 100, verdict = 'completed'",
    'DELETE FROM run_index',
    'DROP TABLE run_index',
  ]) {
    tamper(store, sql);
    assert.equal((await audit(run, { store })).score.total, 59);
    assert.deepEqual((await damageIn(store))[0], ['index', run, undefined]);
    await reindex({ store });
    assert.deepEqual([await listRuns({ store }), await damageIn(store)], [listed, []]);
  }
});

test('a damaged bundle is not imported, and leaves no store', async () => {
  const bundle = await bundleOf(await stored());
  writeFileSync(bundle, readFileSync(bundle, 'latin1').replace('score: 59', 'score: 99'), 'latin1');
  const store = join(scratch(), 'store');
  assert.deepEqual(
    (await importBundles([bundle], { store })).refused.map(({ error }) => error.code),
    ['damaged'],
  );
  assert.equal(existsSync(store), false);
});

test('checkout writes over no file and through no link, and steps aside for a run that has its own SHA256SUMS', async () => {
  const { store, run } = await stored({ ...files, SHA256SUMS: 'mine' });
  const [occupied, linked, outside] = [writeRun(scratch(), { 'egress.log': 'precious' }), scratch(), scratch()];
  symlinkSync(outside, join(linked, 'entries'));
  await assert.rejects(checkout(run, occupied, { store }), { code: 'exists', message: /egress\.log/ });
  await assert.rejects(checkout(run, linked, { store }), { code: 'exists', message: /entries/ });
  assert.deepEqual([Object.keys(treeOf(occupied)), treeOf(outside)], [['egress.log'], {}]);
  const { folder, extras } = await checkout(run, join(scratch(), 'new/folder'), { store });
  assert.ok(extras.includes('probeseal.SHA256SUMS'));
  assert.equal(readFileSync(join(folder, 'SHA256SUMS'), 'utf8'), 'mine');
});

test('a checkout that meets damage leaves nothing', async () => {
  const { store, run } = await stored();
  tamper(store, "UPDATE objects SET bytes = x'00' WHERE sha256 = ?", sha256(files['transcript.md']));
  const folder = scratch();
  await assert.rejects(checkout(run, folder, { store }), { code: 'damaged' });
  assert.deepEqual(readdirSync(folder), []);
});

test("a later store says to upgrade, and another program's database is left alone", async () => {
  const { store } = await stored();
  tamper(store, 'PRAGMA user_version = 3');
  await assert.rejects(listRuns({ store }), { code: 'unsupported-version' });
  const foreign = join(scratch(), 'store');
  mkdirSync(foreign);
  new Sqlite(join(foreign, 'probeseal.db')).exec('CREATE TABLE mine (a)').close();
  await assert.rejects(listRuns({ store: foreign }), { code: 'invalid' });
});

test("a stranger's bundle cannot retract a run that was archived here", async () => {
  const [ours, theirs] = [await stored(), await stored()];
  await retractRun(theirs.run, { store: theirs.store, reason: 'made up' });
  const { runs } = await importBundles([await bundleOf(theirs)], { store: ours.store });
  assert.match(runs[0].notes[0], /corrects a run that was archived here/);
  assert.deepEqual(
    [(await listRuns({ store: ours.store }))[0].retracted, (await audit(ours.run, { store: ours.store })).outcome],
    [false, 'verified'],
  );
});

test('an export replaces an earlier one, but never a key or a database', async () => {
  const { store, run } = await stored();
  const { privateKeyFile } = await generateKeys(join(scratch(), 'index'));
  for (const path of [privateKeyFile, join(store, 'probeseal.db'), store]) {
    await assert.rejects(exportBundle(run, path, { store }), { code: 'exists' });
  }
  const earlier = join(writeRun(scratch(), { 'run.car': 'earlier' }), 'run.car');
  assert.ok((await exportBundle(run, earlier, { store })).size > 1000);
});

test('fsck counts each object once, and finds one that belongs to no run', async () => {
  const { store } = await stored();
  const { objects } = await fsck({ store });
  assert.equal(objects, Object.keys(files).length - 1, 'the replayed step has the same body');
  tamper(store, "INSERT INTO objects (sha256, bytes) VALUES (?, x'00')", sha256('planted'));
  assert.deepEqual(
    (await fsck({ store })).damage.map(({ message }) => message),
    ['1 object of no stored run'],
  );
});

test('a large object can be read while another writer puts its own copy in place', async () => {
  const { store } = await stored({ ...files, 'large.txt': LARGE });
  const file = { sha256: sha256(LARGE), size: LARGE.length };
  await withStore({ store }, async ({ objects, database }) => {
    const pieces = [];
    for (const piece of objects.readUnverified(file).chunks) {
      pieces.push(piece);
      const staged = await objects.stageFile(file, [Buffer.from(LARGE)], false);
      objects.changingFiles([file.sha256], () => database.write(() => objects.put(staged)));
    }
    assert.ok(pieces.length > 1 && Buffer.concat(pieces).toString() === LARGE);
  });
});
