import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspectFile } from '../../operations/inspect.ts';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { buildRun, ENTRY, writeRun } from '../../test/support/runs.ts';

const { files, secrets } = buildRun(1);
const entries = [
  { request: { method: 'GET', url: `https://a.test/?api_key=${secrets.key}` }, response: { status: 404 } },
];
const dir = writeRun(scratch(), {
  ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`run/${path}`, text])),
  'leaky.md': files['transcript.md'].replace('qb_sec_…[redacted]', secrets.key),
  'session.har': JSON.stringify({ log: { entries } }),
  'steps.txt': '01-a http=200\n02-b http=404\n',
  'answer.txt': 'HTTP/2 201\r\n\r\n{"a":1}',
  '03-tool.out': 'done',
  'notes.txt': 'nothing',
  empty: '',
});
const probeseal = shellIn(dir);
const HOSTS = [
  { host: 'api.quillbase.test', allowed: 7, blocked: 0, failed: 0, unknown: 0 },
  { host: 'telemetry.quillbase.test', allowed: 0, blocked: 1, failed: 0, unknown: 0 },
];

test('each kind of file is known, and no secret comes out of any', async () => {
  for (const [path, kind] of [
    ['run/transcript.md', 'transcript'],
    ['leaky.md', 'transcript'],
    [`run/${ENTRY}`, 'entry'],
    ['run/rubric/v1.0.json', 'rubric'],
    ['run/egress.log', 'proxy-log'],
    ['run/01-apikey-request.headers', 'headers'],
    ['run/01-apikey-request.json', 'json'],
    ['run/02-ping.err', 'trace'],
    ['session.har', 'har'],
    ['steps.txt', 'step-lines'],
    ['answer.txt', 'response'],
    ['03-tool.out', 'output'],
    ['notes.txt', 'other'],
    ['empty', 'other'],
  ]) {
    const inspection = await inspectFile(`${dir}/${path}`);
    assert.equal(inspection.kind, kind, path);
    for (const secret of Object.values(secrets))
      assert.ok(!JSON.stringify(inspection).includes(secret.slice(-16)), path);
  }
});

test('a page of prose with JSON in a fence is not called a JSON body', async () => {
  const home = writeRun(scratch(), { 'a.md': '# Set-up\n\nSave this.\n\n```json\n{\n  "plan": "basic"\n}\n```\n' });
  assert.equal((await inspectFile(`${home}/a.md`)).kind, 'other');
});

test('a log, a transcript and a bundle give their hosts as counts', () => {
  assert.equal(probeseal('export', 'run', '-o', 'run.car').status, 0);
  for (const path of ['run/egress.log', 'run/transcript.md', 'run.car']) {
    const { status, json } = probeseal('inspect', path, '--json');
    assert.deepEqual([status, json.hosts], [0, HOSTS], path);
  }
});

test('a transcript is shown with its claims and steps, and a body with its pointers', () => {
  const { stdout } = probeseal('inspect', 'run/transcript.md');
  assert.match(stdout, /^verdict +blocked$/m);
  assert.match(stdout, /^06-balance +403 +\d+ ms +JSON +GET \/v3\/balance$/m);
  assert.match(probeseal('inspect', 'run/05-get.json').stdout, /^\/notebook\/status +"ACTIVE"$/m);
});

test('a folder or a missing file is an error', () => {
  for (const [path, code] of [
    ['run', 'usage'],
    ['gone', 'not-found'],
  ]) {
    const { status, json } = probeseal('inspect', path, '--json');
    assert.deepEqual([status, json.error.code], [2, code]);
  }
});
