import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { LIMITS } from '../../schema/limits.ts';
import { exactJson, readDocument } from './document.ts';

const read = (text) => readDocument('d', Buffer.from(text));
const laughs = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}]`).join('\n');

const REFUSED = {
  'a repeated key': ['a: 1\nb:\n  c: 1\n  "c": 2', 'duplicate-key', 4],
  'a repeated key in JSON, however it is spelled': ['{"a": "x:\\"",\n"\\u0061": 2}', 'duplicate-key', 2],
  'a key repeated through an alias': ['&k a: 1\n*k : 2', 'duplicate-key', 2],
  'an open bracket': ['a: 1\nb: [1,\nc: 2', 'syntax', 3],
  'two documents': ['a: 1\n---\na: 2', 'syntax', 2],
  'deep YAML': ['['.repeat(50_000), 'limit', 1],
  'deep JSON': [`${'{"a":'.repeat(70)}1${'}'.repeat(70)}`, 'limit', 1],
  'an alias that holds itself': ['a: &a [*a, *a]', 'limit', 1],
  'aliases that multiply': [`k0: &k0 [x]\n${laughs}`, 'limit', 1],
  'too many aliases': [`a: &a 1\nb: [${'*a, '.repeat(101)}]`, 'limit', 2],
  'too many bytes': [' '.repeat(LIMITS.documentBytes + 1), 'limit', 1],
};

for (const [name, [text, kind, line]] of Object.entries(REFUSED)) {
  test(`refuses ${name}`, () => {
    const { value, faults } = read(text);
    assert.equal(value, undefined);
    assert.deepEqual(
      faults.map((fault) => [fault.kind, fault.place.line]),
      [[kind, line]],
    );
  });
}

test('names the slip behind a syntax error', () => {
  assert.match(read('```yaml\na: 1\n```').faults[0].message, /Markdown fence/);
  assert.match(read('// note\n{"a": 1}').faults[0].message, /comment/);
  assert.match(read('a:\u00a01\nb: 2').faults[0].message, /no-break space/);
});

test('reads comments, markers, merges and dates as people mean them', () => {
  const { value } = read(
    '%YAML 1.1\n---\n# note\nbase: &b { on: no }\nuse: { <<: *b, date: 2026-09-05 } # more\n---\n',
  );
  assert.deepEqual(value, { base: { on: 'no' }, use: { on: 'no', date: '2026-09-05' } });
});

test('`__proto__` is a key like any other', () => {
  for (const text of ['__proto__: { a: 1 }', '{"__proto__": {"a": 1}}'])
    assert.deepEqual(Object.entries(read(text).value), [['__proto__', { a: 1 }]]);
});

test('places a value, or its nearest parent, in YAML and JSON alike', () => {
  for (const text of ['\na:\n  b:\n    - 1\n    - 2', '{\r\n\t"a": {\r\n\t\t"b": [\r\n1,\r\n2]}}']) {
    assert.equal(read(text).place(['a', 'b', 1]).line, 5);
    assert.equal(read(text).place(['a', 'absent']).line, 2);
  }
});

test('gives numbers exactly as they were written', () => {
  const document = read('a: { n: [9007199254740993, 1.10, +007, 0x10], s: "5" }');
  assert.equal(exactJson(document, ['a']), '{"n":[9007199254740993,1.10,7,16],"s":"5"}');
  assert.equal(exactJson(document, ['constructor']), undefined);
});

test('any data reads back the same from JSON and from YAML', () => {
  const data = fc
    .dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }))
    .map((value) => JSON.parse(JSON.stringify(value)));
  const property = fc.property(data, (value) => {
    assert.deepEqual(read(JSON.stringify(value)).value, value);
    assert.deepEqual(read(stringify(value, { merge: true })).value, value);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('any text gives a value or a fault', () => {
  const token = fc.constantFrom(...'[]{}:,-?#|>"\'!%\t\n a1', '&a ', '*a ', '<<: ', '---\n');
  const property = fc.property(fc.array(token, { maxLength: 30, size: 'max' }), (tokens) => {
    const { value, faults } = read(tokens.join(''));
    assert.equal(value === undefined, faults.length > 0);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
