import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { formatPointer } from '../../schema/exact-json.ts';
import { valueAt } from '../document/document.ts';
import { select } from './select.ts';

const ROOT = { axes: { a: { levels: [0, 5] }, 'b/c': { levels: [1, null] } } };
const values = (...args) => select(ROOT, ...args).map(({ value }) => value);

test('a star takes each item, a final # its key, and a null is no value', () => {
  assert.deepEqual(values('/axes/*/levels/*'), [0, 5, 1]);
  assert.deepEqual(values('/axes/*#'), ['a', 'b/c']);
  assert.deepEqual(values('/axes/b~1c/levels/0'), [1]);
  for (const pointer of ['/constructor', '/axes/a/levels/length', '/axes/a/levels/0/*'])
    assert.deepEqual(values(pointer), []);
});

test('a pointer keeps to the item of an anchor that starts as it does', () => {
  const [, second] = select(ROOT, '/axes/*#');
  assert.deepEqual(values('/axes/*/levels/*', [second]), [1]);
  assert.deepEqual(values('/*/*/levels/*', [second]), [0, 5, 1]);
});

test('each match is the value at its keys', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), fc.integer({ min: 1, max: 3 }), (root, depth) => {
      for (const { keys, value } of select(root, '/*'.repeat(depth)))
        assert.equal(valueAt(root, keys), value, formatPointer(keys));
    }),
    { seed: 1 },
  );
});
