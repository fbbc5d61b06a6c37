import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { Upload } from '../../operations/publish/upload.ts';
import { requireSigningKey } from '../../store/keys.ts';
import { FolderRemote } from '../../store/remote/folder.ts';
import { commitRuns, stageRun } from '../../store/sqlite/admit.ts';
import { Store } from '../../store/sqlite/store.ts';
import { scratch } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { ENTRY, edit, honest, loadFiles, sha256 } from '../../test/support/runs.ts';
import { createSite, publishing, tiny } from '../../test/support/sites.ts';
import { treeOf } from '../../test/support/stores.ts';
import { auditRun } from '../../verifiers/audit.ts';

const NOTE = 'a line that only this file has\n';
const withNote = (seed) => ({ ...tiny(seed), 'note.txt': NOTE });
const LISTS = ['targets/quillbase.html', 'index.html', 'index.csv', 'index.json'];
const filesOf = (run) => [`runs/${run}.car`, `runs/${run}.html`];
const holding = ({ site }, text) => Object.values(treeOf(site)).filter((bytes) => bytes.includes(text)).length;

test('claims first, signs last, and writes only what a new run changes', async () => {
  const site = await createSite(tiny(1), tiny(1, 'inkwell'));
  assert.deepEqual((await site.publish()).uploaded, []);
  const run = await site.add(tiny(2));
  const { uploaded, previousSize } = await site.publish();
  assert.equal(previousSize, 2);
  assert.deepEqual([uploaded[0], ...uploaded.slice(3, 5)], ['publishing', ...filesOf(run)]);
  assert.deepEqual(uploaded.slice(1, 3).sort(), ['tile/0/000.p/3', 'tile/entries/000.p/3']);
  assert.deepEqual(uploaded.slice(5), [...LISTS, 'checkpoint']);
});

test('every link on every page leads to a file of the site', async () => {
  const site = await createSite(1, 2, { 'transcript.md': '# Notes\n' });
  await site.retract(site.runs[0], { supersededBy: site.runs[1] });
  await site.publish();
  const pages = Object.keys(treeOf(site.site)).filter((path) => path.endsWith('.html'));
  assert.equal(pages.length, 7);
  for (const page of pages) {
    for (const [, url] of site.text(page).matchAll(/ (?:href|src)="(?!data:|<)([^#"]+)/g)) {
      assert.ok(existsSync(site.at(join(dirname(page), url))), `${page} links ${url}`);
    }
  }
});

test('a run that fails its audit is shown as failed', async () => {
  const site = await createSite(edit(honest(), ENTRY, /^score: .*/m, 'score: 88'));
  assert.equal(JSON.parse(site.text('index.json')).runs[0].outcome, 'failed');
  for (const page of ['index.html', 'targets/quillbase.html']) assert.match(site.text(page), /<\/svg>failed</);
  assert.deepEqual((await site.pull()).runs[0].failed, ['score']);
});

test('a purge reaches every run that shared the bytes, and no other', async () => {
  const site = await createSite(withNote(1), tiny(2), withNote(3));
  assert.equal(holding(site, NOTE), 2);
  await site.purge(site.runs[0], 'note.txt');
  const { uploaded } = await site.publish();
  const expected = [site.runs[0], site.runs[2]].flatMap(filesOf);
  assert.deepEqual(uploaded.filter((path) => path.startsWith('runs/')).sort(), expected.sort());
  assert.equal(holding(site, NOTE), 0);
  assert.deepEqual((await site.pull()).refused, []);
});

test('a run whose target is purged away leaves its history', async () => {
  const site = await createSite(1);
  for (const path of ['transcript.md', ENTRY]) await site.purge(site.runs[0], path);
  await site.publish();
  const lists = (name) => site.text(`targets/${name}.html`).includes(site.runs[0]);
  assert.deepEqual([lists('quillbase'), lists('_unknown')], [false, true]);
});

test('a damaged run stops the publish before its checkpoint, but not the purges', async () => {
  const site = await createSite(withNote(1));
  const earlier = site.text('checkpoint');
  const damaged = await site.add({ ...tiny(2), 'other.txt': 'soon damaged' });
  await site.purge(site.runs[0], 'note.txt');
  site.tamper("UPDATE objects SET bytes = x'00' WHERE bytes = CAST('soon damaged' AS BLOB)");
  await assert.rejects(site.publish(), { code: 'damaged', message: /^1 run cannot be published/ });
  assert.deepEqual([site.text('checkpoint'), holding(site, NOTE)], [earlier, 0]);
  assert.equal(existsSync(site.at(`runs/${damaged}.car`)), false);
  assert.deepEqual((await site.pull()).refused, []);
});

test('a run with a secret that an older scan missed is not published until it is purged', async () => {
  const site = publishing(await createPublisher());
  const token = ['ghp', sha256('a token').slice(0, 36)].join('_');
  const run = await loadFiles(edit(honest(), 'transcript.md', /$/, `\nGITHUB_TOKEN=${token}\n`));
  const store = Store.open(site.store, { create: true });
  commitRuns(store, [await stageRun(store, 'archive', run, await auditRun(run))]);
  store.close();
  await assert.rejects(site.publish(), (error) => error.code === 'secret' && !JSON.stringify(error).includes(token));
  assert.deepEqual([holding(site, token), existsSync(site.at('checkpoint'))], [0, false]);
  await site.purge(run.id, 'transcript.md');
  assert.equal((await site.publish()).runs[0].purged, true);
  assert.equal(holding(site, token), 0);
});

test('a resumed publish skips what is up, even if the log has grown meanwhile', async () => {
  const site = await createSite(tiny(1), tiny(2));
  const lost = ['checkpoint', 'index.json', `runs/${site.runs[1]}.html`];
  for (const path of lost) rmSync(site.at(path));
  assert.deepEqual((await site.publish()).uploaded, lost.toReversed());
  for (const path of lost) rmSync(site.at(path));
  const run = await site.add(tiny(3));
  assert.deepEqual(
    (await site.publish()).uploaded.filter((path) => path.endsWith('.car')),
    [`runs/${run}.car`],
  );
});

test('pages that a slower publisher wrote last are healed', async () => {
  const site = await createSite(tiny(1));
  const stale = ['index.json', 'targets/quillbase.html'].map((path) => [path, site.text(path)]);
  await site.add(tiny(2));
  await site.publish();
  const whole = treeOf(site.site);
  for (const [path, text] of stale) writeFileSync(site.at(path), text);
  assert.deepEqual((await site.publish()).uploaded, ['targets/quillbase.html', 'index.json']);
  assert.deepEqual(treeOf(site.site), whole);
});

test('a slower publisher cannot bring purged bytes back', async () => {
  const site = publishing(await createPublisher(withNote(1)));
  await site.fork().open(async (store) => {
    const slow = await Upload.prepare({
      store,
      remote: new FolderRemote(site.site),
      key: requireSigningKey(site.sign),
    });
    await slow.claim.take();
    await site.purge(site.runs[0], 'note.txt');
    await site.publish();
    await assert.rejects(slow.bundle(site.runs[0]), { code: 'conflict' });
    await assert.rejects(slow.claim.complete([]), { code: 'conflict' });
  });
  assert.equal(holding(site, NOTE), 0);
});

test('refuses another log, an older copy and a fork, and writes nothing', async () => {
  const site = await createSite(tiny(1));
  const copy = publishing(site.fork(), site.site);
  await site.add(tiny(2));
  await site.publish();
  const before = treeOf(site.site);
  const stranger = publishing(await createPublisher(tiny(1)), site.site);
  await assert.rejects(stranger.publish(), { code: 'conflict', message: /is of the log probeseal\// });
  await assert.rejects(copy.publish(), { code: 'conflict', message: /is ahead of this store/ });
  await copy.add(tiny(3));
  await assert.rejects(copy.publish({ all: true }), { code: 'conflict', message: /is of a fork/ });
  assert.deepEqual(treeOf(site.site), before);
});

test("a dead fork's claim blocks the site until it is deleted, and its files give way", async () => {
  const site = await createSite(1);
  const [fork, earlier] = [publishing(site.fork(), site.site), site.text('checkpoint')];
  await fork.retract(site.runs[0]);
  await fork.publish();
  writeFileSync(site.at('checkpoint'), earlier);
  await site.add(2);
  await assert.rejects(site.publish(), { code: 'conflict', hint: /delete .*publishing and publish with --all/ });
  rmSync(site.at('publishing'));
  await site.publish();
  assert.deepEqual(
    (await site.pull()).runs.map(({ outcome }) => outcome),
    ['verified', 'verified'],
  );
});

test('never overwrites a front page that is not its own', async () => {
  const site = publishing(await createPublisher(tiny(1)));
  mkdirSync(site.site);
  for (const name of ['index.html', 'index.json']) {
    writeFileSync(site.at(name), 'mine');
    await assert.rejects(site.publish(), { code: 'exists', message: new RegExp(name) });
    assert.deepEqual(readdirSync(site.site), [name]);
    rmSync(site.at(name));
  }
  await site.publish();
  writeFileSync(site.at('index.html'), 'mine');
  assert.match((await site.publish({ all: true })).notes[0], /left as it is/);
  assert.equal(site.text('index.html'), 'mine');
});

test('leaves alone a feed or any other list that is not its own', async () => {
  const site = publishing(await createPublisher(tiny(1)));
  const names = ['compare.html', 'feed.xml', 'index.csv'];
  mkdirSync(site.site);
  for (const name of names) writeFileSync(site.at(name), 'mine');
  const { notes } = await site.publish();
  assert.deepEqual([notes.map((note) => note.split(' ')[0]), names.map(site.text)], [names, ['mine', 'mine', 'mine']]);
  for (const name of names) rmSync(site.at(name));
  await site.publish({ all: true });
  assert.deepEqual((await site.publish()).notes, []);
});

test('says so if the key or the store would be served with the site', async () => {
  const publisher = await createPublisher(tiny(1));
  const { notes } = await publishing(publisher, publisher.folder).publish();
  assert.deepEqual(
    notes.map((note) => note.split(" is inside the site's folder")[0]),
    ['the private key', 'the store'],
  );
  assert.deepEqual((await publishing(publisher, publisher.path('publisher')).publish()).notes, []);
});

test('says so too of a key that the environment names', async (t) => {
  const publisher = await createPublisher(tiny(1));
  process.env.PROBESEAL_SIGNING_KEY = publisher.sign;
  t.after(() => delete process.env.PROBESEAL_SIGNING_KEY);
  const { notes } = await publishing(publisher, publisher.folder).publish({ sign: undefined });
  assert.match(notes[0], /^the private key is inside the site's folder/);
});

test('a new key signs the checkpoint at once, and every run with --all', async () => {
  const [site, next] = [await createSite(tiny(1)), await createPublisher()];
  const refusedWith = async (keys) => (await site.pull({ keys, store: scratch() })).refused.length;
  const { uploaded, notes } = await site.publish({ sign: next.sign });
  assert.match(notes.join(), /^another key signed this site before.*--all$/);
  assert.deepEqual(uploaded, ['publishing', 'key.pub', 'index.html', 'checkpoint']);
  assert.deepEqual([await refusedWith([...site.keys, ...next.keys]), await refusedWith(next.keys)], [0, 1]);
  copyFileSync(site.at('key.pub'), site.at('tile/entries/000.p/1'));
  assert.deepEqual((await site.publish({ sign: next.sign, all: true })).notes, []);
  assert.equal(await refusedWith(next.keys), 0);
});
