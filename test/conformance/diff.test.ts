import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { probeseal, SHARED } from '../support/cli.ts';

const [stripe, porkbun] = ['stripe', 'porkbun'].map((name) => join(SHARED, `corpus/transcripts/${name}.md`));

test('the two real transcripts differ in a rung, a bonus, the blocker and their hosts', () => {
  assert.equal(probeseal(['diff', stripe, porkbun]).status, 2);
  const { status, json } = probeseal(['diff', stripe, porkbun, '--force', '--json']);
  const of = (...kinds) =>
    json.changes.filter(({ kind }) => kinds.includes(kind)).map(({ subject, from, to }) => [subject, from, to]);
  assert.equal(status, 1);
  assert.deepEqual(of('verdict', 'blocker', 'score', 'rubric', 'rung', 'bonus', 'finding'), [
    ['blocker', 'kyc', 'sms'],
    ['payment', 25, 20],
    ['security-posture', true, false],
  ]);
  assert.deepEqual(of('egress'), [
    ['access.stripe.com', 'blocked', null],
    ['ai.stripe.com', 'allowed', null],
    ['api.porkbun.com', null, 'allowed'],
    ['api.stripe.com', 'allowed', null],
    ['dashboard.stripe.com', 'allowed', null],
    ['errors.stripe.com', 'blocked', null],
    ['packages.example.org', 'allowed', null],
    ['r.stripe.com', 'blocked', null],
  ]);
  assert.deepEqual([json.from.rungs, json.to.rungs, json.from.score, json.score.points], [63, 58, null, null]);
});

test('each real transcript equals itself', () => {
  for (const path of [stripe, porkbun]) assert.equal(probeseal(['diff', path, path]).status, 0);
});
