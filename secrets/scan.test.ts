import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { FILE_ENCODINGS, TEXT_ENCODINGS } from '../test/support/encodings.ts';
import { createRandom } from '../test/support/runs.ts';
import { b64, errorsOf, fold, maskedText, redactAll, scanOf } from '../test/support/secrets.ts';
import { CORE_BYTES } from './decode/windows.ts';

const g = createRandom('scan');
const secret = g.alnum(40);
const leak = `api_key=${secret}`;

test('a finding gives the line and the byte of the value, and never the value', () => {
  const text = `é\r\n\x1b[1mtwo\x1b[0m\r\n  ${leak}\r\n`;
  for (const encoding of ['utf8', 'utf16le']) {
    const bytes = Buffer.from(text, encoding);
    const [finding, ...rest] = errorsOf(bytes);
    assert.deepEqual([finding.line, finding.offset, rest], [3, bytes.indexOf(Buffer.from(secret, encoding)), []]);
    assert.ok(!JSON.stringify(finding).includes(secret.slice(0, 6)));
  }
});

test('a secret is found under any two encodings of text and any of a file, and what is stored is clean', () => {
  const text = fc.constantFrom(...Object.keys(TEXT_ENCODINGS));
  const file = fc.constantFrom(...Object.keys(FILE_ENCODINGS));
  return fc.assert(
    fc.asyncProperty(text, text, file, async (inner, outer, saved) => {
      // Colour is put on last, and two gzips in base64 inside an archive pass the limit on layers.
      fc.pre(!(inner === 'colour' && outer === 'colour') && !(inner === outer && inner.includes('gzip')));
      const bytes = FILE_ENCODINGS[saved](TEXT_ENCODINGS[outer](TEXT_ENCODINGS[inner](leak)));
      assert.deepEqual(
        errorsOf(bytes).map(({ rule }) => rule),
        ['named-value'],
      );
      const [stored] = await redactAll({ file: bytes });
      assert.equal(stored.why, undefined);
      assert.deepEqual(errorsOf(stored.bytes), []);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a token is found, and masked whole, wherever a line breaks it', async () => {
  const token = ['ghp', g.alnum(36)].join('_');
  const box = (text) => fold(text, 30).replace(/^.+$/gm, (row) => `│ ${row.padEnd(30)} │`);
  const texts = [box(token), `t = ("${token.slice(0, 20)}"\n  "${token.slice(20)}")`];
  for (let lead = 42; lead < 72; lead++)
    texts.push(fold(`${'so '.repeat(30).slice(0, lead - 1)} ${token} ok`, 80, '\r\n'));
  for (const text of texts)
    assert.doesNotMatch(await maskedText(text), new RegExp(`${token.slice(4, 8)}|${token.slice(-5)}`));
});

test('findings do not depend on chunks, and one that straddles two windows is found once', () => {
  const filler = 'a line of no interest\n';
  for (const shift of [-44, -20, -3]) {
    const head = `${filler.repeat(CORE_BYTES / filler.length + 1).slice(0, CORE_BYTES + shift - 1)}\n`;
    const text = `${head}${leak}\n${filler.repeat(4000)}`;
    const whole = errorsOf(text);
    assert.deepEqual(
      whole.map(({ line, offset }) => [line, offset]),
      [[head.split('\n').length, head.length + 8]],
    );
    assert.deepEqual(errorsOf(text, { size: 65_521 }), whole);
  }
});

test('what cannot be searched is said, and text in a binary file is searched all the same', () => {
  const image = Buffer.concat([Buffer.from('\x89PNG\r\n', 'latin1'), g.bytes(300), Buffer.from(`\0${leak}\0`)]);
  assert.match(scanOf(image).unscanned, /binary/);
  assert.equal(errorsOf(image).length, 1);
  const packed = gzipSync(g.hex(2000));
  assert.equal(scanOf(packed).unscanned, undefined);
  for (let cut = 800; cut < 900; cut++) assert.match(scanOf(packed.subarray(0, cut)).unscanned, /damaged/);
  assert.equal(errorsOf(b64(b64(b64(b64(leak))))).length, 1);
  assert.match(scanOf(b64(b64(b64(b64(b64(leak)))))).unscanned, /more than 4 layers/);
  for (const text of ['', 'é\n', 'A'.repeat(5000), '\\'.repeat(5000)]) assert.deepEqual(scanOf(text), { findings: [] });
});

test('a short name among binary bytes names nothing', () => {
  const noise = Buffer.concat([g.bytes(200), Buffer.from('\0pwd=a7\xe9Q\x91!zz\0', 'latin1'), g.bytes(200)]);
  assert.deepEqual(errorsOf(noise), []);
  assert.equal(errorsOf('pwd=Grüße2031!').length, 1);
});

test('a fingerprint follows the rule, the path and the context, and not the value or the line', () => {
  const of = (text, path = 'a') => errorsOf(text, { path }).map(({ fingerprint }) => fingerprint);
  assert.deepEqual(of(leak), of(`\n\napi_key=${g.alnum(24)}`));
  assert.notDeepEqual(of(leak), of(leak, 'b'));
  assert.notDeepEqual(of(leak), of(`old ${leak}`));
  assert.equal(new Set(of(`${leak}\n${leak}\n${leak}\n`)).size, 3);
});

test('no bytes make the scanner throw, and every finding lies in the file', () => {
  const pieces = [
    leak,
    'token',
    'cookie',
    ':',
    '=',
    '"',
    '\\',
    '%',
    '\n',
    '[',
    '{',
    '|',
    ' ',
    '\0',
    '://',
    '@',
    'H4sI',
    'PK\x03\x04',
    '\x1f\x8b\x08',
    '\x1b[',
    '&#',
    secret,
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }), (parts) => {
      const bytes = Buffer.from(parts.join(''), 'latin1');
      for (const { offset } of scanOf(bytes).findings) assert.ok(offset >= 0 && offset < bytes.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('random bytes hold no secret, as they are or in lines of base64', () => {
  const bytes = createHash('shake256', { outputLength: 300_000 }).update('noise').digest();
  for (const data of [bytes, bytes.toString('base64').replace(/.{76}/g, '$&\n')]) assert.deepEqual(errorsOf(data), []);
});
