import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as library from '@ipld/dag-cbor';
import fc from 'fast-check';
import { decodeCbor, encodeCbor } from './cbor.ts';
import { CID, cidOf, codecOf } from './cid.ts';

const scalar = fc.oneof(
  fc.constantFrom(null, true, false, 23, 24, 255, 256, 65535, 65536, 2 ** 32 - 1, 2 ** 32, -24, -25),
  fc.maxSafeInteger(),
  fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀') }),
  fc.uint8Array(),
  fc.tuple(fc.constantFrom('raw', 'dag-cbor'), fc.uint8Array()).map(([codec, bytes]) => cidOf(codec, bytes)),
);
const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('', 'a', 'b', 'aa', 'é', 'zzz'), tie('value'), { noNullPrototype: true }),
  ),
}));

function inProfile(value) {
  if (value instanceof CID) return codecOf(value) !== undefined;
  if (typeof value === 'number' || typeof value === 'bigint') return Number.isSafeInteger(value);
  return typeof value !== 'object' || value === null || Object.values(value).every(inProfile);
}

/** What the library makes of bytes, if it would write that value with the same bytes. */
function byRoundTrip(bytes) {
  try {
    const value = library.decode(bytes);
    return inProfile(value) && Buffer.from(library.encode(value)).equals(bytes) ? { value } : undefined;
  } catch {
    return undefined;
  }
}

test('whatever is encoded decodes to itself', () => {
  const property = fc.property(values, (value) => assert.deepEqual(decodeCbor(encodeCbor(value)), { value }));
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('changed bytes are accepted just when they survive a round trip through the library', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), fc.array(fc.nat(255), { maxLength: 2 })), { maxLength: 2 });
  const property = fc.property(values, edits, (value, changes) => {
    const numbers = [...encodeCbor(value)];
    for (const [at, removed, added] of changes) numbers.splice(at % (numbers.length + 1), removed, ...added);
    const bytes = Uint8Array.from(numbers);
    const decoded = decodeCbor(bytes);
    assert.deepEqual('fault' in decoded ? undefined : decoded, byRoundTrip(bytes));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

const REFUSED = {
  '': /ends early/,
  '0000': /bytes follow its end/,
  1817: /longer than it need be/,
  '1900ff': /longer than it need be/,
  '1a0000ffff': /longer than it need be/,
  '1b00000000ffffffff': /longer than it need be/,
  '1b0020000000000000': /not a safe integer/,
  '3b001fffffffffffff': /not a safe integer/,
  fb3ff0000000000000: /not a safe integer/,
  f7: /unknown simple value/,
  '9f00ff': /indefinite length/,
  '9b001fffffffffffff': /ends early/,
  '5b001fffffffffffff': /ends early/,
  '63eda080': /not UTF-8/,
  a10000: /a map key of the wrong type/,
  a2616100616100: /map key "a" is repeated/,
  a262616100616200: /out of order/,
  c100: /unknown tag 1/,
  d82a00: /a link of the wrong type/,
  d82a450001550000: /not CIDv1 with sha2-256/,
  [`${'81'.repeat(100_000)}00`]: /nests deeper than 64/,
};

test('each fault is named', () => {
  for (const [hex, fault] of Object.entries(REFUSED))
    assert.match(decodeCbor(Buffer.from(hex, 'hex')).fault, fault, hex.slice(0, 20));
});

test('`__proto__` is a key like any other, and a byte order mark is text', () => {
  const { value } = decodeCbor(Buffer.from('\xa1\x69__proto__\x63\xef\xbb\xbf', 'latin1'));
  assert.deepEqual(Object.entries(value), [['__proto__', '\ufeff']]);
});
