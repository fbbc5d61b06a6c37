// Needs bash.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { commandLine } from '../../recorder/shell.ts';
import { BIN, cleanEnv, scratch } from '../support/cli.ts';

const STEP = commandLine([process.execPath, BIN, 'step']);
const bash = (script, options = {}) =>
  execFileSync('bash', ['--norc', '-c', script], { encoding: 'utf8', env: cleanEnv(), ...options });

test('bash reads a recorded command back as the words that were run', () => {
  const word = fc.oneof(fc.string(), fc.string({ unit: 'binary' })).filter((text) => !text.includes('\0'));
  const words = fc.sample(word, { seed: 1, numRuns: 500 });
  const line = commandLine(['printf', '%s\\0', ...words, "a's b"], { HUSH: "'s " });
  assert.deepEqual(bash(line, { env: { HUSH: "'s " } }).split('\0'), [...words, "a's b", '']);
});

test('a reader that stops early costs no evidence, and still ends an endless command', () => {
  const cwd = scratch();
  bash(`${STEP} some -- head -c 1000000 /dev/zero | head -c 1; ${STEP} endless -- yes | head -n 1`, { cwd });
  assert.equal(statSync(join(cwd, '01-some.out')).size, 1_000_000);
  assert.match(readFileSync(join(cwd, '02-endless.step'), 'utf8'), /exit=141/);
});

test('a process left in the background does not hold the step open', () => {
  const cwd = scratch();
  const pid = Number(bash(`${STEP} start -- sh -c 'sleep 60 & echo $!'`, { cwd }));
  assert.ok(process.kill(pid));
});
