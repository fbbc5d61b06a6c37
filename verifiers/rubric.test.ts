import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auditFiles, findingOf, honest, RUBRIC, sha256, without } from '../test/support/runs.ts';
import { appended, fullCheck, inEntry, inTranscript, outside, testCheck } from '../test/support/tables.ts';

const PATH = 'rubric/v1.0.json';
const text = honest()[PATH];
const [pin, other] = [sha256(text), sha256('other')];
const bare = without(honest(), PATH);

testCheck(fullCheck('rubric'), {
  'a shortened pin': ['pass unpinned', inTranscript(/(?<=sha256 `\w{8})\w{52}/, '…')],
  'a shortened pin of another rubric': [
    'fail unpinned pins-differ',
    inTranscript(/(?<=sha256 `)\w{60}/, '01234567...'),
  ],
  'an honest run': ['pass', honest()],
  'pins in upper case': ['pass', inEntry(pin, pin.toUpperCase(), inTranscript(pin, pin.toUpperCase()))],
  'a changed rubric': ['fail mismatch', { ...honest(), [PATH]: text.replace('59', '99') }],
  'a wrong rubric beside the sealed one': ['fail mismatch', honest(), { rubric: outside('{}') }],
  'pins that differ': ['fail pins-differ', inTranscript(pin, other)],
  'a second header with another pin': [
    'fail pins-differ',
    appended(`| | |\n|---|---|\n| Verdict | blocked |\n| Rubric | ${other} |`),
  ],
  'no rubric': ['unchecked missing', bare],
  "the auditor's rubric": ['pass', bare, { rubric: outside(text) }],
  'a shortened pin in the transcript': ['pass unpinned', inTranscript(pin, `${pin.slice(0, 8)}…`)],
  'no pin at all': ['unchecked unpinned', inEntry(/^rubric:.*\n/m, '', inTranscript(pin, ''))],
  'a restatement of something else': [
    'unchecked restatement missing',
    bare,
    { restatement: outside({ ...RUBRIC, restates: other }) },
  ],
});

test('a pin that fails only through line ends says so', async () => {
  const report = await auditFiles({ ...honest(), [PATH]: text.replaceAll('\n', '\r\n') });
  assert.match(findingOf(report, 'rubric.mismatch').message, /line ends were converted to CRLF/);
});
