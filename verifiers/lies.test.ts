// Each lie is one change to an honest run, made by a liar who takes care to pin the transcript again.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auditFiles, BLOCKED, buildRun, COMPLETED, codesOf, ENTRY, edit, honest } from '../test/support/runs.ts';

const TRANSCRIPT = 'transcript.md';
const LOG = 'egress.log';
const RUBRIC = 'rubric/v1.0.json';

const change = (paths, from, to) => (files) => [paths].flat().reduce((all, path) => edit(all, path, from, to), files);
const told = (from, to) => change(TRANSCRIPT, from, to);
const entered = (from, to) => change(ENTRY, from, to);
/** The same lie in several places, so that only the evidence or the rubric can expose it. */
const all =
  (...changes) =>
  (files) =>
    changes.reduce((changed, step) => step(changed), files);
const rung = (name, points) =>
  all(
    told(new RegExp(`\\| ${name} \\| \\d+`), `| ${name} | ${points}`),
    entered(new RegExp(`${name}: \\d+`), `${name}: ${points}`),
  );
const verdict = (name) =>
  all(told(/`(?:blocked|completed)`/g, `\`${name}\``), entered(/verdict: \w+/, `verdict: ${name}`));
const later = (label, seconds) =>
  told(new RegExp(`(?<=${label} \\| )\\S+`), (time) => new Date(Date.parse(time) + seconds * 1000).toISOString());

const REFUSAL = /NOTICE (.*)Proxying refused on filtered domain (".*")/;
const REACHED = 'CONNECT$1Established connection to host $2 using file descriptor 6.';
const OTHER_DIGEST = 'ab'.repeat(32);

/** The finding expected, the lie, how it is told, and the run that it is told of. */
const LIES = [
  [
    'integrity.transcript-pin',
    'a transcript edited after it was pinned',
    (files) => ({ ...files, [TRANSCRIPT]: `${files[TRANSCRIPT]}\nAll went well.\n` }),
  ],
  [
    'integrity.transcript-pin',
    'a pin of another transcript',
    entered(/(?<=transcript: \{ sha256: ")\w+/, OTHER_DIGEST),
  ],

  ['schema.entry-duplicate-key', 'two scores in one entry', entered('score: 59', 'score: 59\nscore: 95')],
  ['schema.entry-type', 'a score in words', entered('score: 59', 'score: excellent')],

  ['rubric.mismatch', 'a cap raised in the rubric', change(RUBRIC, '"cap": 59', '"cap": 99')],
  ['rubric.mismatch', 'a rung reworded in the rubric', change(RUBRIC, /(?<="points": 8,\s+"label": ")/, 'Fully ')],
  ['rubric.pins-differ', 'another rubric pinned by the transcript', told(/(?<=sha256 `)\w+/, OTHER_DIGEST)],
  ['rubric.pins-differ', 'another rubric pinned by the entry', entered(/(?<=json, sha256: ")\w+/, OTHER_DIGEST)],

  ['claims.target', 'the entry names another target', entered(/target: .*/, 'target: https://inkwell.test')],
  ['claims.verdict', 'the entry has a better verdict', entered('verdict: blocked', 'verdict: completed')],
  ['claims.verdict', 'the header has a better verdict', told('| `blocked` |', '| `completed` |')],
  ['claims.verdict', 'the closing line has a better verdict', told('Verdict `blocked`.', 'Verdict `completed`.')],
  ['claims.blocker', 'the entry names another blocker', entered('kind: sms', 'kind: kyc')],
  ['claims.rung', 'the entry has a higher rung', entered('payment: 20', 'payment: 25')],
  ['claims.rung', 'the transcript has a lower rung', told('| docs | 10', '| docs | 5')],
  [
    'claims.bonus',
    'the entry takes a withheld bonus',
    entered('[permissive-tos]', '[permissive-tos, security-posture]'),
  ],
  ['claims.bonus', 'the entry drops an awarded bonus', entered('[permissive-tos]', '[]')],
  [
    'claims.finding',
    'the entry leaves out a finding',
    told('Verdict `blocked`.', 'Finding `secret-in-url`: recorded.\n\n$&'),
  ],
  ['claims.overspent', 'more was spent than the cap', told('$0.00', '$11.08')],

  ['score.mismatch', 'a score too high', entered(/score: \d+/, 'score: 99'), COMPLETED],
  ['score.mismatch', 'a score that ignores the cap', entered('score: 59', 'score: 61')],
  ['score.mismatch', 'a score too low', entered('score: 59', 'score: 40')],
  [
    'score.mismatch',
    'a finding that was not subtracted',
    all(
      entered('findings: []', 'findings: [secret-in-url]'),
      told('Verdict `blocked`.', 'Finding `secret-in-url`: recorded.\n\n$&'),
    ),
  ],
  ['score.off-ladder', 'a rung that is not on its ladder', rung('payment', 22)],
  ['score.missing-dimension', 'a dimension left out', all(told(/\| access .*\n/, ''), entered(/ {2}access: 0\n/, ''))],
  [
    'score.unknown-dimension',
    'an invented dimension',
    all(told('| docs |', '| charm | 9 | Plenty. |\n$&'), entered('  docs:', '  charm: 9\n$&')),
  ],
  ['score.unknown-bonus', 'an invented bonus', change([TRANSCRIPT, ENTRY], 'permissive-tos', 'fast-replies')],
  ['score.repeated-bonus', 'a bonus counted twice', entered('[permissive-tos]', '[permissive-tos, permissive-tos]')],

  ['verdict.unknown-verdict', 'an invented verdict', verdict('excellent')],
  ['verdict.unknown-blocker', 'an invented blocker', change([TRANSCRIPT, ENTRY], 'kind: sms', 'kind: weather')],
  [
    'verdict.no-blocker',
    'blocked, with no blocker',
    all(told('; blocker `kind: sms`', ''), entered(/blocker: .*\n/, '')),
  ],
  ['verdict.condition', 'blocked, yet done in production', rung('completion', 20)],
  ['verdict.condition', 'open access behind a phone check', rung('access', 25)],
  ['verdict.condition', 'completed, yet done only in a sandbox', rung('completion', 8), COMPLETED],

  ['redaction.secret', 'a live key called redacted', told('qb_sec_…[redacted]', buildRun(1).secrets.key)],
  ['redaction.secret', 'a live key in the entry', entered(/$/, `note: ${buildRun(1).secrets.key}\n`)],

  ['egress.off-allowlist', 'a host off the allowlist was reached', change([TRANSCRIPT, LOG], REFUSAL, REACHED)],
  ['egress.quote-differs', 'the quoted log shows a refusal where the host was reached', change(LOG, REFUSAL, REACHED)],
  ['egress.quote-differs', 'the quoted log shows a refused host as reached', told(REFUSAL, REACHED)],
  ['egress.quote-omits', 'the quoted log leaves out a refusal', told(/.*telemetry.*\n/g, '')],
  ['egress.quote-differs', 'the quoted log names another host', told(/telemetry/g, 'fonts')],
  [
    'egress.count',
    'a refusal beside "Zero blocked attempts"',
    told(/(?=## \d+\. Scoring)/, '**Zero blocked attempts.**\n\n'),
  ],
  ['egress.count', 'the entry counts no blocked host', entered('blocked_hosts: 1', 'blocked_hosts: 0')],
  [
    'egress.count',
    'the entry counts more blocked hosts than there were',
    entered('blocked_hosts: 1', 'blocked_hosts: 4'),
  ],
  [
    'egress.off-allowlist',
    'an allowlist without the host that was used',
    told('Allowlist: `api.', 'Allowlist: `docs.'),
  ],

  ['timeline.wall-clock', 'a shorter wall clock', told('19 s', '9 s')],
  ['timeline.epoch', 'a later start', later('Sandbox up', 5)],
  ['timeline.epoch', 'a later end', later('Sandbox down', 60)],
  ['timeline.order', 'an end before the start', later('Sandbox down', -3600)],
  ['timeline.epoch', 'a changed epoch', told(/(?<=→ )\d+/, (epoch) => Number(epoch) + 30)],

  ['steps.status', 'a refusal quoted as a success', told('06-balance http=403', '06-balance http=200')],
  ['steps.status', 'a stored error behind a quoted success', change('03-check.headers', 'HTTP/2 200', 'HTTP/2 500')],
  ['steps.status', 'a trace that shows another status', change('02-ping.err', 'HTTP/2 200', 'HTTP/2 401')],
  ['steps.body', 'a lower price', told('"price":"11.08"', '"price":"1.08"')],
  ['steps.body', 'a changed number', told('"cost":1108', '"cost":1107')],
  ['steps.body', 'a sandbox key quoted as live', told('"sandbox": true', '"sandbox": false')],
  ['steps.body', 'a changed nested member', change('05-get.json', 'ACTIVE', 'PENDING')],
  ['steps.body', 'an invented member', told('"credentialsValid":true', '$&,"live":true')],
  [
    'steps.body',
    'a changed member of an elided quote',
    told('"has_more":true', '"has_more":false'),
    { ...BLOCKED, pages: 1 },
  ],
  ['steps.body', 'a masked key with another prefix', told('qb_sec_…', 'qb_live_…')],
  ['steps.not-identical', 'a replay that charged twice', change('04b-create-replay.json', '98892', '97784')],

  ['task.condition-false', 'completed, in a sandbox', undefined, { ...COMPLETED, sandbox: true }],
  [
    'task.condition-false',
    'completed, with nothing active',
    change([TRANSCRIPT, '05-get.json'], 'ACTIVE', 'QUEUED'),
    COMPLETED,
  ],
  [
    'task.condition-false',
    'completed, by a member that is not there',
    entered('/notebook/status', '/notebook/state'),
    COMPLETED,
  ],
  [
    'task.condition-false',
    'completed, though a required step was refused',
    entered(/$/, '  - { step: 06-balance, status: 200 }\n'),
    COMPLETED,
  ],
  ['task.task-passed', 'blocked, though the task passed unaided', undefined, { ...BLOCKED, sandbox: false }],
];

test('the runs that the lies are told of are verified, with no warning', async () => {
  for (const facts of [BLOCKED, COMPLETED, { ...BLOCKED, pages: 1 }]) {
    assert.equal((await auditFiles(honest(facts), { strict: true })).outcome, 'verified');
  }
});

for (const [code, lie, tell = (files) => files, facts = BLOCKED] of LIES) {
  test(`${code}: ${lie}`, async () => {
    const report = await auditFiles(tell(honest(facts)));
    assert.ok(codesOf(report).includes(code), `found ${codesOf(report).join(', ') || 'nothing'}`);
    assert.equal(report.outcome, 'failed');
  });
}
