// The walk-through of docs/recording.md. Needs bubblewrap, curl and openssl.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratch, shellIn } from '../support/cli.ts';
import { blocksOf } from '../support/docs.ts';
import { judge, serve, start, WALLED } from '../support/recorder.ts';
import { findingOf } from '../support/runs.ts';
import { storeHolds } from '../support/stores.ts';

const cwd = scratch();
const read = (path) => readFileSync(join(cwd, path), 'latin1');
const RUBRIC = ['--rubric', join(PROJECT, 'rubric/shipped/example.json')];
const [TLS, CAPTURE] = [['--tls', 'api.pem'], [['--capture', '--upstream-ca', 'api.pem']]];

function run(...args) {
  const result = shellIn(cwd)(...args);
  assert.equal(result.status, 0, `${args.join(' ')}\n${result.stdout}${result.stderr}`);
  return result;
}

/** Records the example's probe, once for each list of options, and returns the API's address. */
async function probe(folder, apiArgs, lifetimes = [[]]) {
  const api = spawn(process.execPath, [join(PROJECT, 'examples/quillbase-api.mjs'), ...apiArgs], { cwd });
  try {
    const address = String(await once(api.stdout, 'data')).trim();
    const command = [
      'sh',
      join(PROJECT, 'examples/quillbase-probe.sh'),
      apiArgs.includes('--tls') ? `https://${address}` : address,
    ];
    for (const options of lifetimes) {
      run('record', '--target', 'quillbase', '--allow', address, ...options, '-o', folder, '--', ...command);
    }
    return address;
  } finally {
    api.kill();
    await once(api, 'exit');
  }
}

function sealAndAudit(folder) {
  run('draft', folder, '--finish');
  const [{ run: id }] = run('archive', folder, '--json').json.runs;
  run('export', id, '-o', `${folder}.car`, '--sign', 'index.key');
  const report = run('audit', `${folder}.car`, '--key', 'index.pub', '--strict', '--json').json;
  assert.equal(report.outcome, 'verified');
  assert.deepEqual(
    report.checks.filter(({ id, status }) => status !== 'pass' && !['basis', 'time', 'notary'].includes(id)),
    [],
  );
  return report;
}

test('from probe to signed verdict with no retyping, and a second probe gives the diff', async () => {
  const address = await probe('first', TLS, CAPTURE);
  run('draft', 'first', ...RUBRIC);
  assert.equal(shellIn(cwd)('audit', 'first', '--json').json.outcome, 'incomplete');
  judge(join(cwd, 'first'), WALLED);
  appendFileSync(join(cwd, 'first/entries/quillbase.yaml'), blocksOf('docs/recording.md', 'yaml')[0]);
  run('keygen', '-o', 'index');
  const { score, level, captures } = sealAndAudit('first');
  assert.deepEqual([score.total, level, captures.total, captures.unmentioned], [53, 'recorded', 5, []]);
  const key = JSON.parse(read('first/01-key.out')).api_key;
  assert.ok(!read('first.car').includes(key.slice(-24)) && !storeHolds(join(cwd, '.probeseal'), key.slice(-24)));

  await probe('second', [address.split(':')[1], '--live', ...TLS], CAPTURE);
  run('draft', 'second', ...RUBRIC, '--task-from', 'first/entries/quillbase.yaml');
  const { '> ': _task, ...answers } = WALLED;
  judge(join(cwd, 'second'), { ...answers, Verdict: 'completed', Blocker: 'none', '| access': 25, '| completion': 20 });
  assert.equal(sealAndAudit('second').score.total, 90);

  const { status, json } = shellIn(cwd)('diff', 'quillbase', '--json');
  assert.equal(status, 1);
  const changes = json.changes.map(({ kind, from, to }) => `${kind} ${from} ${to}`);
  const expected = ['verdict blocked completed', 'score 53 90', 'rung 0 25', 'rung 8 20', 'status 403 200'];
  for (const change of [...expected, 'body true false']) assert.ok(changes.includes(change), changes.join('\n'));
  assert.ok(!json.changes.some(({ kind }) => ['egress', 'header', 'step'].includes(kind)), changes.join('\n'));
});

test('a run of several lifetimes, each with its own allowlist, is verified too', async () => {
  await probe('several', [], [['--mode', 'gate'], ['--allow', 'docs.quillbase.test'], []]);
  const quiet = ['record', '--target', 'quillbase', '--allow', 'docs.quillbase.test:443', '-o', 'several', '--'];
  run(...quiet, 'true');
  run(...quiet, 'sh', '-c', 'probeseal step port -- curl -sS https://docs.quillbase.test:8443; true');
  run('draft', 'several', ...RUBRIC, '--task-from', 'first/entries/quillbase.yaml');
  const { '> ': _task, ...answers } = WALLED;
  judge(join(cwd, 'several'), answers);
  sealAndAudit('several');
  assert.match(read('several/transcript.md'), /^\| 2 \| `127\S+`, `docs.quillbase.test` \|/m);
});

test('a probe that rewrites its own step file is caught', async () => {
  const api = await serve((_request, response) => response.end('{"live":false}'));
  const script = `probeseal step get -- curl -s ${api.url}; sed -i s/false/true/ $PROBESEAL_RUN/01-get.out`;
  await start(['record', '--target', 'a', '--allow', api.host, '--capture', '-o', 'forged', '--', 'sh', '-c', script], {
    cwd,
  }).result;
  run('draft', 'forged', ...RUBRIC);
  const { status, json } = shellIn(cwd)('audit', 'forged', '--json');
  assert.deepEqual([status, findingOf(json, 'steps.capture').file], [1, '01-get.out']);
});
