import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BIN, probeseal, scratch, shellIn } from '../../test/support/cli.ts';

const node = (code) => ['--', process.execPath, '-e', code];
const read = (...path) => readFileSync(join(...path), 'utf8');

test('input, output, errors and exit status pass through, and are kept', () => {
  const cwd = scratch();
  const code = 'process.stdin.pipe(process.stdout); console.error("oops"); process.exitCode = 7';
  const result = probeseal(['step', '4b-echo', '-o', 'run', ...node(code)], { cwd, input: 'héllo' });
  assert.deepEqual([result.status, result.stdout, result.stderr], [7, 'héllo', 'oops\n']);
  assert.deepEqual([read(cwd, 'run/04b-echo.out'), read(cwd, 'run/04b-echo.err')], ['héllo', 'oops\n']);
  assert.match(read(cwd, 'run/04b-echo.step'), /^\$ .* -e '.*'\n04b-echo time=\d+\.\d{6}s exit=7 at=\S{23}Z\n$/);
});

test('a label is never overwritten, and a bare name gets the next number', () => {
  const cwd = scratch();
  const run = shellIn(cwd);
  run('step', '09-a', ...node('console.log(1)'));
  assert.equal(run('step', '09-A', '--json', ...node('console.log(2)')).json.error.code, 'exists');
  assert.equal(read(cwd, '09-a.out'), '1\n');
  const { json, stderr } = run('step', 'a', '--json', ...node('console.log(3)'));
  assert.deepEqual([json.label, json.files, stderr], ['10-a', ['10-a.err', '10-a.out', '10-a.step'], '3\n']);
});

test('a label cannot leave the folder', () => {
  const cwd = scratch();
  assert.equal(shellIn(cwd)('step', '01-../a', '--json', ...node('')).json.error.code, 'usage');
  assert.deepEqual(readdirSync(cwd), []);
});

test('a missing program is a step that failed, as in a shell', () => {
  const cwd = scratch();
  const { status, stderr } = shellIn(cwd)('step', 'a', '--', 'no-such-program');
  assert.deepEqual([status, stderr], [127, 'no-such-program: command not found\n']);
  assert.match(read(cwd, '01-a.step'), /exit=127/);
});

test("inside a recording, it knows the run's folder and names a secret by its variable", () => {
  const run = scratch();
  const env = { PROBESEAL_RUN: run, PROBESEAL_SECRET_ENV: 'WORD', WORD: 'swordfish' };
  probeseal(['step', 'a', ...node(''), 'say=swordfish'], { env });
  assert.match(read(run, '01-a.step'), / say="\$WORD"\n/);
});

test('a signal ends the command, and the step is still written down', async () => {
  const cwd = scratch();
  const step = spawn(process.execPath, [BIN, 'step', 'a', ...node('console.log(1); setTimeout(() => {}, 1e5)')], {
    cwd,
  });
  await once(step.stdout, 'data');
  step.kill('SIGTERM');
  assert.deepEqual(await once(step, 'exit'), [143, null]);
  assert.match(read(cwd, '01-a.step'), /exit=143/);
});
