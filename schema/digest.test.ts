import assert from 'node:assert/strict';
import { test } from 'node:test';
import { digestChunks, digestChunksSync } from './digest.ts';

/** From FIPS 180-4's examples, and of no bytes. */
const ABC = { size: 3, sha256: 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad' };
const EMPTY = { size: 0, sha256: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855' };

test('bytes come to the same digest however they are cut', async () => {
  const cuts = [[], [''], ['', ''], ['abc'], ['', 'abc'], ['abc', ''], ['a', 'bc'], ['a', 'b', '', 'c']];
  for (const pieces of cuts) {
    const [chunks, expected] = [pieces.map((piece) => Buffer.from(piece)), pieces.join('') ? ABC : EMPTY];
    assert.deepEqual([digestChunksSync(chunks), await digestChunks(chunks)], [expected, expected], pieces.join('|'));
  }
});
