import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { probeseal, scratch } from '../../test/support/cli.ts';
import { buildRun, writeRun } from '../../test/support/runs.ts';

const { files, secrets } = buildRun(1);

test('the masked bytes go to stdout, and what was masked to stderr', () => {
  const { status, stdout, stderr } = probeseal(['redact', '-'], { input: `X-Api-Key: ${secrets.key}\r\n` });
  assert.deepEqual([status, stdout], [0, 'X-Api-Key: qb_sec_…[redacted]\r\n']);
  assert.match(stderr, /^\(stdin\):1: masked: /);
});

test("--from learns a run's secrets, and -o may replace the file", () => {
  const cwd = writeRun(scratch(), { ...files, 'notes.md': `saw ${secrets.cookie}\n` });
  const { status, json } = probeseal(['redact', 'notes.md', '--from', '.', '-o', 'notes.md', '--json'], { cwd });
  assert.deepEqual([status, json.masks, json.findings[0].rule, json.unscanned], [0, 1, 'known-value', []]);
  assert.equal(readFileSync(`${cwd}/notes.md`, 'utf8'), 'saw …[redacted]\n');
});

test('a secret in packed data is refused, and nothing is written', () => {
  const cwd = writeRun(scratch(), { body: gzipSync(`token=${secrets.key}`) });
  const { status, json } = probeseal(['redact', 'body', '-o', 'out', '--json'], { cwd });
  assert.deepEqual([status, json.error.code, existsSync(`${cwd}/out`)], [1, 'secret', false]);
});
