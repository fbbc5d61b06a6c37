import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { cued } from './cues.ts';

test('a cued pattern has the matches of a global one, at either parity and at both ends of a text', () => {
  const pattern = /key\d*|tok(?:en)?/iy;
  const matchesIn = cued(['key', 'tok'], pattern);
  const placed = (matches) => Array.from(matches, ({ 0: text, index }) => [text, index]);
  const pieces = fc.array(fc.constantFrom('key', 'KEY', 'Tok', 'en', 'k', '1', ' ', '\xeb'));
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join('');
      assert.deepEqual(placed(matchesIn(text)), placed(text.matchAll(new RegExp(pattern, 'gi'))));
    }),
    { seed: 1, numRuns: 500 },
  );
});
