import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { masksFit } from '../../../schema/manifest.ts';
import { composeMasks } from './masks.ts';

const MASKED = -1;
const length = fc.integer({ min: 1, max: 6 });
const edits = fc.array(fc.record({ skip: fc.nat(5), replaces: length, length }), { maxLength: 6 });

/** Each cell is the offset that it had at first, or `MASKED`. */
function apply(cells, wanted) {
  const [masked, masks] = [[], []];
  let at = 0;
  for (const { skip, replaces, length } of wanted) {
    if (at + skip + replaces > cells.length) break;
    masked.push(...cells.slice(at, at + skip));
    masks.push({ offset: masked.length, length, replaces, rule: 'any' });
    masked.push(...Array(length).fill(MASKED));
    at += skip + replaces;
  }
  return { cells: [...masked, ...cells.slice(at)], masks };
}

test('composed masks cover just what either pass masked, and lead back to the raw offsets', () => {
  const raw = Array.from({ length: 40 }, (_, at) => at);
  const property = fc.property(edits, edits, (one, two) => {
    const first = apply(raw, one);
    const second = apply(first.cells, two);
    const masks = composeMasks(first.masks, second.masks);
    assert.ok(masksFit({ masks, size: second.cells.length, original: { size: raw.length } }));
    const inOnePass = masks.map((mask, at) => {
      const before = masks[at - 1] ?? { offset: 0, length: 0 };
      return { ...mask, skip: mask.offset - before.offset - before.length };
    });
    assert.deepEqual(apply(raw, inOnePass).cells, second.cells);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
