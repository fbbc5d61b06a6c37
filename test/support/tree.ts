// A Merkle tree held in memory.
import { leafHash, nodesToAppend, treeRoot } from '../../schema/merkle.ts';

/** `read` is its NodeReader, and `at(size)` its state when it had that many leaves. */
export function treeOf(leaves) {
  const nodes = new Map();
  const read = (level, index) => nodes.get(`${level}/${index}`);
  leaves.forEach((leaf, at) => {
    for (const { level, index, hash } of nodesToAppend(at, leafHash(leaf), read)) nodes.set(`${level}/${index}`, hash);
  });
  return { read, at: (size = leaves.length) => ({ size, root: treeRoot(size, read) }) };
}

/** A copy of `bytes` with one bit changed. */
export const flip = (bytes, at = 0, bit = 1) =>
  Uint8Array.from(bytes, (byte, index) => (index === at ? byte ^ bit : byte));

/** Every way to spoil a proof in one place: each hash changed, dropped, doubled or cut, and one hash too many. */
export const corruptionsOf = (path) => [
  ...path.flatMap((hash, at) => [
    path.with(at, flip(hash)),
    path.toSpliced(at, 1),
    path.toSpliced(at, 0, hash),
    path.with(at, hash.subarray(1)),
  ]),
  [...path, new Uint8Array(32)],
];
