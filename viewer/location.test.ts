import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { fragmentOf, parseFragment } from './location.ts';

const OWN = ['first', 'second'];
const plain = (value) => JSON.parse(JSON.stringify(value));

test('an address is read as it was written, whatever the page holds', () => {
  const number = fc.option(fc.nat(), { nil: undefined });
  const spot = fc.record({
    file: fc.string({ unit: 'grapheme' }),
    line: number,
    offset: number,
    length: number,
    from: number,
  });
  const names = fc.uniqueArray(fc.stringMatching(/^bafy[a-z2-7]{8}(?:-2)?$/), { minLength: 1, maxLength: 2 });
  const property = fc.property(names, fc.option(spot, { nil: undefined }), fc.nat(), (runs, place, side) => {
    const address = place ? { runs, open: { ...place, run: runs[side % runs.length] } } : { runs, section: 'score' };
    assert.deepEqual(plain(parseFragment(new URL(fragmentOf(address), 'file:///page.html').hash, OWN)), plain(address));
  });
  fc.assert(property, { seed: 1 });
});

test("an older page's link, which names no run, is about the page's own", () => {
  assert.deepEqual(plain(parseFragment('#file=a.md&line=8', OWN).open), { run: 'first', file: 'a.md', line: 8 });
  assert.deepEqual(plain(parseFragment('#file=a.md&run=1', OWN)), { runs: OWN, open: { run: 'second', file: 'a.md' } });
  assert.deepEqual(parseFragment('#score', OWN), { runs: OWN, section: 'score' });
});

test('any fragment gives at most two runs, and opens a file of one of them', () => {
  const piece = fc.constantFrom('compare=', 'run=', 'file=', 'line=', '&', '..', 'a', 'b', '7', '%', '=', '-1');
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    const { runs, open } = parseFragment(`#${pieces.join('')}`, OWN);
    assert.ok(runs.length > 0 && runs.length <= 2 && (!open || runs.includes(open.run)));
  });
  fc.assert(property, { seed: 1, numRuns: 2000, examples: [[['file=', 'a', '&', 'run=', '7']]] });
});
