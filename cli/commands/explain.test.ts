import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { suppose } from '../../rubric/what-if.ts';
import { BECAUSE, citing } from '../../test/support/because.ts';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { honest, writeRun } from '../../test/support/runs.ts';
import { inEntry } from '../../test/support/tables.ts';

const home = scratch();
const probeseal = shellIn(home);
writeRun(join(home, 'run'), honest());

test('shows the way from rungs to band', () => {
  const { status, stdout } = probeseal('explain', 'run');
  assert.equal(status, 0);
  assert.match(
    stdout,
    /payment +20 +of 25 +Prepaid credit\n.*rungs +58\n.*\+3.*cap +59 +applies.*capped at 59\n +band +unverified/s,
  );
});

test('marks a what-if as one', () => {
  const { stdout } = probeseal('explain', 'run', '--set', 'docs=5', '--set', 'permissive-tos=no');
  assert.match(
    stdout,
    /^WHAT IF docs 10 → 5, permissive-tos awarded → withheld.*score 53\n.*The run itself scores 59/s,
  );
});

test('says when the published score is not the one explained', () => {
  writeRun(join(home, 'forged'), inEntry('score: 59', 'score: 95'));
  const { status, json } = probeseal('explain', 'forged', '--json');
  assert.deepEqual([status, json.total, json.published, json.failed], [1, 59, 95, ['score']]);
});

test('refuses a damaged bundle', () => {
  const bundle = join(home, 'run.car');
  probeseal('export', 'run', '-o', bundle);
  writeFileSync(bundle, readFileSync(bundle, 'latin1').replace('score: 59', 'score: 95'), 'latin1');
  const { status, stdout, stderr } = probeseal('explain', bundle);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /is damaged/);
});

test('shows the bytes that each point cites, and says which cite none', () => {
  const { docs, ...because } = BECAUSE;
  writeRun(join(home, 'cited'), citing(because));
  const { stdout } = probeseal('explain', 'cited');
  assert.match(
    stdout,
    /Prepaid credit\n +holds: 03-check \/price equals "11.08"\n +03-check.json.*"price": ?«"11.08"»/,
  );
  assert.match(stdout, /docs +10 .*\n +cites no evidence\n/);
  assert.match(stdout, /blocker sms .*\n.*\n.*«Claim the sandbox first.»/);
  const { rungs } = probeseal('explain', 'cited', '--set', 'access=25', '--json').json;
  assert.deepEqual([rungs[0].proof, rungs[1].proof[0].cited.text, rungs[4].proof], [null, '"11.08"', []]);
});

test('a point whose evidence says otherwise is shown as false, and exits 1', () => {
  writeRun(join(home, 'false'), citing({ payment: [{ step: '03-check', path: '/price', equals: '0' }] }));
  const { status, stdout } = probeseal('explain', 'false');
  assert.equal(status, 1);
  assert.match(stdout, /false: 03-check \/price equals "0"\n.*«"11.08"».*fails its audit on basis/s);
});

test('a rung can be set by its id', () => {
  const rubric = JSON.parse(honest()['rubric/v1.0.json']);
  rubric.dimensions.docs.rungs.find(({ points }) => points === 5).id = 'Prose only';
  const [{ rungs }] = suppose(rubric, { rungs: new Map() }, ['docs=prose-only']);
  assert.equal(rungs.get('docs'), 5);
});
