import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { ENTRY, edit, honest, without, writeRun } from '../../test/support/runs.ts';

const home = scratch();
const probeseal = shellIn(home);
const forged = edit(honest(), ENTRY, 'score: 59', 'score: 95');
const SCORE_LINE = forged[ENTRY].split('\n').indexOf('score: 95') + 1;
writeRun(`${home}/good`, honest());
writeRun(`${home}/a forged#run`, forged);
writeRun(`${home}/bare`, without(honest(), ENTRY));
writeRun(`${home}/repository`, { [ENTRY]: honest()[ENTRY].replace(/(?<=^reference_task: ).*/m, '"[a](b) {0}"') });
probeseal('archive', 'good');

const resultsOf = ({ json }) =>
  json.runs[0].results.map(({ ruleId, level, locations: [{ physicalLocation: at }] }) =>
    [ruleId, level, at.artifactLocation.uri, at.region.startLine].join(' '),
  );

test('several runs give the worst outcome, and the findings that decide it', () => {
  const { status, json } = probeseal('audit', 'quillbase@latest', 'a forged#run', 'bare', '--json');
  assert.deepEqual([status, ...json.runs.map(({ outcome }) => outcome)], [1, 'verified', 'failed', 'incomplete']);
  const { stdout } = probeseal('audit', 'good', 'a forged#run');
  assert.match(stdout, /\[score\.mismatch\][\s\S]*2 runs: 1 verified, 0 incomplete, 1 failed/);
  assert.equal(probeseal('audit', 'good', 'bare', '--markdown').status, 3);
});

test('a run that is not there does not stop the others, and flags for one run are refused', () => {
  const { status, json } = probeseal('audit', 'nowhere', 'good', '--json');
  assert.deepEqual([status, json.runs[0].error.code, json.runs[1].outcome], [2, 'not-found', 'verified']);
  assert.equal(probeseal('audit', 'good', 'bare', '--published', `good/${ENTRY}`, '--json').json.error.code, 'usage');
  assert.equal(probeseal('audit', '--all', '--published', `good/${ENTRY}`, '--json').json.error.code, 'usage');
});

test("SARIF puts a folder's findings on their lines, and says when an audit is incomplete", () => {
  const failed = probeseal('audit', 'a forged#run', '--sarif');
  assert.deepEqual([failed.status, failed.json.version], [1, '2.1.0']);
  assert.ok(resultsOf(failed).includes(`score.mismatch error a%20forged%23run/${ENTRY} ${SCORE_LINE}`));
  assert.equal(resultsOf(probeseal('audit', 'bare', '--sarif'))[0], 'audit.incomplete warning bare 1');
  assert.deepEqual(resultsOf(probeseal('audit', '--all', '--sarif')), []);
});

test('text from an entry is no link or placeholder in SARIF', () => {
  const gate = probeseal('audit', '--all', '--published', 'repository', '--sarif');
  assert.deepEqual([gate.status, ...resultsOf(gate)], [1, `claims.published error repository/${ENTRY} 3`]);
  assert.ok(gate.json.runs[0].results[0].message.text.includes('Claimed: \\[a\\](b) {{0}}.'));
});
