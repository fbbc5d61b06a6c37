import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { downloadName, targetPagePath } from './names.ts';

const ODD = [
  null,
  '',
  '_unknown',
  '../index',
  'a/b',
  'a b',
  'A',
  'a',
  'con',
  'nul.x',
  '.',
  '日本',
  '-rf',
  'x'.repeat(999),
];
const NAMES = [...new Set([...ODD, ...fc.sample(fc.string({ unit: 'binary' }), { seed: 1 })])];

test('each target gets a plain file name of its own', () => {
  assert.equal(targetPagePath('api.acme-2.test'), 'targets/api.acme-2.test.html');
  const paths = NAMES.map(targetPagePath);
  for (const path of paths) assert.match(path, /^targets\/(?!con\.|nul\.)[a-z\d_][a-z\d_.-]{0,63}\.html$/);
  assert.equal(new Set(paths).size, NAMES.length);
});

test('a download is named by target and date, in letters that are safe in a shell', () => {
  const run = `bafyrei${'c4xqk2mb'.padEnd(52, 'a')}`;
  assert.equal(downloadName({ run, target: 'acme', started: '2026-09-05T13:00:00Z' }), 'acme-2026-09-05-c4xqk2mb.car');
  assert.equal(downloadName({ run, target: null, started: null }), 'run-c4xqk2mb.car');
  for (const name of NAMES) assert.match(downloadName({ run, target: name, started: name }), /^[a-z\d][a-z\d-]*\.car$/);
});
