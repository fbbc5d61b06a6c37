import assert from 'node:assert/strict';
import { test } from 'node:test';
import { probeseal, scratch, shellIn } from '../../test/support/cli.ts';
import { buildRun, createRandom, edit, writeRun } from '../../test/support/runs.ts';
import { errorsOf } from '../../test/support/secrets.ts';

const { files, secrets } = buildRun(1);

test("a folder's findings have fingerprints that archive accepts", () => {
  const cwd = scratch();
  const run = shellIn(cwd);
  writeRun(`${cwd}/run`, edit(files, 'transcript.md', '## 0.', `It printed ${secrets.claim} there.\n\n## 0.`));
  const { status, json, stdout } = run('scan', 'run', '--json');
  assert.equal(status, 1);
  assert.ok(!stdout.includes(secrets.claim.slice(0, 9)));
  const { fingerprint, rule } = json.findings.find(({ file }) => file === 'run/transcript.md');
  assert.equal(rule, 'known-value');
  assert.equal(run('archive', 'run').status, 1);
  assert.equal(run('archive', 'run', '--waive', fingerprint, '--reason', 'spent').status, 0);
});

test('scan and redact apply the masks that the transcript shows, as archive does', () => {
  const cwd = scratch();
  const run = shellIn(cwd);
  const handle = createRandom('hidden').alnum(24);
  const quote = '```\n$ GET /v1/thing\n20-thing http=200\n{"handle": "[redacted]"}\n```\n\n## 0.';
  const added = { '20-thing.json': `{\n"handle": "${handle}"}`, 'notes.txt': `saw ${handle}` };
  writeRun(`${cwd}/run`, { ...edit(files, 'transcript.md', '## 0.', quote), ...added });
  const found = run('scan', 'run', '--json').json.findings.filter(({ file }) => file.slice(4) in added);
  assert.deepEqual(
    found.map(({ file, rule, line }) => [file, rule, line]),
    [
      ['run/20-thing.json', 'operator-masked', 2],
      ['run/notes.txt', 'known-value', 1],
    ],
  );
  for (const [path, text] of Object.entries(added))
    assert.equal(run('redact', `run/${path}`, '--from', 'run').stdout, text.replace(handle, '…[redacted]'));
  const waived = run('scan', 'run', '--json', '--waive', found[0].fingerprint).json;
  assert.deepEqual(
    waived.findings.filter(({ file }) => file.slice(4) in added).map(({ severity }) => severity),
    ['warning'],
  );
});

test('standard input is scanned, a named value is sought, and a waived finding passes', () => {
  const options = { input: `one\nsaw ${secrets.claim}\n`, env: { SPARE: secrets.claim } };
  const clean = probeseal(['scan'], options);
  assert.deepEqual([clean.status, clean.stdout], [0, 'no secret detected by rules version 2 in 1 file\n']);
  const found = probeseal(['scan', '-', '--secret-env', 'SPARE'], options);
  const [, fingerprint] = /^\(stdin\):2: error: .* \[known-value, byte 8, fingerprint (\w+)\]/.exec(found.stdout);
  assert.equal(found.status, 1);
  assert.deepEqual(errorsOf(found.stdout), []);
  assert.equal(probeseal(['scan', '--secret-env', 'SPARE', '--waive', fingerprint], options).status, 0);
});

test('a path that is not there is named', () => {
  const { status, json } = probeseal(['scan', 'absent', '--json']);
  assert.deepEqual([status, json.error.code, json.error.file], [2, 'not-found', 'absent']);
});
