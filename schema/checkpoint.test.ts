import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { keyOf, seedOf } from '../test/support/signing.ts';
import { flip } from '../test/support/tree.ts';
import { fromUtf8, toBase64, toUtf8 } from './bytes.ts';
import { checkpointSigner, decodeCheckpoint, readCheckpoint, signCheckpoint } from './checkpoint.ts';
import { signNote } from './note.ts';

const [key, other] = [keyOf('one'), keyOf('two')];
const state = { origin: 'probeseal/test', size: 12, root: seedOf('root') };
const signed = signCheckpoint(state, key);

test('a checkpoint reads back as it was signed', () => {
  const states = fc.record({
    origin: fc.stringMatching(/^[\w./-]+$/),
    size: fc.integer({ min: 1, max: Number.MAX_SAFE_INTEGER }),
    root: fc.uint8Array({ minLength: 32, maxLength: 32 }),
  });
  const property = fc.property(states, (given) => {
    const { value } = decodeCheckpoint(signCheckpoint(given, key));
    assert.deepEqual([value.origin, value.size, value.root], [given.origin, given.size, given.root]);
    assert.equal(checkpointSigner(value, [other.publicKey, key.publicKey]), key.publicKey);
  });
  fc.assert(property, { seed: 6, numRuns: 30 });
});

test('no change to any byte of a checkpoint verifies', () => {
  const bytes = toUtf8(signed);
  for (let at = 0; at < bytes.length; at++) {
    const { value } = decodeCheckpoint(fromUtf8(flip(bytes, at)));
    assert.equal(value && checkpointSigner(value, [key.publicKey]), undefined, `byte ${at}`);
  }
});

test("a witness's signature is ignored", () => {
  const cosignature = signNote('any\n', 'witness.test', other).split('\n\n')[1];
  assert.equal(checkpointSigner(decodeCheckpoint(signed + cosignature).value, [key.publicKey]), key.publicKey);
});

test('each malformed checkpoint is refused for its own cause', () => {
  const root = toBase64(state.root);
  const note = (text) => signNote(text, 'log', key);
  const cases = [
    [note(`log\n012\n${root}\n`), /second line/],
    [note(`log\n0\n${root}\n`), /second line/],
    [note(`log\n9007199254740992\n${root}\n`), /second line/],
    [note('log\n12\nAAAA\n'), /third line/],
    [note(`\n12\n${root}\n`), /empty line/],
    [note(`lo\tg\n12\n${root}\n`), /control character/],
    [`log\n12\n${root}\n`, /does not end in/],
    [signed.replace('—', '-'), /signatures is malformed/],
    [signed + `${signed.split('\n\n')[1]}`.repeat(100), /more than 100/],
  ];
  for (const [text, fault] of cases) assert.match(decodeCheckpoint(text).fault, fault);
});

test('a kept checkpoint is read however it was saved', () => {
  const copies = [
    signed.trim(),
    `\n${signed}\n`,
    signed.replaceAll('\n', ' \r\n'),
    Buffer.from(`\ufeff${signed}`, 'utf16le'),
  ];
  for (const copy of copies) assert.equal(readCheckpoint({ path: 'kept', bytes: Buffer.from(copy) }).signed, signed);
  assert.throws(() => readCheckpoint({ path: 'kept', bytes: Buffer.from('') }), { code: 'invalid', file: 'kept' });
});
