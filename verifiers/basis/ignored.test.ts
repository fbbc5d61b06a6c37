import assert from 'node:assert/strict';
import { test } from 'node:test';
import { audit } from '../../operations/audit.ts';
import { BLOCKED, checkOf, ENTRY, FORMAT_1, honest } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';
import { fullCheck, inEntry, testCheck } from '../../test/support/tables.ts';

const CITED = '{ blocker: [{ step: 02-ping, status: 200 }] }';
const beside = (text, path = 'cites.yaml') => ({ ...honest(), [path]: text });
const misspelt = (key) => inEntry(/$/, `${key}: ${CITED}\n`);

const CASES = {
  'letters swapped in the entry': ['not-applicable ignored', misspelt('becuase')],
  'a capital in the entry': ['not-applicable ignored', misspelt('Because')],
  'another spelling of pass_when': ['not-applicable ignored', beside('passWhen: [{ step: a, status: 200 }]')],
  'a misspelt key in a file of conditions': ['not-applicable ignored', beside(`becase: ${CITED}`)],
  'an extra key in a file of conditions': ['not-applicable ignored', beside(`because: ${CITED}\nnote: hello`)],
  'a sound file of conditions': ['pass', beside(`because: ${CITED}`)],
  'a response with such a key': ['not-applicable', beside('{"because":"it is late","id":1}', 'answer.json')],
  'an unrelated key in the entry': ['not-applicable', misspelt('drafts')],
  'another entry': ['not-applicable', beside(honest({ ...BLOCKED, cites: true }, 2)[ENTRY], 'entries/other.yaml')],
};
const inFormat2 = Object.entries(CASES).map(([name, told]) => [
  name,
  [...told, { manifest: { version: 2, secretRules: 1 } }],
]);
testCheck(fullCheck('basis'), {
  ...Object.fromEntries(inFormat2),
  'format 1': ['not-applicable', misspelt('becuase'), { manifest: FORMAT_1 }],
});

test('the warning names the key and its line, and neither it nor the core changes the outcome', async () => {
  const folder = folderOf(beside(`because: ${CITED}\nnote: hello`));
  const [full, core] = [await audit(folder), await audit(folder, { core: true })];
  const [{ message, file, line }] = checkOf(full, 'basis').findings;
  assert.match(message, /it has `note`$/);
  assert.deepEqual([file, line, full.outcome, checkOf(core, 'basis').findings], ['cites.yaml', 2, 'verified', []]);
});
