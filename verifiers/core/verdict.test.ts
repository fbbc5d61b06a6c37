import { BLOCKED, COMPLETED, ENTRY, honest, RUBRIC, without } from '../../test/support/runs.ts';
import { inEntry, inTranscript, testCheck } from '../../test/support/tables.ts';
import { checkVerdict } from './verdict.ts';

const rubric = { ...RUBRIC, partial: true };

testCheck(checkVerdict, {
  'a blocked run': ['pass', honest()],
  'a completed run': ['pass', honest(COMPLETED)],
  'another letter case': ['pass', inEntry('blocked\nblocker: { kind: sms }', 'Blocked\nblocker: SMS')],
  'an unknown verdict': ['fail unknown-verdict', inEntry('verdict: blocked', 'verdict: constructor')],
  'an unknown blocker': ['fail unknown-blocker', inEntry('kind: sms', 'kind: moat')],
  'no blocker': ['fail no-blocker', inEntry(/^blocker.*\n/m, '')],
  'a rung too low for the verdict': ['fail condition', inEntry('completion: 20', 'completion: 8', honest(COMPLETED))],
  'a rung too high for the verdict': ['fail condition', inEntry('completion: 8', 'completion: 20')],
  'a rung too high for the blocker': ['fail condition', inEntry('access: 0', 'access: 25')],
  'a blocker beside a passed task': [
    'pass needless-blocker',
    honest({ ...COMPLETED, blocker: 'sms', rungs: { ...COMPLETED.rungs, access: 0 } }),
  ],
  'a hinted blocker that the rungs rule out': [
    'unchecked',
    without(
      inTranscript('blocker `kind: sms`', 'a mild `kyc` of sorts', inTranscript('| access | 0', '| access | 15')),
      ENTRY,
    ),
  ],
  'a rung left out': ['unchecked', inEntry('  access: 0\n', '')],
  'a lone transcript whose blocker is not read': [
    'unchecked',
    without(inTranscript('blocker `kind: sms`', 'a phone'), ENTRY),
  ],
  'a blocker that a partial rubric lacks': ['unchecked not-restated', honest({ ...BLOCKED, rubric, blocker: 'moat' })],
  'no rubric': ['unchecked', without(honest(), 'rubric/v1.0.json')],
});
