import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { ownRepository, SHAPES } from '../../test/support/own-shapes.ts';
import { BLOCKED, COMPLETED, ENTRY, edit, honest, without, writeRun } from '../../test/support/runs.ts';
import { stored } from '../../test/support/stores.ts';
import { auditAll } from '../audit-all.ts';
import { retractRun } from '../retract.ts';

const [older, newer] = [honest(COMPLETED), honest({ ...BLOCKED, day: 30 }, 2)];
const raised = edit(newer, ENTRY, 'score: 59', 'score: 95');
const lineOf = (text, start) => text.split('\n').findIndex((line) => line.trimStart().startsWith(start)) + 1;

async function storeOf(...runs) {
  const store = join(scratch(), 'store');
  for (const files of runs) await stored(files, { store });
  return store;
}
const store = await storeOf(older, newer);

/** The outcome, then each finding as "code file:line". */
async function gate(files, options = {}) {
  const home = options.home ?? scratch();
  writeRun(home, files);
  const { outcome, entries } = await auditAll({ store, ...options, published: join(home, options.below ?? '') });
  const findings = entries.flatMap((entry) => entry.findings);
  return [
    outcome,
    ...findings.map(({ code, file, line }) => `${code} ${relative(home, file)}${line ? `:${line}` : ''}`),
  ];
}

test('an entry that its run backs passes, whatever else the repository holds', async () => {
  const others = { 'package.json': '{}', 'entries/entry.schema.json': '{}', 'entries/README.md': '', 'a/b.json': '[' };
  const files = { ...others, [ENTRY]: `# A comment\n${newer[ENTRY]}note: free text\n` };
  assert.deepEqual(await gate(files), ['verified']);
  assert.deepEqual(await gate(files, { below: 'entries' }), ['verified']);
});

test('a raised score fails on its line, with or without a pin', async () => {
  const expected = `claims.published ${ENTRY}:${lineOf(newer[ENTRY], 'score:')}`;
  assert.deepEqual(await gate({ [ENTRY]: raised[ENTRY] }), ['failed', expected]);
  assert.ok((await gate({ [ENTRY]: raised[ENTRY].replace(/^transcript:.*/m, '') })).includes(expected));
});

test('sealing the raised score does not help, and the finding is still on its line', async () => {
  const [outcome, ...found] = await gate({ [ENTRY]: raised[ENTRY] }, { store: await storeOf(raised) });
  assert.equal(outcome, 'failed');
  assert.ok(found.includes(`score.mismatch ${ENTRY}:${lineOf(newer[ENTRY], 'score:')}`), found.join());
});

test('a failed run that was corrected does not shut the gate', async () => {
  const own = { store: await storeOf(raised, newer) };
  assert.deepEqual(await gate({ [ENTRY]: newer[ENTRY] }, own), ['verified']);
  assert.equal((await gate({ [ENTRY]: raised[ENTRY] }, own))[0], 'failed');
});

test('a run that seals no entry is audited with the published one', async () => {
  const own = { store: await storeOf(without(newer, ENTRY)) };
  assert.deepEqual(await gate({ [ENTRY]: newer[ENTRY] }, own), ['verified']);
  assert.equal((await gate({ [ENTRY]: raised[ENTRY] }, own))[0], 'failed');
});

test('an entry with no run fails, as does a copy of another', async () => {
  const unknown = honest(BLOCKED, 3)[ENTRY];
  assert.deepEqual(await gate({ [ENTRY]: unknown }), [
    'failed',
    `entry.unsealed ${ENTRY}:${lineOf(unknown, 'transcript:')}`,
  ]);
  const files = { [ENTRY]: newer[ENTRY], 'entries/a-copy.yaml': newer[ENTRY], 'entries/schema.yaml': 'score: 100' };
  assert.deepEqual(await gate(files), [
    'failed',
    'entry.unsealed entries/a-copy.yaml',
    'entry.unsealed entries/schema.yaml:1',
  ]);
  assert.deepEqual(await gate(files, { exclude: ['a-*', 'schema.*'] }), ['verified']);
});

test('an entry that cannot be read fails, and a folder with none is an error', async () => {
  const home = scratch();
  mkdirSync(join(home, 'entries'));
  symlinkSync('../elsewhere.yaml', join(home, 'entries/link.yaml'));
  const files = { 'elsewhere.yaml': raised[ENTRY], 'entries/big.yaml': '#'.repeat(2 ** 21), [ENTRY]: 'a: 1\nb: [' };
  const [outcome, ...found] = await gate(files, { home });
  assert.deepEqual(
    [outcome, ...found.map((text) => text.split(' ')[0])],
    ['failed', ...Array(3).fill('entry.unreadable')],
  );
  await assert.rejects(gate({ 'package.json': '{}' }), { code: 'not-found' });
});

test('going back to an older run warns, and to a retracted one fails', async () => {
  assert.deepEqual(await gate({ [ENTRY]: older[ENTRY] }), ['verified', `entry.outdated ${ENTRY}`]);
  assert.equal((await gate({ [ENTRY]: older[ENTRY] }, { strict: true }))[0], 'incomplete');
  const own = { store: await storeOf(older) };
  await retractRun('quillbase@latest', { ...own, reason: 'A bad probe.' });
  assert.match((await gate({ [ENTRY]: older[ENTRY] }, own)).join(), /^failed,entry\.retracted/);
});

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`an index's own entries are found through its profile: ${name}`, async () => {
    const home = writeRun(scratch(), ownRepository(shape));
    const probeseal = shellIn(home);
    probeseal('init');
    probeseal('archive', 'runs/quillbase');
    const [path, own] = [shape.paths[0], { home, store: join(home, '.probeseal') }];
    // Two shapes also report another probe, which was never sealed.
    const before = await gate({}, own);
    assert.match(before.join(), /^(?:several|one flat)/.test(name) ? /^failed,entry\.unsealed [^,]+$/ : /^verified$/);
    const forged = ownRepository(shape, 95)[path];
    const line = forged.split('\n').findLastIndex((text) => /: 95\b/.test(text)) + 1;
    assert.deepEqual(await gate({ [path]: forged }, own), [
      'failed',
      ...before.slice(1),
      `claims.published ${path}:${line}`,
    ]);
  });
}
