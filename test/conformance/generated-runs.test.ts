import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SHARED, scratch, shellIn } from '../support/cli.ts';

test("the reference generator's runs are verified, strictly, in a store and as bundles", () => {
  const home = scratch();
  execFileSync(process.execPath, [
    realpathSync(join(SHARED, 'tools/make-runs.mjs')),
    join(home, 'runs'),
    '--runs',
    '30',
    '--targets',
    '5',
    '--pages',
    '3',
  ]);
  const run = shellIn(home);
  const { runs } = run('archive', ...readdirSync(join(home, 'runs')).map((name) => `runs/${name}`), '--json').json;
  assert.deepEqual(
    runs.map(({ outcome }) => outcome),
    Array(30).fill('verified'),
  );
  assert.equal(run('audit', '--all', '--strict').status, 0);
  run('export', runs[7].run, '-o', 'run.car');
  assert.equal(run('audit', 'run.car', '--strict', '--expect', runs[7].run).status, 0);
});

for (const [name, rungs] of [
  ['stripe', 63],
  ['porkbun', 58],
]) {
  test(`${name}.md archives, exports and audits as incomplete`, () => {
    const run = shellIn(scratch());
    assert.equal(run('archive', join(SHARED, `corpus/transcripts/${name}.md`)).status, 0);
    assert.equal(run('export', `${name}@latest`, '-o', 'run.car').status, 0);
    const { status, json } = run('audit', 'run.car', '--json');
    assert.deepEqual([status, json.outcome, json.score], [3, 'incomplete', { rungs, total: null, published: null }]);
    assert.match(run('audit', 'run.car').stdout, /--entry[\s\S]*--rubric|--rubric[\s\S]*--entry/);
  });
}
