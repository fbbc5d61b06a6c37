import assert from 'node:assert/strict';
import { test } from 'node:test';
import { looksLikeEntry, looksLikeRubric } from '../evidence/roles/documents.ts';
import { TextFile } from '../schema/text.ts';
import { ENTRY, honest, RUBRIC } from '../test/support/runs.ts';
import { readEntry } from './entry.ts';

const read = (text) => readEntry('e.yaml', Buffer.from(text));
const [digits, exponent] = [`00${'1'.repeat(62)}`, `12e${'3'.repeat(61)}`];

const HONEST = {
  'blocker: null\nfindings:\nscore: ~': {},
  'blocker: none\nverdict: TODO': {},
  'blocker: sms': { blocker: { kind: 'sms' } },
  'slug: 1.10\nprobe: { date: 2026-09-05 }': { slug: '1.10', probe: { date: '2026-09-05' } },
  [`rubric: { sha256: ${digits} }`]: { rubric: { sha256: digits } },
  [`rubric: { sha256: ${exponent} }`]: { rubric: { sha256: exponent } },
  'score: "59"': { score: 59 },
  'pass_when: [{ step: 5, equals: null }]': { pass_when: [{ step: 5, equals: null }] },
  'notes: [kept]': { notes: ['kept'] },
  '': {},
};

for (const [text, value] of Object.entries(HONEST)) {
  test(`reads ${JSON.stringify(text)}`, () => {
    assert.deepEqual(read(text).faults, []);
    assert.deepEqual(read(text).value, value);
  });
}

test('a fault names its line and key, and voids that key alone', () => {
  const { value, faults } = read('slug: a\npass_when:\n  - { step: 1 }\n  - { step: 2, exists: maybe }');
  assert.deepEqual(value, { slug: 'a' });
  assert.deepEqual(
    faults.map(({ message, place }) => [place.line, message]),
    [[4, '`pass_when.1.exists` must be true or false, and is "maybe"']],
  );
});

test('names the essential keys that it lacks', () => {
  assert.deepEqual(read('verdict: ok\nrubric: v2').lacks, ['slug', 'dimensions', 'rubric.sha256']);
});

const ROLES = [
  ['claim.yml', honest()[ENTRY], 'entry'],
  ['claim.json', '{"slug":"a","verdict":"b","dimensions":{}}', 'entry'],
  ['entries/a.yaml', 'name: A\nresult: fine', 'entry'],
  ['scale.json', JSON.stringify(RUBRIC), 'rubric'],
  ['rubric/v2.json', '{"weights":[1]}', 'rubric'],
  ['rubric.yaml', 'weights: [1]', 'rubric'],
  ['mine.json', JSON.stringify({ ...RUBRIC, restates: digits }), 'other'],
  ['README.md', honest()[ENTRY], 'other'],
  ['entries/README.md', 'note: one a target', 'other'],
  ['entries/schema.json', '{"properties":{"slug":{}}}', 'other'],
  ['scan.json', '{"slug":"a","target":"b","verdict":"clean","score":3}', 'other'],
  ['box.json', '{"slug":"ladder","dimensions":{"height":2},"rungs":9}', 'other'],
  ['audit.json', '{"run":"b","target":"a","verdict":"blocked","rubric":"c","score":{}}', 'other'],
];

for (const [path, text, role] of ROLES) {
  test(`${path} looks like: ${role}`, () => {
    const file = new TextFile(path, Buffer.from(text));
    assert.deepEqual([looksLikeEntry(file), looksLikeRubric(file)], [role === 'entry', role === 'rubric']);
  });
}
