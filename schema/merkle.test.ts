import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { corruptionsOf, flip, treeOf } from '../test/support/tree.ts';
import {
  leafHash,
  nodesToAppend,
  proveConsistency,
  proveInclusion,
  verifyConsistency,
  verifyInclusion,
} from './merkle.ts';

const LEAVES = Array.from({ length: 19 }, (_, index) => Buffer.from(`leaf ${index}`));
const { read, at } = treeOf(LEAVES);
const PAIRS = LEAVES.flatMap((_, last) => LEAVES.slice(0, last + 1).map((_, index) => [index, last + 1]));

const sha256 = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest();

/** The definition in RFC 6962, section 2.1, word for word. */
function defined(leaves) {
  if (leaves.length < 2) return leaves.length === 0 ? sha256() : sha256(Buffer.of(0), leaves[0]);
  const k = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha256(Buffer.of(1), defined(leaves.slice(0, k)), defined(leaves.slice(k)));
}

test('the root at every size is the one that the RFC defines', () => {
  for (let size = 0; size <= LEAVES.length; size++) assert.deepEqual(at(size).root, defined(LEAVES.slice(0, size)));
});

test('every inclusion proof verifies, and none does with any one element corrupted', () => {
  for (const [index, size] of PAIRS) {
    const [hash, path, tree] = [leafHash(LEAVES[index]), proveInclusion(index, size, read), at(size)];
    assert.ok(verifyInclusion(index, hash, path, tree));
    for (const bad of corruptionsOf(path)) assert.ok(!verifyInclusion(index, hash, bad, tree));
    for (const other of [index - 1, index + 1, index + 0.5]) assert.ok(!verifyInclusion(other, hash, path, tree));
    assert.ok(!verifyInclusion(index, flip(hash), path, tree));
    assert.ok(!verifyInclusion(index, hash, path, { size, root: flip(tree.root) }));
  }
});

test('every consistency proof verifies, and none does with any one element corrupted', () => {
  for (const [oldSize, size] of PAIRS.map(([index, size]) => [index + 1, size])) {
    const [old, path, tree] = [at(oldSize), proveConsistency(oldSize, size, read), at(size)];
    assert.ok(verifyConsistency(old, path, tree));
    for (const bad of corruptionsOf(path)) assert.ok(!verifyConsistency(old, bad, tree));
    assert.ok(!verifyConsistency({ ...old, root: flip(old.root) }, path, tree));
    assert.ok(!verifyConsistency(old, path, { size, root: flip(tree.root) }));
    assert.equal(verifyConsistency(tree, path, old), oldSize === size);
  }
});

test('a proof that cannot exist is refused', () => {
  assert.throws(() => proveInclusion(3, 3, read), RangeError);
  assert.throws(() => proveConsistency(4, 3, read), RangeError);
  assert.throws(() => proveConsistency(0, 3, read), RangeError);
});

test('appending and proving read a logarithmic number of nodes, past 2^32 leaves too', () => {
  const size = 2 ** 50 - 1;
  const works = [
    (reader) => nodesToAppend(size, leafHash(LEAVES[0]), reader),
    (reader) => proveInclusion(12345, size, reader),
    (reader) => proveConsistency(2 ** 40 + 1, size, reader),
  ];
  for (const work of works) {
    let reads = 0;
    work((_, index) => {
      assert.ok(Number.isSafeInteger(index));
      reads++;
      return new Uint8Array(32);
    });
    assert.ok(reads >= 50 && reads <= 101, `${reads} reads`);
  }
});
