// What a verdict rests on: the profile, the conditions, captures and agents' logs.
import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { readTraffic } from '../../evidence/steps/steps.ts';
import { auditCore } from '../../verifiers/core/audit.ts';
import { loadCoreRun } from '../../verifiers/core/load.ts';
import { CODEX_OPENING, claudeCall, claudeSays, codexCall, jsonl } from '../support/agent-logs.ts';
import { captureFiles } from '../support/captures.ts';
import { seal } from '../vectors/make/bundle.ts';
import { ACTIVE, BECAUSE, ORDER, run } from '../vectors/make/runs.ts';
import { fuzz } from './fuzzing.ts';

const audit = async (files) => auditCore(await loadCoreRun(seal(files), {}, String));

const rubric = { axes: { access: [0, 10], docs: [0, 10] }, ceiling: 9 };
const entry = (pins) => ({ pins, result: 'done', marks: { access: 10, docs: 10 }, total: 25, check: [ACTIVE] });
const profile = {
  entries: [
    {
      ...{ 'rubric.sha256': '/pins/rubric', 'transcript.sha256': '/pins/transcript', verdict: '/result' },
      ...{ 'dimensions.name': '/marks/*#', 'dimensions.points': '/marks/*', score: '/total', pass_when: '/check' },
    },
  ],
  rubrics: [{ 'dimensions.name': '/axes/*#', 'rungs.points': '/axes/*/*', 'cap.points': '/ceiling' }],
  rules: { passed: ['done'], cap: 'below' },
};
const raised = run({ entry, rubric });
assert.equal((await audit({ ...raised, 'probeseal.yaml': stringify(profile) })).outcome, 'failed');

fuzz('no profile verifies a raised score', [stringify(profile), JSON.stringify(profile)], async (bytes) => {
  assert.notEqual((await audit({ ...raised, 'probeseal.yaml': bytes })).outcome, 'verified');
});

const conditions = { because: { ...BECAUSE, outage: [{ url: 'https://*/docs', header: 'sunset', exists: false }] } };
const [cited, bare] = [run(), run({ entry: { verdict: 'skipped' }, steps: {} })];

fuzz(
  'no conditions raise a level past the evidence',
  [stringify(conditions), JSON.stringify(conditions)],
  async (bytes) => {
    assert.notEqual((await audit({ ...cited, 'conditions.yaml': bytes })).level, 'recorded');
    assert.notEqual((await audit({ ...bare, 'conditions.yaml': bytes })).level, 'evidenced');
  },
);

const captures = captureFiles([{ step: '01-order', ...ORDER, body: ORDER.body.replace('active', 'queued') }]);
const [unmet, paths] = [run({ steps: captures }), Object.keys(captures)];

fuzz('no capture passes a task that was not done', Object.values(captures), async (bytes, index) => {
  assert.notEqual((await audit({ ...unmet, [paths[index]]: bytes })).outcome, 'verified');
});

const [CLAIM, COMMAND, OUTPUT] = ['I placed the order', 'curl -i https://api.acme.test/v1/orders', 'HTTP/2 403\n\n{}'];
const LOGS = [
  jsonl(claudeSays(CLAIM), claudeCall(1, COMMAND, OUTPUT), claudeCall(2, 'false', 'Exit code 1', true)),
  jsonl(
    CODEX_OPENING,
    { type: 'event_msg', payload: { type: 'agent_message', message: CLAIM } },
    codexCall(
      1,
      'shell',
      { command: ['bash', '-lc', COMMAND] },
      JSON.stringify({ output: OUTPUT, metadata: { exit_code: 0 } }),
    ),
  ),
];

function exchangesIn(bytes) {
  const file = { path: 'session.jsonl', role: 'other', state: 'intact', size: bytes.length, masks: [], bytes };
  return readTraffic(undefined, [file]).exchanges;
}
for (const log of LOGS) assert.equal(exchangesIn(Buffer.from(log))[0].status, 403);

fuzz("every answer in an agent's log lies within that log", LOGS, (bytes) => {
  for (const { body, headers } of exchangesIn(bytes)) {
    for (const { offset, length } of [...(body ? [body.span] : []), ...headers.map(({ place }) => place)]) {
      assert.ok(offset >= 0 && length >= 0 && offset + length <= bytes.length, `${offset}+${length}`);
    }
  }
});
