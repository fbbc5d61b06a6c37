import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auditFiles, COMPLETED, ENTRY, findingOf, honest, RUBRIC, sha256, without } from '../../test/support/runs.ts';
import { inEntry, inTranscript, outside, testCheck } from '../../test/support/tables.ts';
import { checkScore } from './score.ts';

const PATH = 'rubric/v1.0.json';
const otherShape = '{"weights":[25,25,20,20,10]}';
const [pin, restates] = [sha256(honest()[PATH]), sha256(otherShape)];
const foreign = { ...inEntry(pin, restates, inTranscript(pin, restates)), [PATH]: otherShape };
const restated = (more = {}) => ({ restatement: outside({ ...RUBRIC, restates, ...more }) });

testCheck(checkScore, {
  'a blocked run': ['pass', honest()],
  'a completed run': ['pass', honest(COMPLETED)],
  'a score that ignores the cap': ['fail mismatch', inEntry('score: 59', 'score: 61')],
  'a missing dimension': ['fail missing-dimension', inEntry('  docs: 10\n', '')],
  'an unknown dimension': ['fail unknown-dimension', inEntry('  docs: 10\n', '$&  constructor: 1\n')],
  'a rung off its ladder': ['fail off-ladder', inEntry('docs: 10', 'docs: 9')],
  'an unknown bonus': ['fail unknown-bonus', inEntry('[permissive-tos]', '[__proto__]')],
  'a repeated bonus': ['fail repeated-bonus', inEntry('[permissive-tos]', '[permissive-tos, Permissive-TOS]')],
  'an unknown finding': ['fail unknown-finding', inEntry('findings: []', 'findings: [rude]')],
  'a repeated finding': ['fail repeated-finding', inEntry('findings: []', 'findings: [secret-in-url, secret-in-url]')],
  'no published score': ['unchecked unpublished', inEntry('score: 59\n', '')],
  'a score in the transcript alone': [
    'fail mismatch',
    without(inTranscript('| Mode', '| Score | 61 |\n| Mode'), ENTRY),
  ],
  'a rung still to be judged': ['unchecked', without(inTranscript('| docs | 10', '| docs | TODO'), ENTRY)],
  'a bonus still to be judged': ['unchecked', without(inTranscript(': withheld', ': TODO'), ENTRY)],
  'no rubric': ['unchecked', without(honest(), PATH)],
  'a rubric in another shape': ['unchecked other-shape', foreign],
  "the publisher's own restatement": [
    'unchecked other-shape',
    { ...foreign, 'rubric/ours.json': JSON.stringify({ ...RUBRIC, restates }) },
  ],
  "the auditor's restatement": ['pass', foreign, restated()],
  "a forged score under the auditor's restatement": [
    'fail mismatch',
    inEntry('score: 59', 'score: 61', foreign),
    restated(),
  ],
  'a partial restatement': ['unchecked not-restated', foreign, restated({ partial: true, bonuses: {} })],
});

test('a wrong score is given with its place and arithmetic', async () => {
  const { claimed, computed, file, line, hint } = findingOf(
    await auditFiles(inEntry('score: 59', 'score: 61')),
    'score.mismatch',
  );
  assert.deepEqual([claimed, computed, file, line], ['61', '59', ENTRY, 17]);
  assert.match(hint, /58 \+ 3 = 61, capped at 59/);
});
