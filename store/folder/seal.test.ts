import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { audit } from '../../operations/audit.ts';
import { collect } from '../../schema/bytes.ts';
import { scratch } from '../../test/support/cli.ts';
import { BLOCKED, checkOf, createRandom, ENTRY, edit, honest, without, writeRun } from '../../test/support/runs.ts';
import { folderOf, treeOf } from '../../test/support/stores.ts';
import { fileContent } from '../system/disk.ts';
import { manifestOf } from '../verified.ts';
import { sealFolder } from './seal.ts';

const RUBRIC = 'rubric/v1.0.json';
const files = honest();
const rolesOf = ({ source }) => Object.fromEntries(manifestOf(source).files.map(({ path, role }) => [path, role]));

test('each file gets its role, one folder gives one id anywhere, and the source is not changed', async () => {
  const folder = folderOf({ ...files, 'README.md': '# Notes' });
  const before = treeOf(folder);
  const sealed = await sealFolder(folder);
  const roles = rolesOf(sealed);
  assert.deepEqual(
    ['transcript.md', ENTRY, RUBRIC, 'egress.log', '03-check.json', 'README.md'].map((path) => roles[path]),
    ['transcript', 'entry', 'rubric', 'proxy-log', 'step', 'other'],
  );
  assert.equal((await sealFolder(folderOf({ 'README.md': '# Notes', ...files }))).source.id, sealed.source.id);
  assert.deepEqual(treeOf(folder), before);
});

test('roles come from content when the transcript names no file that is there', async () => {
  const moved = {
    ...without(files, ENTRY, RUBRIC, 'transcript.md'),
    story: files['transcript.md'],
    'a.yml': files[ENTRY],
    'b.json': files[RUBRIC],
  };
  const roles = rolesOf(await sealFolder(folderOf(moved)));
  assert.deepEqual([roles.story, roles['a.yml'], roles['b.json']], ['transcript', 'entry', 'rubric']);
});

test('two transcripts are an error that names both, until a flag settles it', async () => {
  const folder = folderOf({ ...files, 'second.md': files['transcript.md'], 'transcript.md~': files['transcript.md'] });
  await assert.rejects(sealFolder(folder), { code: 'ambiguous', message: /second\.md and transcript\.md could each/ });
  assert.equal(rolesOf(await sealFolder(folder, { transcript: 'second.md' }))['second.md'], 'transcript');
});

test("the entry and rubric are found in a parent, but not beyond the repository's root", async () => {
  const folder = folderOf(without(files, ENTRY, RUBRIC));
  writeRun(dirname(folder), { [ENTRY]: files[ENTRY], [RUBRIC]: files[RUBRIC] });
  assert.equal((await sealFolder(folder)).source.id, (await sealFolder(folderOf(files))).source.id);
  assert.deepEqual(Object.keys(rolesOf(await sealFolder(join(folder, 'transcript.md')))), [
    ENTRY,
    RUBRIC,
    'transcript.md',
  ]);
  mkdirSync(join(folder, '.git'));
  assert.equal(rolesOf(await sealFolder(folder))[ENTRY], undefined);
});

test('outside a repository the search stops after three levels', async () => {
  const home = writeRun(scratch(), { [ENTRY]: files[ENTRY] });
  const entryRole = async (path) => rolesOf(await sealFolder(writeRun(join(home, path), without(files, ENTRY))))[ENTRY];
  assert.deepEqual([await entryRole('a/b/c'), await entryRole('d/e/f/g')], ['entry', undefined]);
});

test("another run's entry is left out, with a note", async () => {
  const folder = folderOf(without(files, ENTRY));
  writeRun(dirname(folder), { [ENTRY]: honest(BLOCKED, 2)[ENTRY] });
  const sealed = await sealFolder(folder);
  assert.equal(rolesOf(sealed)[ENTRY], undefined);
  assert.match(sealed.notes[0], /pins another transcript/);
});

test('a transcript cannot draw in another file, by name or through a link', async () => {
  for (const named of [
    '../private.yaml',
    'private.yaml',
    'entries/../private.yaml',
    'entries/link.yaml',
    'entries/key.pem',
  ]) {
    const folder = folderOf(without(edit(files, 'transcript.md', ENTRY, named), ENTRY));
    writeRun(dirname(folder), { 'private.yaml': 'slug: private', 'entries/key.pem': 'private' });
    symlinkSync('../private.yaml', join(dirname(folder), 'entries/link.yaml'));
    assert.ok(!Object.values(rolesOf(await sealFolder(folder))).includes('entry'), named);
  }
});

test('a flag brings in a file from outside, under the name that the transcript gives', async () => {
  const outside = writeRun(scratch(), { 'mine.json': files[RUBRIC] });
  assert.equal(
    rolesOf(await sealFolder(folderOf(without(files, RUBRIC)), { rubric: join(outside, 'mine.json') }))[RUBRIC],
    'rubric',
  );
});

test('what is skipped is reported, and patterns are recorded', async () => {
  const folder = folderOf({
    ...files,
    '.git/HEAD': 'x',
    'node_modules/a/b.js': 'x',
    'kept/probeseal.db': 'x',
    'shots/a.png': 'x',
  });
  symlinkSync('transcript.md', join(folder, 'link.md'));
  const { source, skipped } = await sealFolder(folder, { exclude: ['*.png'] });
  assert.deepEqual(
    skipped.map(({ path }) => path),
    ['.git', 'kept', 'link.md', 'node_modules', 'shots/a.png'],
  );
  assert.deepEqual(
    [manifestOf(source).excludes, manifestOf(source).files.length],
    [['*.png'], Object.keys(files).length],
  );
});

test('names are stored composed, and names that collide are refused', async () => {
  assert.equal(rolesOf(await sealFolder(folderOf({ ...files, 'cafe\u0301.txt': 'x' })))['caf\u00e9.txt'], 'other');
  await assert.rejects(sealFolder(folderOf({ ...files, 'a.txt': 'x', 'A.TXT': 'y' })), {
    code: 'invalid',
    message: /A\.TXT and a\.txt/,
  });
});

test('limits and empty folders are refused by name', async () => {
  await assert.rejects(sealFolder(scratch()), { code: 'not-found', message: /holds no files/ });
  await assert.rejects(sealFolder(folderOf({ ...files, [ENTRY]: '#'.repeat(2 ** 20 + 1) })), {
    code: 'limit',
    message: /entry .* 1 MiB/,
  });
  const folder = folderOf({ ...files, sparse: '' });
  truncateSync(join(folder, 'sparse'), 17 * 2 ** 30);
  await assert.rejects(sealFolder(folder), { code: 'limit', message: /16 GiB/ });
  rmSync(folder, { recursive: true });
});

test('a file that changes while it is read is an error', async () => {
  const path = join(folderOf({ big: 'x'.repeat(3_000_000) }), 'big');
  const chunks = fileContent(path).chunks();
  chunks.next();
  writeFileSync(path, 'y'.repeat(3_000_001));
  await assert.rejects(collect(chunks), { code: 'changed' });
});

const OTHERS = { 'entries/other.yaml': honest(BLOCKED, 2)[ENTRY], 'rubric/v0.9.json': `${files[RUBRIC]} ` };
const pinnedOf = (sealed) =>
  Object.entries(rolesOf(sealed)).flatMap(([path, role]) => (role === 'entry' || role === 'rubric' ? path : []));

test('a run in a subfolder finds the entry and rubric that it names, among others', async () => {
  const nested = Object.entries({ ...files, ...OTHERS }).map(([path, text]) => [`run/${path}`, text]);
  assert.deepEqual(pinnedOf(await sealFolder(folderOf(Object.fromEntries(nested)))), [`run/${ENTRY}`, `run/${RUBRIC}`]);
});

test("another target's entry and an older rubric never stand in for the named ones", async () => {
  assert.deepEqual(pinnedOf(await sealFolder(folderOf({ ...without(files, ENTRY, RUBRIC), ...OTHERS }))), []);
});

test("the folder's own copies, known by their pins, outrank other candidates and what a parent holds today", async () => {
  const copies = { 'entry.yaml': files[ENTRY], 'rubric.json': files[RUBRIC] };
  const folder = folderOf({ ...without(files, ENTRY, RUBRIC), ...OTHERS, ...copies });
  writeRun(dirname(folder), { [ENTRY]: files[ENTRY], [RUBRIC]: `${files[RUBRIC]} ` });
  assert.deepEqual(pinnedOf(await sealFolder(folder)), Object.keys(copies));
});

test('a link to the shared rubrics is skipped, the parent serves, and an audit says both', async () => {
  const folder = folderOf(without(files, RUBRIC));
  writeRun(dirname(folder), { [RUBRIC]: files[RUBRIC] });
  symlinkSync('../rubric', join(folder, 'rubric'));
  const report = await audit(folder);
  assert.equal(report.outcome, 'verified');
  assert.match(checkOf(report, 'integrity').details.join('\n'), /^skipped rubric \(a symbolic link\)\ntook the rubric/);
});

test('an entry named in place of its run is refused', async () => {
  await assert.rejects(sealFolder(join(folderOf(files), ENTRY)), { code: 'usage', message: /is not a transcript/ });
});

test('an audit refuses an option for folders on anything else', async () => {
  await assert.rejects(audit('acme@latest', { secretEnv: ['KEY'] }), {
    code: 'usage',
    message: /^--secret-env can be used only with a folder/,
  });
});

const random = createRandom('names');
const BODY = Array.from({ length: 30 }, () => 'abcdefghkmnpQRSTUVWXYZ0123456789'[random.int(32)]).join('');
const KEY = ['sk', 'live', BODY].join('_');

test('a secret in a name reaches no error', async () => {
  for (const [code, extra] of [
    ['invalid', { [`${KEY}.txt`]: 'x', [`${KEY}.TXT`]: 'y' }],
    ['invalid', { [`${KEY}\\.txt`]: 'x' }],
    ['ambiguous', { [`${KEY}.md`]: files['transcript.md'] }],
    ['ambiguous', { [`${BODY}.md`]: files['transcript.md'], '09-login.json': `{"access_token":"${BODY}"}` }],
  ]) {
    const error = await sealFolder(folderOf({ ...files, ...extra })).catch((thrown) => thrown.toJSON());
    assert.equal(error.code, code);
    assert.ok(!JSON.stringify(error).includes(BODY), error.message);
  }
});

test('a secret in the name of an excluded file is neither reported nor recorded', async () => {
  const folder = folderOf({ ...files, [`${KEY}.txt`]: 'x' });
  const { source, skipped } = await sealFolder(folder, { exclude: [`${KEY}.txt`] });
  const masked = 'sk_live_…[redacted].txt';
  assert.deepEqual([skipped, manifestOf(source).excludes], [[{ path: masked, reason: 'excluded' }], [masked]]);
});

test('a lone file that cannot be a transcript is refused, and not audited as a run that fails', async () => {
  const transcript = Buffer.from(files['transcript.md']);
  const others = {
    'transcript.md.gz': gzipSync(transcript),
    'report.html': '<!doctype html>',
    'entry.yaml': 'slug: a',
  };
  const kept = { 'wide.md': Buffer.from(`\ufeff${transcript}`, 'utf16le'), 'stray.md': `${transcript}\0` };
  const folder = folderOf({ ...others, ...kept });
  for (const name of Object.keys(others)) {
    await assert.rejects(audit(join(folder, name)), {
      code: 'usage',
      message: /is not a transcript, a bundle or a folder$/,
    });
  }
  for (const name of Object.keys(kept)) assert.equal((await audit(join(folder, name))).outcome, 'incomplete');
});
