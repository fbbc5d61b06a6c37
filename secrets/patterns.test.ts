import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { eachMatch } from './patterns.ts';

test('eachMatch finds what matchAll does, even if the pattern is used meanwhile', () => {
  const patterns = fc.constantFrom(/a+(?<rest>b)?/g, /a*/g, /a*/gu, /(?<=b)|$/gm, /\S/gu);
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\u{1f511}', '\ud83d') });
  const property = fc.property(patterns, texts, (pattern, text) => {
    const found = Array.from(eachMatch(pattern, text), (match) => {
      assert.equal(pattern.lastIndex, 0);
      pattern.test('ba');
      return match;
    });
    assert.deepEqual(found, [...text.matchAll(pattern)]);
  });
  fc.assert(property, { seed: 21, numRuns: 300 });
});
