import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { atPointer, equalJson, formatPointer, parseJson, parsePointer, stringifyJson } from './exact-json.ts';

const SEEDED = { seed: 4, numRuns: 300 };
const json = (text) => parseJson(text).value;

test('reads what JSON.stringify writes, compact or indented', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4, stringUnit: 'binary' }), fc.nat(2), (value, indent) => {
      assert.equal(stringifyJson(json(JSON.stringify(value, null, indent))), JSON.stringify(value));
    }),
    SEEDED,
  );
});

test('accepts exactly what JSON.parse accepts', () => {
  const token = fc.constantFrom(...'{ } [ ] , : "a" " \\ 1 0 - . e true nul … "\\x" "\t"'.split(' '), ' ');
  const valid = (text) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(fc.string({ unit: token, maxLength: 6 }), (text) => (parseJson(text) !== undefined) === valid(text)),
    { ...SEEDED, numRuns: 5000 },
  );
  for (const text of ['[1,]', '{"a":1,}', '[1 2]', '[,]', '{"a"}', '[…]']) assert.equal(parseJson(text), undefined);
});

test('numbers are equal by exact value', () => {
  for (const [a, b, equal] of [
    ['1.0', '1', true],
    ['1e2', '100', true],
    ['0.10', '1E-1', true],
    ['-0', '0.0', true],
    ['-1', '1', false],
    ['9007199254740993', '9007199254740992', false],
    ['1e99999999999999999998', '1e99999999999999999999', false],
    ['{"a":1,"b":[2.0]}', '{"b":[2],"a":1}', true],
    ['{"a":null}', '{"b":null}', false],
    ['"1"', '1', false],
  ]) {
    assert.equal(equalJson(json(a), json(b)), equal, `${a} and ${b}`);
  }
});

test('repeated keys are reported, however they are spelt', () => {
  assert.deepEqual(parseJson('{"a":[{"b/":1,"\\u0062/":2}]}').duplicates, ['/a/0/b~1']);
});

test('nesting is bounded', () => {
  assert.ok(parseJson('['.repeat(64) + ']'.repeat(64)));
  assert.equal(parseJson('['.repeat(65) + ']'.repeat(65)), undefined);
});

test('a string of a million escapes is read', () => {
  assert.equal(json(`"${'\\n'.repeat(1e6)}"`).length, 1e6);
});

test('pointers name members and items', () => {
  const root = json('{"a/b":{"~":[10,20]},"":null}');
  assert.equal(atPointer(root, '/a~1b/~0/1').text, '20');
  assert.equal(atPointer(root, '/'), null);
  assert.equal(atPointer(root, ''), root);
  for (const absent of ['/a~1b/~0/01', '/a~1b/~0/length', 'a', '/~2', '/constructor']) {
    assert.equal(atPointer(root, absent), undefined);
  }
  fc.assert(
    fc.property(fc.array(fc.string()), (keys) => assert.deepEqual(parsePointer(formatPointer(keys)), keys)),
    SEEDED,
  );
});

test('members that are not wanted are passed over', () => {
  const text = '{"a":[{"x":"]\\"}"},2],"b":{"c":1,"d":"}"},"e":-1,"b":{"c":3}}';
  const { value, duplicates } = parseJson(text, { only: json('{"b":{"c":0}}') });
  assert.equal(stringifyJson(value), '{"b":{"c":3}}');
  assert.deepEqual(duplicates, ['/b']);
});

test('a member of any shape is passed over to its very end', () => {
  const long = fc.array(fc.jsonValue({ maxDepth: 1 }), { minLength: 33, maxLength: 70 });
  const value = fc.oneof(fc.jsonValue({ depthSize: 'large', maxDepth: 6 }), long, fc.tuple(fc.tuple(long), long));
  const property = fc.property(value, fc.nat(2), (passed, indent) => {
    const text = JSON.stringify({ passed, kept: 1 }, null, indent);
    assert.equal(stringifyJson(parseJson(text, { only: json('{"kept":0}') }).value), '{"kept":1}');
  });
  fc.assert(property, SEEDED);
});
