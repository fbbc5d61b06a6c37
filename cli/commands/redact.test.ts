import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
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

test('packed data is masked inside; if it is cut short it is refused, and nothing is written', () => {
  const packed = gzipSync(`token=${secrets.key}`);
  const cwd = writeRun(scratch(), { whole: packed, body: packed.subarray(0, -4) });
  probeseal(['redact', 'whole', '-o', 'whole'], { cwd });
  assert.equal(gunzipSync(readFileSync(`${cwd}/whole`)).toString(), 'token=qb_sec_…[redacted]');
  const { status, json } = probeseal(['redact', 'body', '-o', 'out', '--json'], { cwd });
  assert.deepEqual([status, json.error.code, existsSync(`${cwd}/out`)], [1, 'secret', false]);
});
