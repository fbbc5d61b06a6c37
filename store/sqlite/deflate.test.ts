import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { collect } from '../../schema/bytes.ts';
import { createRandom } from '../../test/support/runs.ts';
import { deflateChunks, deflateIfShorter, inflate, inflateIfShorter } from './deflate.ts';

const random = createRandom('deflate');
const TEXT = Buffer.from(Array.from({ length: 30_000 }, (_, line) => `line ${line} of a capture\n`).join(''));
const NOISE = random.bytes(600_000);
const whole = (chunks) => Buffer.concat([...chunks]);
const inflated = (bytes, size) =>
  whole(inflate({ size: bytes.length, read: (at, length) => bytes.subarray(at, at + length) }, size));

test('a row gives back its bytes, and is never longer than they are', () => {
  const size = fc.oneof(fc.nat(1000), fc.nat(600_000), fc.constantFrom(2 ** 18 - 1, 2 ** 18, 2 ** 18 + 1, 2 ** 19));
  const property = fc.property(fc.constantFrom(TEXT, NOISE, gzipSync(TEXT)), size, (source, length) => {
    const plain = source.subarray(0, length);
    const held = deflateIfShorter(plain);
    assert.ok(held.length <= plain.length && whole(inflateIfShorter(held, plain.length)).equals(plain));
  });
  fc.assert(property, { seed: 21, numRuns: 60 });
});

test('a file is ordinary gzip, however its bytes arrive and even if they do not shrink', async () => {
  for (const plain of [TEXT, NOISE]) {
    const packed = await collect(deflateChunks([plain.subarray(0, 7), new Uint8Array(), plain.subarray(7)]));
    assert.ok(gunzipSync(packed).equals(plain) && inflated(packed, plain.length).equals(plain));
  }
});

test('whatever is longer than stated, cut short or followed by more comes out short', () => {
  const packed = deflateIfShorter(TEXT);
  const cases = {
    'one byte longer': [packed, TEXT.length - 1],
    'longer by whole members': [packed, 2 ** 18],
    'cut short': [packed.subarray(0, -1), TEXT.length],
    'followed by more': [Buffer.concat([packed, Buffer.of(0)]), TEXT.length],
    'one long member': [gzipSync(TEXT), TEXT.length],
    'empty members': [Buffer.concat(Array(100).fill(gzipSync(''))), TEXT.length],
  };
  for (const [name, [bytes, size]] of Object.entries(cases)) assert.ok(inflated(bytes, size).length < size, name);
});

test('no damage throws, or yields more than the stated size', () => {
  const plain = TEXT.subarray(0, 5000);
  const packed = deflateIfShorter(plain);
  const property = fc.property(fc.nat(packed.length - 1), fc.nat(255), (at, value) => {
    assert.ok(inflated(Buffer.from(packed).fill(value, at, at + 1), plain.length).length <= plain.length);
  });
  fc.assert(property, { seed: 21, numRuns: 300 });
});
