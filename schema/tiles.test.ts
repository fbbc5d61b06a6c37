import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { treeOf } from '../test/support/tree.ts';
import { toUtf8 } from './bytes.ts';
import { leafHash } from './merkle.ts';
import { decodeEntryBundle, encodeTile, newTiles, tilePath } from './tiles.ts';

const paths = (size, since = 0) => [...newTiles(size, since)].map(tilePath);

test('names tiles as the specification does', () => {
  assert.equal(tilePath({ level: 0, index: 1234067, width: 256 }), 'tile/0/x001/x234/067');
  assert.equal(tilePath({ level: 'entries', index: 1000, width: 8 }), 'tile/entries/x001/000.p/8');
  assert.deepEqual(paths(256), ['tile/entries/000', 'tile/0/000', 'tile/1/000.p/1']);
  const hashes = paths(70_000).filter((path) => !path.includes('entries'));
  assert.equal(hashes.length, 273 + 4);
  assert.deepEqual(hashes.slice(-4), ['tile/0/273.p/112', 'tile/1/000', 'tile/1/001.p/17', 'tile/2/000.p/1']);
});

test('the new tiles are exactly those that the earlier log lacked', () => {
  const sizes = fc.oneof(fc.nat(70_000), fc.constantFrom(0, 255, 256, 257, 65_535, 65_536));
  const property = fc.property(sizes, sizes, (a, b) => {
    const [since, size] = [Math.min(a, b), Math.max(a, b)];
    const had = new Set(paths(since));
    assert.deepEqual(
      paths(size, since),
      paths(size).filter((path) => !had.has(path)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a tile holds leaf hashes, and the one above it the roots of full tiles', () => {
  const leaves = Array.from({ length: 300 }, (_, index) => toUtf8(`leaf ${index}`));
  const { read, at } = treeOf(leaves);
  const bytes = (level, index, width) => Buffer.from(encodeTile({ level, index, width }, leaves, read));
  assert.deepEqual(bytes(0, 1, 44), Buffer.concat(leaves.slice(256).map(leafHash)));
  assert.deepEqual(bytes(1, 0, 1), Buffer.from(at(256).root));
  assert.equal(bytes('entries', 1, 2).toString(), '\0\x08leaf 256\0\x08leaf 257');
});

test('an entry bundle decodes only at its own width and length', () => {
  const property = fc.property(fc.array(fc.uint8Array({ maxLength: 300, size: 'max' }), { minLength: 1 }), (leaves) => {
    const width = leaves.length;
    const bytes = encodeTile({ level: 'entries', index: 0, width }, leaves, assert.fail);
    assert.deepEqual(decodeEntryBundle(bytes, width), leaves);
    assert.equal(decodeEntryBundle(bytes, width + 1), undefined);
    assert.equal(decodeEntryBundle(bytes, width - 1), undefined);
    assert.equal(decodeEntryBundle(bytes.subarray(0, -1), width), undefined);
  });
  fc.assert(property, { seed: 1 });
});
