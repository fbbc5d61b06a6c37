// What draft, checkout, diff and report make of a folder that holds only captures.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { API, captureFiles, curlStep } from '../../test/support/captures.ts';
import { PROJECT, scratch, shellIn } from '../../test/support/cli.ts';
import { checkOf, writeRun } from '../../test/support/runs.ts';

const key = randomBytes(20).toString('hex');
const cwd = scratch();
const run = shellIn(cwd);
const read = (path) => readFileSync(join(cwd, path), 'utf8');

const probe = (plan) =>
  captureFiles([
    { step: '01-script', method: 'POST', path: '/v1/keys', status: 201, body: `{"api_key":"${key}","plan":"${plan}"}` },
    { step: '01-script', path: '/logo?size=2', body: Buffer.of(0x89, 0, 0xff) },
    { path: '/v1/account', body: `{"plan":"${plan}"}`, headers: { 'content-type': 'application/json' } },
    { path: '/v1/gone', status: 0, error: 'TLS: self-signed certificate' },
  ]);
writeRun(join(cwd, 'free'), probe('free'));
writeRun(join(cwd, 'paid'), probe('paid'));

test('draft writes a step for each, which the audit finds whole', () => {
  const folder = writeRun(join(cwd, 'drafted'), probe('free'));
  assert.equal(run('draft', folder, '--rubric', join(PROJECT, 'rubric/shipped/example.json')).status, 0);
  const transcript = read('drafted/transcript.md');
  assert.deepEqual(transcript.match(/(?<=Step )\S+/g), ['01-script', '02-get-account', '03-get-gone']);
  assert.match(transcript, /from=capture\/0001.response.body\n\{"api_key":"[^"]*redacted/);
  assert.match(transcript, /with no answer: `TLS: self-signed certificate`/);
  assert.match(transcript, /Allowlist: `api.acme.test`[^$]*\$ GET[^$]*\$ GET[^$]*from=capture\/0003.response.body/);
  assert.match(read('drafted/entries/drafted.yaml'), /allowlist:\s+- api.acme.test/);
  const report = run('audit', folder, '--json').json;
  const results = ['steps', 'quotes']
    .map((id) => checkOf(report, id))
    .map(({ status, findings }) => [status, findings]);
  assert.deepEqual([results, report.captures.unmentioned], [Array(2).fill(['pass', []]), []]);
});

test('checkout --har writes the masked captures', () => {
  assert.equal(run('checkout', 'free', 'out', '--har').status, 0);
  const { entries } = JSON.parse(read('out/capture.har')).log;
  assert.deepEqual(
    entries.map(({ request, response }) => `${request.method} ${request.url.replace(API, '')} ${response.status}`),
    ['POST /v1/keys 201', 'GET /logo?size=2 200', 'GET /v1/account 200', 'GET /v1/gone 0'],
  );
  assert.deepEqual(
    [entries[1].response.content.text, entries[1].request.queryString, entries[2].response.content.text],
    ['iQD/', [{ name: 'size', value: '2' }], '{"plan":"free"}'],
  );
  assert.ok(!read('out/capture.har').includes(key));
  assert.equal(run('inspect', 'out/capture.har', '--json').json.kind, 'har');
  writeRun(join(cwd, 'torn'), { ...probe('free'), 'capture/0004.json': '{' });
  assert.match(run('checkout', 'torn', 'part', '--har').stdout, /not in the HAR file: capture\/0004.json/);
  writeRun(join(cwd, 'plain'), curlStep('01-a', {}));
  assert.equal(run('checkout', 'plain', 'none', '--har', '--json').json.error.code, 'not-found');
});

test("diff compares each request once, a step's earlier ones too", () => {
  const { changes } = run('diff', 'free', 'paid', '--json').json;
  assert.deepEqual(
    changes.map(({ kind, from, to, steps }) => [kind, from, to, steps.toSorted()]),
    [['body', 'free', 'paid', ['01-script post-keys', '02-get-account']]],
  );
});
