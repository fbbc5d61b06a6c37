import assert from 'node:assert/strict';
import { test } from 'node:test';
import { brotliCompressSync, brotliDecompressSync, deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { decompress } from 'fzstd';
import { tarOf, untarred, unzipped, zipOf } from '../../test/support/packed.ts';
import { createRandom, sha256 } from '../../test/support/runs.ts';
import { b64, errorsOf, fold, redactAll, scanOf } from '../../test/support/secrets.ts';
import { writeZstd } from '../packed/zstd.ts';

const g = createRandom('packed');
const token = g.alnum(32);
const leak = JSON.stringify({ api_key: token, price: '11.08' });
const masked = leak.replace(token, '…[redacted]');
const redact = async (data, options = {}) => (await redactAll({ file: data }, options))[0];
const HEAD = 'HTTP/1.1 200 OK\r\nContent-Encoding: br\r\n\r\n';

/** How to pack, how to unpack, and the name of the member. */
const PACKINGS = {
  gzip: [gzipSync, gunzipSync, ['gzip']],
  zlib: [deflateSync, inflateSync, ['zlib']],
  zstd: [(data) => Buffer.from(writeZstd(data)), (data) => Buffer.from(decompress(data)), ['zstd']],
  zip: [(data) => zipOf({ 'a.txt': 'plain', 'b/é.json': data }), (data) => unzipped(data)['b/é.json'], ['b/é.json']],
  'stored zip': [(data) => zipOf({ b: data, a: 'plain' }, 0), (data) => unzipped(data).b, ['b']],
  tar: [(data) => tarOf(Object.entries({ b: data, a: 'plain' })), (data) => untarred(data)[0][1], ['b']],
} as const;

test('a secret is masked under any nesting of packings, which stay what they were', async () => {
  const nestings = fc.array(fc.constantFrom(...Object.values(PACKINGS)), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(nestings, fc.nat(70_000), async (nesting, lead) => {
      const text = Buffer.from(' '.repeat(lead) + leak);
      const file = await redact(nesting.reduceRight((data, [pack]) => pack(data), text));
      assert.equal(
        nesting
          .reduce((data, [, unpack]) => unpack(data), file.bytes)
          .toString()
          .trim(),
        masked,
      );
      const member = nesting.flatMap(([, , names]) => names);
      assert.deepEqual(file.masking.masks, [
        { offset: lead + 12, length: 13, replaces: 32, rule: 'named-value', member },
      ]);
      assert.deepEqual(scanOf(file.bytes), { findings: [] });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('what is packed again depends only on the members, and has the same bytes in every release', async () => {
  const text = Array.from({ length: 3000 }, (_, line) => `line ${line * line}\n`).join('') + leak;
  for (const level of [1, 9]) {
    const packed = Buffer.concat([Buffer.from('1f8b0800000000000003', 'hex'), gzipSync(text, { level }).subarray(10)]);
    assert.equal(sha256((await redact(packed)).bytes).slice(0, 16), '4d5d292174ffbd5a');
  }
});

test('gzip keeps its name, the streams that follow it and the text after them', async () => {
  const named = Buffer.concat([
    Buffer.from('\x1f\x8b\x08\x08\0\0\0\0\0\x03a.json\0', 'latin1'),
    gzipSync(leak.slice(0, 30)).subarray(10),
  ]);
  const tail = '\n01-get http=200\n';
  const { bytes } = await redact(Buffer.concat([named, gzipSync(leak.slice(30)), Buffer.from(tail)]));
  assert.deepEqual(bytes.subarray(0, 17), named.subarray(0, 17));
  assert.equal(bytes.subarray(-tail.length).toString(), tail);
  assert.equal(gunzipSync(bytes.subarray(0, -tail.length)).toString(), masked);
});

test('brotli is masked alone and after its headers, whose masks have offsets in the file itself', async () => {
  const body = brotliCompressSync(leak);
  assert.equal(brotliDecompressSync((await redact(body)).bytes).toString(), masked);
  const head = HEAD.replace('\r\n', `\r\nX-Api-Key: ${g.alnum(32)}\r\n`);
  const { bytes, masking } = await redact(Buffer.concat([Buffer.from(head), body]));
  assert.equal(brotliDecompressSync(bytes.subarray(bytes.indexOf('\r\n\r\n') + 4)).toString(), masked);
  assert.deepEqual(
    masking.masks.map(({ offset, member }) => [offset, member]),
    [
      [bytes.indexOf('…'), undefined],
      [12, ['body', 'brotli']],
    ],
  );
});

test('brotli in base64 or hex is searched where a header names it', () => {
  const body = brotliCompressSync(JSON.stringify({ access_token: g.alnum(48), scope: 'read write '.repeat(9) }));
  const cassette = (coding) => `string: !!binary |\n  ${fold(b64(body), 76, '\n  ')}\nContent-Encoding:\n- ${coding}\n`;
  const fixture = JSON.stringify({ response: [body.toString('hex')], rawHeaders: ['content-encoding', 'br'] });
  assert.deepEqual(
    [cassette('br'), fixture, cassette('identity')].map((text) => errorsOf(text).length),
    [1, 1, 0],
  );
});

test('a zstd member of a zip is read, and deflated once it is masked', async () => {
  const zip = zipOf({ 'a.json': writeZstd(Buffer.from(leak)) }, 0);
  for (const methodAt of [8, zip.indexOf('PK\x01\x02') + 10]) zip[methodAt] = 93;
  assert.equal(unzipped((await redact(zip)).bytes)['a.json'].toString(), masked);
});

test('sound gzip in base64 is read to its end, whatever word follows it', () => {
  for (let length = 400; length < 500; length++) {
    const lines = fold(b64(gzipSync(g.hex(length))), 76, '\n        ');
    assert.deepEqual(scanOf(`      string: !!binary |\n        ${lines}\n    headers:\n`), { findings: [] });
  }
});

test('a copy of a secret is masked in a member, and members of one name are told apart', async () => {
  const tar = tarOf([
    ['log', 'nothing'],
    ['log', `saw ${token}`],
    ['log#2', `and ${token}`],
  ]);
  const [, file] = await redactAll({ leak, tar });
  assert.deepEqual(
    file.masking.masks.map(({ member }) => member),
    [['log#2'], ['log#2#2']],
  );
  assert.deepEqual(
    untarred(file.bytes).map(([, data]) => data.toString()),
    ['nothing', 'saw …[redacted]', 'and …[redacted]'],
  );
});

test('a packed file that cannot be masked is withheld, with the cause', async () => {
  const image = Buffer.concat([Buffer.from('\x89PNG\r\n', 'latin1'), g.bytes(300), Buffer.from(`\0${leak}\0`)]);
  const zip = zipOf({ a: leak, b: g.hex(4000) });
  for (const [data, why] of [
    [image, /^it is binary/],
    [zipOf({ 'a.png': image }), /^a file in it cannot be masked: it is binary/],
    [zipOf({ a: leak, [`${token}.txt`]: 'plain' }), /member's name/],
    [
      tarOf([
        ['a', leak],
        [`${token}.txt`, 'plain'],
      ]),
      /member's name/,
    ],
    [zip.subarray(0, 1000), /damaged/],
    [gzipSync(leak + g.hex(4000)).subarray(0, 1000), /damaged/],
  ] as const) {
    const file = await redact(data);
    assert.equal(file.reason, 'secret');
    assert.match(file.why, why);
  }
});

test('no damage to a packed file makes masking throw, or keeps a secret that the scanner can see', async () => {
  const files = Object.values(PACKINGS).map(([pack]) => pack(Buffer.from(leak)));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      fc.array(fc.tuple(fc.nat(700), fc.nat(255)), { maxLength: 3 }),
      async (sound, changes) => {
        const bytes = Buffer.from(sound);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        const file = await redact(bytes);
        if (file.kind === 'kept') assert.deepEqual(errorsOf(file.bytes), []);
        else assert.equal(file.reason, 'secret');
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});

test('findings in packed data do not depend on how its bytes arrive', () => {
  const text = Buffer.from(`${g.hex(1_300_000).replace(/.{8}/g, '$& ')}\n${leak}`);
  for (const pack of [
    (data) => zipOf({ a: data, b: 'plain' }, 0),
    PACKINGS.tar[0],
    PACKINGS.zstd[0],
    (data) => gzipSync(data, { level: 0 }),
  ]) {
    const scan = scanOf(pack(text), { size: 65_521 });
    assert.equal(scan.unscanned, undefined);
    assert.ok(scan.findings.some(({ message }) => message.endsWith('in packed data')));
  }
});
