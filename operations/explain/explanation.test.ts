import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ENTRY, honest, loadFiles, RUBRIC, without } from '../../test/support/runs.ts';
import { inTranscript } from '../../test/support/tables.ts';
import { rescoreWith } from '../rescore/rescoring.ts';
import { explainScore } from './explanation.ts';

const actual = await loadFiles(inTranscript(': withheld.', ': withheld — no contact is given.'));
const draft = await loadFiles(without(inTranscript('| docs | 10', '| docs | TODO'), ENTRY));

test('gives each line its wording and its reason', () => {
  const { rungs, bonuses, total, published, band, whatIf } = explainScore(actual);
  assert.deepEqual([rungs[1].label, rungs[1].reason], ['Prepaid credit', 'Prepaid credit.']);
  assert.deepEqual(
    [bonuses[1].id, bonuses[1].counted, bonuses[1].reason],
    ['security-posture', false, 'no contact is given.'],
  );
  assert.deepEqual([total, published, band, whatIf], [59, 59, 'unverified', null]);
});

for (const [settings, total, objections] of [
  ['Docs=5', 56, 0],
  ['permissive-tos=withheld finding.secret-in-url=yes', 48, 0],
  ['access=25', 59, 1],
  ['verdict=completed completion=20 access=25', 98, 0],
  ['blocker=none', 59, 1],
]) {
  test(`what if ${settings}`, () => {
    const supposed = explainScore(actual, settings.split(' '));
    assert.deepEqual([supposed.total, supposed.objections.length, supposed.whatIf.actual], [total, objections, 59]);
  });
}

test('a supposed rung does not borrow the real reason, and can finish a draft', () => {
  assert.equal(explainScore(actual, ['docs=5']).rungs[4].reason, null);
  assert.deepEqual([explainScore(draft).total, explainScore(draft, ['docs=0']).total], [null, 51]);
});

test('a setting that the rubric cannot take is refused with the choices', () => {
  const hints = {
    'docs=7': /0, 5 or 10/,
    docs: /NAME=VALUE/,
    'constructor=1': /access/,
    'verdict=x': /completed or blocked/,
    'secret-in-url=9': /=yes/,
  };
  for (const [setting, hint] of Object.entries(hints))
    assert.throws(() => explainScore(actual, [setting]), { code: 'usage', hint });
});

test('with no rubric there are rungs, but no total and no what-if', async () => {
  const bare = await loadFiles(without(honest(), 'rubric/v1.0.json'));
  const { rungTotal, total, objections } = explainScore(bare);
  assert.deepEqual([rungTotal, total, objections], [58, null, []]);
  assert.throws(() => explainScore(bare, ['docs=5']), { code: 'usage', hint: /--rubric/ });
});

test('rescoring gives a new total, or says why there is none', () => {
  const under = (change, assessment = actual) => {
    const { to, objections } = rescoreWith(assessment.assessment, { ...RUBRIC, ...change });
    return [to, ...objections];
  };
  assert.deepEqual(under({ verdicts: { blocked: { cap: 40 } } }), [40]);
  assert.deepEqual(under({ blockers: {} }), [59, 'the rubric has no blocker `sms`']);
  assert.deepEqual(under({ bonuses: {} }), [null, 'the rubric has no bonus `permissive-tos`']);
  assert.deepEqual(under({}, draft), [null, 'the run gives no finished judgement']);
});
