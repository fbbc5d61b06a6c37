import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { BLOCKED, RUBRIC } from '../test/support/runs.ts';
import { readRubric } from './read.ts';
import { score } from './score.ts';
import partial from './shipped/partial-restatement.json' with { type: 'json' };

const judged = ({ rungs, ...rest } = {}) => ({
  ...BLOCKED,
  findings: [],
  ...rest,
  rungs: new Map(Object.entries({ ...BLOCKED.rungs, ...rungs })),
});
const read = (rubric) => readRubric('r', Buffer.from(typeof rubric === 'string' ? rubric : JSON.stringify(rubric)));
const best = { access: 25, payment: 25, completion: 20 };
const worst = { payment: 0, interface: 0, completion: 0, docs: 0 };

const ARITHMETIC = [
  ['58 + 3 = 61, capped at 59', 'unverified', {}],
  ['58', 'unverified', { bonuses: [] }],
  ['58 + 3 − 10 = 51', 'unverified', { findings: ['secret-in-url'] }],
  ['100 + 3 = 103, held to the maximum of 100', 'exemplary', { verdict: 'Completed', rungs: best }],
  ['0 + 3 − 10 = -7, raised to 0', 'unverified', { rungs: worst, findings: ['secret-in-url'] }],
  ['58 + ?, no total', null, { bonuses: ['constructor'] }],
  ['58 + 3 = 61, no total', null, { verdict: 'toString' }],
  ['55 + 3 = 58, no total', null, { rungs: { docs: 7 } }],
];

for (const [arithmetic, band, change] of ARITHMETIC) {
  test(arithmetic, () => {
    const card = score(RUBRIC, judged(change));
    assert.deepEqual([card.arithmetic, card.band], [arithmetic, band]);
  });
}

test('the total is the bounded sum, whatever the names and numbers', () => {
  const points = fc.nat(60);
  const names = fc.uniqueArray(fc.constantFrom('a', 'b', 'constructor', 'valueof', 'é'), { minLength: 1 });
  const property = fc.property(
    names,
    points,
    points,
    points,
    points,
    points,
    (dimensions, rung, bonus, finding, max, cap) => {
      const rubric = {
        max,
        dimensions: Object.fromEntries(dimensions.map((name) => [name, { rungs: [{ points: rung }] }])),
        bonuses: { up: { points: bonus } },
        findings: { down: { points: finding } },
        verdicts: { fine: { cap } },
      };
      const rungs = new Map(dimensions.map((name) => [name.toUpperCase(), rung]));
      const { total } = score(rubric, { verdict: 'fine', rungs, bonuses: ['up'], findings: ['down'] });
      assert.equal(total, Math.max(0, Math.min(rung * dimensions.length + bonus - finding, max, cap)));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('the shipped rubrics are valid, and the partial one gives no total', () => {
  assert.deepEqual(read(stringify(RUBRIC)).rubric, RUBRIC);
  assert.deepEqual(read(partial).rubric, partial);
  assert.equal(score(partial, judged({ bonuses: [] })).total, null);
});

test('a rubric in another shape says why', () => {
  const why = (change) =>
    read({ ...RUBRIC, ...change })
      .faults.map(({ message }) => message)
      .join();
  assert.match(why({ max: 99.5 }), /`max` must be a whole number/);
  assert.match(why({ max: null }), /`max` is null, which only a partial/);
  assert.match(why({ bonuses: { a: { points: null } } }), /`bonuses.a.points` is null/);
  assert.match(why({ verdicts: { a_b: {}, 'A-B': {} } }), /only in case or separator/);
});
