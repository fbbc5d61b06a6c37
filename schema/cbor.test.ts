import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { decodeCbor, encodeCbor } from './cbor.ts';
import { cidOf } from './cid.ts';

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

test('whatever is encoded decodes to itself', () => {
  const property = fc.property(values, (value) => assert.deepEqual(decodeCbor(encodeCbor(value)), { value }));
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('changed bytes are refused with a fault, or are the one encoding of their value', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), fc.array(fc.nat(255), { maxLength: 2 })), { maxLength: 2 });
  const property = fc.property(values, edits, (value, changes) => {
    const numbers = [...encodeCbor(value)];
    for (const [at, removed, added] of changes) numbers.splice(at % (numbers.length + 1), removed, ...added);
    const bytes = Uint8Array.from(numbers);
    const decoded = decodeCbor(bytes);
    if ('fault' in decoded) assert.match(decoded.fault, /^it /);
    else assert.deepEqual(Uint8Array.from(encodeCbor(decoded.value)), bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

const REFUSED = {
  '': /not find any content/,
  '0000': /too many terminals/,
  1817: /more bytes than necessary/,
  '1900ff': /more bytes than necessary/,
  '1a0000ffff': /more bytes than necessary/,
  '1b00000000ffffffff': /more bytes than necessary/,
  '1b0020000000000000': /not a safe integer/,
  '3b001fffffffffffff': /not a safe integer/,
  fb3ff8000000000000: /not a safe integer/,
  fb3ff0000000000000: /not in canonical/,
  f7: /not in canonical/,
  '9f00ff': /indefinite length/,
  '9b001fffffffffffff': /not enough entries/,
  '5b001fffffffffffff': /not enough data/,
  '63eda080': /not in canonical/,
  a10000: /non-string keys/,
  a2616100616100: /repeat map key "a"/,
  a262616100616200: /not in canonical/,
  c100: /tag not supported/,
  d82a00: /Invalid CID/,
  d82a450001550000: /not CIDv1 with sha2-256/,
  [`${'81'.repeat(65)}00`]: /nests deeper than 64/,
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
