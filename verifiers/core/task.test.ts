import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { COMPLETED, ENTRY, edit, FORMAT_1, honest, loadFiles, without } from '../../test/support/runs.ts';
import { groundsOf } from './grounds.ts';
import { checkTask } from './task.ts';

const check = async (files) => checkTask(await loadFiles(files));
const outcome = ({ status, required, findings }) => [status, required, ...findings.map(({ code }) => code)].join(' ');
const passWhen = (files, text) => edit(files, ENTRY, /pass_when:.*/s, text);

const STORED = {
  '20-get.json':
    '{"id":9007199254740993,"n":1.0,"none":null,"key":"k_…[redacted]","tags":["a",{"b":1,"c":2}],"a/b":"text"}',
  '20-get.headers': 'HTTP/2 201\r\n\r\n',
  '21-tool.out': 'Working\n{"made":true}\nall done\nexit=3\n',
  '22-twice.json': '{"ok":false,"ok":true}',
  '23-zip.body': gzipSync('{"ok":true}'),
  '24-page.html': '<h1>Sign in</h1>',
  '26-decoy.json': '{"ok":false}',
  '26-decoy.body': '{"ok":true}',
  '25-rival.json': '{"ok":false}',
  'copy/25-rival.json': '{"ok":true}',
};

test('in format 1, conditions are true, false or unchecked', async () => {
  const cases = [
    ['step: 20-get, path: /id, equals: 9007199254740993', 'true'],
    ['step: 20-get, path: /id, equals: 9007199254740992', 'false'],
    ['step: 20, path: /key, not_equals: null', 'true'],
    ['step: 20, path: /key, not_equals: ""', 'true'],
    ['step: 20, path: /key, equals: other', 'false'],
    ['step: 20, path: /key, contains: k_', 'true'],
    ['step: 20, path: /key, contains: redacted', 'unchecked'],
    ['step: 20, contains: tags', 'true'],
    ['step: 20, path: /n, equals: 1', 'true'],
    ['step: step20, path: /n, equals: "1"', 'false'],
    ['step: 20-GET, path: /none, equals: null', 'true'],
    ['step: 20-get, path: /gone, equals: null', 'false'],
    ['step: 20-get, path: /gone, not_equals: 1', 'false'],
    ['step: 20-get, path: /n, not_equals: 2', 'true'],
    ['step: 20-get, path: /none, exists: true', 'true'],
    ['step: 20-get, path: /gone, exists: false', 'true'],
    ['step: 20-get, path: /n, exists: false', 'false'],
    ['step: 20-get, path: /a~1b, contains: ex', 'true'],
    ['step: 20-get, path: /tags, contains: a', 'true'],
    ['step: 20-get, path: /tags, contains: { b: 1 }', 'true'],
    ['step: 20-get, path: /tags, contains: b', 'false'],
    ['step: 20-get, status: 201', 'true'],
    ['step: 20-get, status: 200, path: /n, equals: 1', 'false'],
    ['step: 21-tool, status: 3, path: /made, equals: true', 'true'],
    ['step: 21-tool, contains: all done', 'true'],
    ['step: 24-page, path: /ok, equals: true', 'false'],
    ['step: 20-get, path: /key, exists: true', 'true'],
    ['step: 20-get, path: /key, equals: "k_…[redacted]"', 'unchecked'],
    ['step: 20-get, path: /key, not_equals: k_x', 'unchecked'],
    ['step: 22-twice, path: /ok, equals: true', 'unchecked'],
    ['step: 23-zip, path: /ok, equals: true', 'unchecked'],
    ['step: 24-page, path: /error, exists: false', 'unchecked'],
    ['step: 24-page, status: 200', 'unchecked'],
    ['step: 25-rival, path: /ok, equals: true', 'unchecked'],
    ['step: 26-decoy, path: /ok, equals: true', 'unchecked'],
    ['step: 20-other, status: 201', 'unchecked'],
    ['step: 20-get, path: n, equals: 1', 'unchecked'],
    ['step: 20-get', 'unchecked'],
    ['step: 20-get, path: /n', 'unchecked'],
    ['step: 20-get, exists: true', 'unchecked'],
    ['step: 20-get, path: /a~1b, contains: ""', 'unchecked'],
  ];
  const list = `pass_when:\n${cases.map(([condition]) => `  - { ${condition} }\n`).join('')}`;
  const results = groundsOf(
    await loadFiles({ ...passWhen(honest(COMPLETED), list), ...STORED }, { manifest: FORMAT_1 }),
  ).passWhen;
  assert.deepEqual(
    results.map(({ result }, index) => [cases[index][0], result]),
    cases,
  );
});

test('a completed run passes, and the conditions are printed', async () => {
  const result = await check(honest(COMPLETED));
  assert.equal(outcome(result), 'pass true');
  assert.deepEqual(result.details, [
    'true: 05-get /notebook/status equals "ACTIVE"',
    'true: 05-get /sandbox equals false',
  ]);
});

test('a false condition fails a completed run, with the claim, the value and the place', async () => {
  const result = await check(edit(honest(COMPLETED), '05-get.json', '"sandbox":false', '"sandbox":true'));
  assert.equal(outcome(result), 'fail true task.condition-false');
  const [{ claimed, computed, file, line }] = result.findings;
  assert.deepEqual([claimed, computed, file], ['05-get /sandbox equals false', 'the stored value is true', ENTRY]);
  assert.match(honest(COMPLETED)[ENTRY].split('\n')[line - 1], /\/sandbox/);
});

test('leaving something out never passes a completed run', async () => {
  const files = honest(COMPLETED);
  for (const text of ['', 'pass_when: []\n'])
    assert.equal(outcome(await check(passWhen(files, text))), 'unchecked true');
  const open = 'unchecked true task.condition-unchecked task.condition-unchecked';
  assert.equal(outcome(await check(without(files, '05-get.json'))), open);
  assert.equal(outcome(await check(without(files, '05-get.json', '05-get.headers'))), open);
});

test('a blocked run fails only if the task passed with no person', async () => {
  assert.equal(outcome(await check(honest())), 'pass false');
  const passed = edit(honest(), '05-get.json', '"sandbox":true', '"sandbox":false');
  assert.equal(outcome(await check(passed)), 'fail false task.task-passed');
  assert.equal(
    outcome(await check(edit(passed, 'transcript.md', 'interventions | 0', 'interventions | 1'))),
    'pass false',
  );
  const silent = edit(passed, 'transcript.md', /\| Human interventions.*\n/, '');
  assert.equal(outcome(await check(silent)), 'unchecked false task.interventions-unstated');
});
