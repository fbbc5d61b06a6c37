import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { ownRepository, SHAPES } from '../../test/support/own-shapes.ts';
import { COMPLETED, honest, RUBRIC, writeRun } from '../../test/support/runs.ts';
import { plainStore } from '../../test/support/stores.ts';

const home = scratch();
const probeseal = shellIn(home);
writeRun(join(home, 'a'), honest());
writeRun(join(home, 'b'), honest(COMPLETED, 2));
const reweighted = structuredClone(RUBRIC);
reweighted.dimensions.access.rungs.at(-1).points = 22;
writeRun(home, {
  'reweighted.json': JSON.stringify(reweighted),
  'next.json': JSON.stringify({ ...RUBRIC, verdicts: { blocked: { cap: 50 } } }),
  'bad.yaml': 'name: x\nmax: lots',
});
// This store deflates nothing, so a test can damage a run by editing the database's bytes.
cpSync(await plainStore(), join(home, '.probeseal'), { recursive: true });
probeseal('archive', 'a', 'b');
const database = join(home, '.probeseal', 'probeseal.db');

test('rescores every run, names those it cannot, and changes nothing', () => {
  const before = readFileSync(database);
  const { status, stdout } = probeseal('rescore', '--all', '--rubric', 'next.json');
  assert.equal(status, 0);
  assert.match(
    stdout,
    /blocked +59 +50 +−9 .*\n.*completed +98 +\? +cannot score: the rubric has no verdict `completed`/,
  );
  assert.match(stdout, /2 runs: 1 lower, 1 that it cannot score/);
  assert.ok(before.equals(readFileSync(database)));
});

test('rescores one folder', () => {
  const [{ from, to }] = probeseal('rescore', 'a', '--rubric', 'next.json', '--json').json.runs;
  assert.deepEqual([from, to], [59, 50]);
});

test('follows a rung whose points changed, in the table and in the spreadsheet', () => {
  const { status, stdout } = probeseal('rescore', '--all', '--rubric', 'reweighted.json');
  assert.equal(status, 0);
  assert.match(stdout, /completed +98 +95 +−3 +access 25 → 22/);
  const lines = probeseal('rescore', '--all', '--rubric', 'reweighted.json', '--csv').stdout.split('\n');
  assert.match(lines[0], /,blocker,score,band,new score,new band,points,.*,rung\.access,/);
  assert.match(lines[2], /,completed,,98,[\w -]+,95,[\w -]+,-3,.*,22,20,20,20,10$/);
  assert.equal(probeseal('rescore', '--latest', '--rubric', 'reweighted.json', '--json').json.runs.length, 1);
});

test('exits 3 if it can score no run', () => {
  assert.equal(probeseal('rescore', 'b', '--rubric', 'next.json').status, 3);
});

test('refuses a rubric that is not in shape, with each fault', () => {
  const { status, stderr } = probeseal('rescore', 'a', '--rubric', 'bad.yaml');
  assert.equal(status, 2);
  assert.match(stderr, /bad\.yaml cannot score a run.*line 2: `max` must be a whole number/s);
});

test('names a damaged run, and rescores the rest', async () => {
  const store = await plainStore();
  probeseal('archive', 'a', 'b', '--store', store);
  const file = join(store, 'probeseal.db');
  writeFileSync(file, readFileSync(file, 'latin1').replaceAll('score: 98', 'score: 99'), 'latin1');
  const { status, json } = probeseal('rescore', '--all', '--store', store, '--rubric', 'next.json', '--json');
  assert.deepEqual([status, json.runs.length, json.unreadable[0].error.code], [1, 1, 'damaged']);
});

test("follows a rung by its id in an index's own rubric, though its words changed too", () => {
  const [shape] = Object.values(SHAPES);
  const rubric = structuredClone(shape.rubric);
  for (const { rungs } of Object.values(rubric.dimensions)) for (const rung of rungs) rung.id = `r${rung.points}`;
  const files = ownRepository({ ...shape, rubric });
  Object.assign(rubric.dimensions.payment.rungs[2], { points: 12, criterion: 'Reworded' });
  const repository = writeRun(scratch(), files);
  const own = shellIn(repository);
  own('init');
  writeRun(repository, { 'next.json': JSON.stringify(rubric) });
  const [{ to, reweighted }] = own('rescore', 'runs/quillbase', '--rubric', 'next.json', '--json').json.runs;
  assert.deepEqual([to, reweighted], [53, [{ dimension: 'payment', from: 20, to: 12 }]]);
});

test('says how rungs carry over, when one does not', () => {
  const renamed = structuredClone(RUBRIC);
  renamed.dimensions.access.rungs.splice(-1, 1, { points: 22 });
  writeRun(home, { 'renamed.json': JSON.stringify(renamed) });
  const { stdout } = probeseal('rescore', 'b', '--rubric', 'renamed.json');
  assert.match(stdout, /25 is not a rung.*carries over by its `id` or `label`/s);
  assert.doesNotMatch(probeseal('rescore', 'b', '--rubric', 'next.json').stdout, /carries over/);
});
