import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadRun } from '../evidence/load.ts';
import { encodeCbor } from '../schema/cbor.ts';
import { LIMITS } from '../schema/limits.ts';
import { asBundle, auditFiles, checkOf, ENTRY, findingOf, honest, sealFiles, without } from '../test/support/runs.ts';
import { appended, fullCheck, inEntry, inTranscript, testCheck } from '../test/support/tables.ts';
import { auditRun } from './audit.ts';

testCheck(fullCheck('schema'), {
  'an honest run': ['pass', honest()],
  'an entry that does not parse': ['fail entry-syntax', inEntry('findings: []', 'findings: [')],
  'a repeated key': ['fail entry-duplicate-key', inEntry('score: 59', 'score: 59\nscore: 99')],
  'an entry nested too deeply': ['fail entry-limit', inEntry('[]', '['.repeat(99))],
  'a word for a number': ['fail entry-type', inEntry('score: 59', 'score: high')],
  'a fraction': ['fail entry-type', inEntry('docs: 10', 'docs: 9.5')],
  'an entry that is a list': ['fail entry-type', { ...honest(), [ENTRY]: '- a' }],
  'a number in quotes': ['pass quoted-number', inEntry('score: 59', 'score: "59"')],
  "another index's entry": ['pass entry-shape', { ...honest(), [ENTRY]: 'name: a\nverdict: { ok: true }' }],
  'no header': ['pass', inTranscript(/\| \| \|\n[\s\S]*?\n\n/, '')],
  'a scoring table in a comment': ['pass', inTranscript(/\| dimension[\s\S]*?\n\n/, '<!--\n$&-->\n')],
  'too much markup': ['fail transcript-limit', appended('# a\n'.repeat(LIMITS.transcriptMarks))],
  'no transcript': ['unchecked no-transcript', without(honest(), 'transcript.md')],
  'two files that could be the entry': [
    'pass role',
    { ...without(honest(), ENTRY), 'a.yml': honest()[ENTRY], 'b.yml': honest()[ENTRY] },
  ],
});

test('a wrong type is placed by file, line and key', async () => {
  const { file, line, message } = findingOf(await auditFiles(inEntry('docs: 10', 'docs: ten')), 'schema.entry-type');
  assert.deepEqual(
    [file, line, message],
    [ENTRY, 14, 'in the entry, `dimensions.docs` must be a whole number, and is "ten"'],
  );
});

test('an invalid manifest fails', async () => {
  const source = { ...asBundle(await sealFiles(honest())), manifestBytes: encodeCbor({ version: 1 }) };
  findingOf(await auditRun(await loadRun(source)), 'schema.manifest');
});

for (const [path, ids] of Object.entries({
  'transcript.md': ['schema', 'claims'],
  [ENTRY]: ['schema', 'claims', 'score'],
  'rubric/v1.0.json': ['rubric', 'score', 'verdict'],
})) {
  test(`a damaged ${path} leaves ${ids.join(', ')} unchecked`, async () => {
    const source = asBundle(await sealFiles(honest()));
    const readUnverified = (file) => (file.path === path ? [Buffer.from('x')] : source.readUnverified(file));
    const report = await auditRun(await loadRun({ ...source, readUnverified }));
    for (const id of ids) assert.equal(checkOf(report, id).status, 'unchecked', id);
    assert.equal(checkOf(report, ids[0]).summary, `${path} is damaged`);
  });
}
