import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../test/support/cli.ts';
import { honest, writeRun } from '../test/support/runs.ts';
import { adopt } from './adopt.ts';

const paths = (discarded) => discarded.map(({ path }) => path).sort();

test("the probe's new files are kept, in folders too", async () => {
  const folder = scratch();
  assert.deepEqual(await adopt(writeRun(scratch(), { '01-a.out': 'a', 'pages/é b.html': 'b' }), folder), []);
  assert.equal(readFileSync(join(folder, 'pages/é b.html'), 'utf8'), 'b');
  assert.deepEqual(readdirSync(folder), ['01-a.out', 'pages']);
});

test('nothing replaces or adds to earlier evidence', async () => {
  const folder = writeRun(scratch(), { '01-a.out': 'first', 'notes.txt': 'first' });
  const stage = writeRun(scratch(), { '01-a.out': '', '01-a.body': 'x', 'more/01-a.json': 'x', 'NOTES.txt': 'x' });
  assert.deepEqual(paths(await adopt(stage, folder)), ['01-a.body', 'NOTES.txt', 'more/01-a.json']);
  assert.equal(readFileSync(join(folder, '01-a.out'), 'utf8'), 'first');
});

test('links, reserved names and files that pose as a log or a judgement are discarded', async () => {
  const run = honest();
  const files = {
    'egress-2.log': '',
    'Recording.json': '{}',
    '02-b.out': run['egress.log'],
    'notes.md': run['transcript.md'],
  };
  const [stage, folder] = [writeRun(scratch(), { ...files, 'entries/a.yaml': '' }), scratch()];
  symlinkSync(scratch(), join(stage, 'elsewhere'));
  assert.deepEqual(paths(await adopt(stage, folder)), [...Object.keys(files), 'entries', 'elsewhere'].sort());
  assert.deepEqual(readdirSync(folder), []);
});
