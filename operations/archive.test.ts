import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { LIMITS } from '../schema/limits.ts';
import { claudeCall, jsonl } from '../test/support/agent-logs.ts';
import { scratch } from '../test/support/cli.ts';
import { passOrFail } from '../test/support/own-shapes.ts';
import { createRandom, honest, writeRun } from '../test/support/runs.ts';
import { folderOf, stored } from '../test/support/stores.ts';
import { archive } from './archive.ts';
import { audit } from './audit.ts';
import { init } from './init.ts';
import { scanFiles } from './scan.ts';
import { describeRun } from './show.ts';

const files = { ...honest(), 'notes.txt': `api_key = ${createRandom(1).alnum(40)}\n` };
const [{ fingerprint }] = (await scanFiles([join(folderOf(files), 'notes.txt')])).findings;
const waiver = { fingerprint, reason: 'a sample from the docs' };

test('a waiver that is given twice, or in capitals, is recorded once', async () => {
  const plain = await stored(files, { waivers: [waiver] });
  assert.deepEqual((await describeRun(plain.run, plain)).waivers, [waiver]);
  for (const waivers of [[waiver, waiver], [{ ...waiver, fingerprint: fingerprint.toUpperCase() }]]) {
    const { run, outcome } = await stored(files, { waivers });
    assert.deepEqual([run, outcome], [plain.run, 'verified']);
  }
});

test('the dry run refuses a reason that archive refuses', async () => {
  const options = { store: join(scratch(), 'store'), waivers: [{ fingerprint, reason: '' }] };
  const refusal = { code: 'usage', message: '--reason must have 1 to 1000 characters' };
  await assert.rejects(archive([folderOf(files)], options), refusal);
  await assert.rejects(audit(folderOf(files), options), refusal);
});

// Other systems allow no path as long as the limit.
test('a path that masking takes past the limit is refused', { skip: process.platform !== 'linux' }, async (t) => {
  process.env.SHORT_SECRET = createRandom(2).alnum(12);
  t.after(() => delete process.env.SHORT_SECRET);
  const path = `${`${'d'.repeat(200)}/`.repeat(5)}name-${process.env.SHORT_SECRET}.a`;
  assert.equal(path.length, LIMITS.pathBytes);
  const [store, folder] = [join(scratch(), 'store'), folderOf({ ...honest(), [path]: 'text' })];
  const { runs, refused } = await archive([folder], { store, secretEnv: ['SHORT_SECRET'] });
  assert.deepEqual([runs, refused[0].error.code, existsSync(store)], [[], 'invalid', false]);
  assert.match(refused[0].error.message, /name-…\[redacted\]\.a: with its secret masked, its path is longer than 1024/);
});

test("a run with no transcript is filed under its target, and so is a lone agent's log", async () => {
  const folder = folderOf({ 'session.jsonl': jsonl(claudeCall(1, 'acme ping', 'pong')) });
  const [log, store] = [join(folder, 'session.jsonl'), join(scratch(), 'store')];
  const { runs } = await archive([folder, log], { store, target: 'Acme' });
  assert.deepEqual(
    runs.map(({ target, outcome }) => `${target} ${outcome}`),
    ['acme incomplete', 'acme incomplete'],
  );
  assert.equal((await audit('acme@latest', { store })).run, runs[0].run);
  await assert.rejects(audit(log, { store }), { code: 'usage', hint: /--target SLUG/ });
  await assert.rejects(archive([folder], { store, target: 'a/b' }), { message: /cannot be a target's slug/ });
});

test("an entry's slug comes before --target", async () => {
  const { runs } = await archive([folderOf(honest())], { store: join(scratch(), 'store'), target: 'other' });
  assert.match(runs[0].notes.join(), /so it is not filed under other/);
});

test('a folder with no transcript is told of --transcript first, and of the file that its entry pins', async () => {
  const files = { ...passOrFail(), 'raw/other/answer.json': '{}', 'diaries/a-holm.md': '# Not this one' };
  const home = writeRun(scratch(), files);
  await init(home);
  const [store, holm] = [join(scratch(), 'store'), join(home, 'raw/holm')];
  const flagsOf = async (folder) => (await archive([folder], { store })).runs[0].notes.join('\n').match(/--\w+ .+/g);
  const named = `--transcript ${relative('.', join(home, 'diaries/holm.md'))}`;
  assert.deepEqual(await flagsOf(holm), [named, '--target SLUG']);
  assert.ok((await audit(holm)).checks[0].details.at(-1).endsWith(named));
  assert.deepEqual(await flagsOf(join(home, 'raw/other')), ['--transcript FILE', '--target SLUG']);
  writeRun(home, { 'ports/copy.json': files['ports/holm.json'] });
  assert.equal((await flagsOf(holm))[0], '--transcript FILE');
});

test('a run with an entry and no date is told that it needs one', async () => {
  const notesOf = async (entry) => {
    const folder = folderOf({ 'transcript.md': '# Probe transcript: acme\n', 'entry.yaml': `slug: acme\n${entry}` });
    return (await archive([folder], { store: join(scratch(), 'store') })).runs[0].notes.join();
  };
  assert.match(await notesOf(''), /it has no date/);
  assert.doesNotMatch(await notesOf('probe: { date: 2026-09-05 }'), /it has no date/);
});
