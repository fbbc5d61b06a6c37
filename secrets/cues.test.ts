import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { cued } from './cues.ts';

test('a cued pattern has the matches of a global one, at either parity and at both ends of a text', () => {
  const pattern = /key\d*|token|toke\d|a much longer cue/iy;
  const matchesIn = cued(['key', 'toke', 'token', 'a much longer cue'], pattern);
  const placed = (matches) => Array.from(matches, ({ 0: text, index }) => [text, index]);
  const pieces = fc.array(
    fc.constantFrom('key', 'KEY', 'Tok', 'en', 'e', 'k', 'a much longer', ' cue', '1', ' ', '\xeb'),
  );
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join('');
      assert.deepEqual(placed(matchesIn(text)), placed(text.matchAll(new RegExp(pattern, 'gi'))));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a text that is nothing but cues has room for them all', () => {
  const patterns = Array.from({ length: 5 }, () => cued(['zzz'], /zzz/y));
  for (const matchesIn of patterns) assert.equal(matchesIn('z'.repeat(300_000)).length, 100_000);
});
