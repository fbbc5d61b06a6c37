import assert from 'node:assert/strict';
import { readEgress } from '../../evidence/egress.ts';
import { looksLikeProxyLog } from '../../evidence/proxy/find.ts';
import { readTraffic } from '../../evidence/steps/steps.ts';
import { checkTask } from '../../verifiers/core/task.ts';
import { checkEgress } from '../../verifiers/egress.ts';
import { checkSteps } from '../../verifiers/steps.ts';
import { checkTimeline } from '../../verifiers/timeline.ts';
import { readProxyLog } from '../support/egress.ts';
import { COMPLETED, ENTRY, edit, honest, loadFiles } from '../support/runs.ts';
import { fuzz } from './fuzzing.ts';

const files = honest(COMPLETED);

const reached = edit(
  files,
  'transcript.md',
  /Proxying refused on filtered domain ("\S+")/,
  'Established connection to host $1 using file descriptor 6.',
);
const trespass = await loadFiles(reached);
const LOGS = [
  files['egress.log'],
  files['egress.log'].replace(/^(?=.)/gm, '2026-09-05T13:00:00.000000000Z '),
  '1788613942.085     67 10.0.0.2 TCP_TUNNEL/200 2227 CONNECT api.example.test:443 - HIER_DIRECT/10.0.0.3 -\n'.repeat(
    3,
  ),
  '10.0.0.2 - - [05/Sep/2026:13:12:22 +0000] "GET http://api.example.test/a? HTTP/1.1" 403 3465 "-" "curl" TCP_DENIED:HIER_NONE\n'.repeat(
    3,
  ),
];

fuzz('no stored log excuses a host that the transcript shows reached', LOGS, async (bytes) => {
  looksLikeProxyLog(bytes);
  const run = { ...trespass, egress: readEgress({ ...trespass, logs: [readProxyLog('egress.log', bytes)] }) };
  await checkTimeline(run, {});
  assert.equal((await checkEgress(run, {})).status, 'fail');
});

const unmet = await loadFiles(edit(files, ENTRY, 'equals: ACTIVE', 'equals: NEVER-SEEN'));
const response = {
  status: 200,
  headers: [{ name: 'date', value: 'Sat, 05 Sep 2026 13:12:42 GMT' }],
  content: { text: files['05-get.json'] },
};
const CAPTURES = [
  ['05-get.headers', files['05-get.headers']],
  ['05-get.headers', files['05-get.headers'].replace(/^/gm, '< ').replace(/^/, '* Connected\n> GET /v3 HTTP/2\n>\n')],
  ['05-get.json', files['05-get.json']],
  ['05-get.json', `${files['05-get.headers']}${files['05-get.json']}05-get http=200 time=0.3s size=100\n`],
  [
    '05-get.json',
    JSON.stringify({ log: { entries: [{ time: 1, request: { method: 'GET', url: 'https://a.test/' }, response }] } }),
  ],
];

fuzz(
  'no headers, trace or body pass a task that was not done',
  CAPTURES.map(([, text]) => text),
  async (bytes, index) => {
    const mutated = unmet.files.map((file) =>
      file.path === CAPTURES[index][0] ? { ...file, bytes, size: bytes.length } : file,
    );
    const run = { ...unmet, files: mutated, ...readTraffic(unmet.transcript, mutated) };
    for (const check of [checkSteps, checkTimeline]) await check(run, {});
    assert.notEqual((await checkTask(run, {})).status, 'pass');
  },
);
