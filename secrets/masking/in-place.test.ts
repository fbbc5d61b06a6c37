import assert from 'node:assert/strict';
import { test } from 'node:test';
import { brotliCompressSync, brotliDecompressSync, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { parse as parseYaml, stringify } from 'yaml';
import { collect, contentOf } from '../../schema/bytes.ts';
import { createRandom } from '../../test/support/runs.ts';
import { b64, fold, maskedText, redactAll } from '../../test/support/secrets.ts';
import { KnownSecrets } from '../known.ts';
import { MASK, maskFor } from '../mask.ts';
import { maskInPlace } from './in-place.ts';
import { isMask } from './is-mask.ts';

const g = createRandom('formats');
const secret = g.alnum(32);

/** The keys of a value in order, with those of the JSON in its strings. All of a credential is secret, whatever it holds. */
function keysOf(value) {
  if (typeof value === 'string' && value.startsWith('{"inner":')) return keysOf(JSON.parse(value));
  if (Array.isArray(value)) return value.flatMap(keysOf);
  return value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, item]) => [
        key,
        ...(/cookie|key|pin|password/.test(key) && typeof item === 'string' ? [] : keysOf(item)),
      ])
    : [];
}

function namesInXml(text) {
  const [parser, names] = [new SaxesParser(), []];
  parser.on('opentag', ({ name, attributes }) => names.push(name, ...Object.keys(attributes)));
  parser.write(text).close();
  return names;
}

const escaped = (text) => text.replace(/[<&"'>]/g, (character) => `&#${character.charCodeAt(0)};`);
function xmlOf(value, name = 'root') {
  if (value && typeof value === 'object') {
    const items = Object.entries(value).map(([key, item]) => xmlOf(item, /^\d/.test(key) ? 'item' : key));
    return `<${name}>\n${items.join('')}<!-- end --></${name}>`;
  }
  const text = String(value);
  const forms = [
    `<${name}>${escaped(text)}</${name}>`,
    `<field ${name}="${escaped(text)}"/>`,
    `<${name}><![CDATA[${text.replaceAll(']]', '')}]]></${name}>`,
  ];
  return forms[text.length % 3];
}

const lines = (text) => text.split('\n').filter(Boolean);
const json = (text) => keysOf(JSON.parse(text));
const yaml = (text) => keysOf(parseYaml(text));

/** A file's name, how to write values in it, and how another reader gets its keys. */
const FORMATS = {
  JSON: ['a', (values) => JSON.stringify(values), json],
  'indented JSON': ['a', (values) => JSON.stringify(values, null, 2).replaceAll('\n', '\r\n'), json],
  'a body after headers': [
    'a',
    (values) => `HTTP/1.1 200 OK\r\n\r\n${JSON.stringify(values)}`,
    (text) => json(text.slice(text.indexOf('\n[{'))),
  ],
  JSONL: [
    'a',
    (values) => values.map((value) => `${JSON.stringify(value)}\n`).join(''),
    (text) => lines(text).flatMap(json),
  ],
  'an event stream': [
    'a',
    (values) => values.map((value) => `event: delta\ndata: ${JSON.stringify(value)}\n\n`).join(''),
    (text) => lines(text).flatMap((line) => (line.startsWith('data: ') ? json(line.slice(6)) : [])),
  ],
  YAML: ['a.yaml', (values) => stringify(values, { lineWidth: 30 }), yaml],
  'flow YAML': ['a.yml', (values) => stringify(values, { collectionStyle: 'flow' }), yaml],
  'quoted YAML': [
    'a',
    (values) =>
      stringify({ all: values }, { defaultStringType: 'QUOTE_SINGLE', defaultKeyType: 'PLAIN', lineWidth: 30 }),
    yaml,
  ],
  XML: ['a', (values) => `<?xml version="1.0"?>\n${xmlOf(values)}`, namesInXml],
} as const;

const PIECES = [
  'a',
  'word ',
  '"',
  "'",
  '\\',
  '\n',
  'é',
  '上',
  '😀',
  ']',
  '>',
  '&',
  ',',
  ': ',
  '#',
  '{',
  '7',
  '%22',
  '\t',
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));

function documents(strings, keys) {
  const scalar = fc.oneof({ weight: 4, arbitrary: strings }, fc.integer(), fc.boolean(), fc.constant(null));
  const record = (item) =>
    fc.dictionary(fc.constantFrom(...keys), item, { minKeys: 1, maxKeys: 4, noNullPrototype: true });
  const inner = record(scalar).map((value) => JSON.stringify({ inner: value }));
  return fc.array(record(fc.oneof(scalar, inner, fc.array(scalar, { maxLength: 3 }), record(scalar))), {
    minLength: 1,
    maxLength: 3,
  });
}

/** The manifest's ranges hold masks and nothing else, and all other bytes are the original's. */
function assertExact(original, bytes, masks) {
  let [from, to] = [0, 0];
  for (const { offset, length, replaces } of masks) {
    assert.deepEqual(bytes.subarray(to, offset), original.subarray(from, from + offset - to));
    assert.ok(isMask(bytes.subarray(offset, offset + length)), bytes.subarray(offset, offset + length).toString());
    [from, to] = [from + offset - to + replaces, offset + length];
  }
  assert.deepEqual(bytes.subarray(to), original.subarray(from));
}

for (const [format, [path, write, read]] of Object.entries(FORMATS)) {
  test(`${format} parses after masking, with the same keys and no secret`, async () => {
    const leaks = fc
      .tuple(text, fc.constantFrom(secret, ` ${secret} `, `token=${secret}`, `password=${secret}`, ''), text)
      .map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(
        documents(leaks, ['name', 'value', 'password', 'api_key', 'pin', 'cookie', 'headers']),
        async (values) => {
          const original = Buffer.from(write(values));
          const [file] = await redactAll({ [path]: original }, { secrets: [secret] });
          assert.equal(file.why, undefined);
          assert.deepEqual(read(file.text), read(original.toString()));
          assert.doesNotMatch(file.text, new RegExp(`${secret.slice(0, 12)}|${secret.slice(-12)}`));
          assertExact(original, file.bytes, file.masking?.masks ?? []);
        },
      ),
      { seed: 1, numRuns: 120 },
    );
  });

  test(`${format} keeps its keys however far a finding runs on from a value`, async () => {
    const values = documents(
      fc.tuple(text, fc.constantFrom('x@', 'x'), text).map((parts) => parts.join('')),
      ['one', 'two', 'three'],
    );
    await fc.assert(
      fc.asyncProperty(values, fc.nat(), fc.nat(60), async (document, choice, length) => {
        const original = Buffer.from(write(document));
        const bytes = original.toString('latin1');
        const starts = [...bytes.matchAll(/@/g)].map(({ index }) => index);
        fc.pre(starts.length > 0);
        const start = starts[choice % starts.length];
        const span = { start, end: Math.min(bytes.length, start + 1 + length) };
        const mark = { ...span, form: 'bytes', rule: 'password', mask: maskFor(bytes, span), values: [] } as never;
        const masked = await maskInPlace({ path, content: contentOf(original) }, [mark], {
          known: new KnownSecrets(),
          waived: new Set(),
        });
        assert.ok(!('why' in masked));
        const after = Buffer.from(await collect(masked.content.chunks()));
        assert.deepEqual(read(new TextDecoder('utf-8', { fatal: true }).decode(after)), read(original.toString()));
        assertExact(original, after, masked.masks);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
}

test('a copy inside a number masks the whole number, and the range says so', async () => {
  const digits = '73916482057';
  const original = `{"a":0.3${digits}4,"b":"${digits}"}`;
  const [{ text, masking }] = await redactAll({ a: original, 'a.yaml': '' }, { secrets: [digits] });
  assert.equal(text, `{"a":0,"b":"${MASK}"}`);
  assert.deepEqual(masking.masks[0], { offset: 5, length: 1, replaces: 15, rule: 'known-value' });
});

test('secrets that are keys are masked apart, so that no member is lost', async () => {
  const other = g.alnum(32);
  const text = await maskedText(JSON.stringify({ [secret]: 1, [other]: { [secret]: 2 } }), {
    secrets: [secret, other],
  });
  assert.deepEqual(JSON.parse(text), { [MASK]: 1, '…[redacted-2]': { [MASK]: 2 } });
});

test('a body that a HAR or a cassette holds in base64 still decodes, with only its secret masked', async () => {
  for (let shift = 0; shift < 9; shift++) {
    const body = {
      note: 'a few plain words'.slice(0, 17 - shift),
      api_key: secret + 'Q'.repeat(shift / 3),
      pin: 81736254,
      price: 11.08,
    };
    const encoded = b64(JSON.stringify(body));
    const files = {
      'a.har': JSON.stringify({ content: { text: encoded, encoding: 'base64' } }).replaceAll('/', '\\/'),
      'a.yaml': `body: !!binary |\n  ${fold(encoded, 76, '\n  ')}\nheaders: {}\n`,
    };
    const [har, cassette] = await redactAll(files);
    for (const digits of [
      JSON.parse(har.text).content.text,
      cassette.text.split('|')[1].split('headers')[0].replace(/\s/g, ''),
    ]) {
      assert.equal(b64(Buffer.from(digits, 'base64')), digits);
      const { api_key, ...rest } = JSON.parse(Buffer.from(digits, 'base64').toString());
      assert.match(api_key, /^…\[redacted\]\*{0,2}$/);
      assert.deepEqual(rest, { note: body.note, pin: 0, price: 11.08 });
    }
    assertExact(Buffer.from(files['a.har']), har.bytes, har.masking.masks);
    assertExact(Buffer.from(files['a.yaml']), cassette.bytes, cassette.masking.masks);
  }
});

test('a compressed body in a cassette is masked inside, and the key that follows it stays', async () => {
  for (let length = 0; length < 60; length++) {
    const [pack, unpack] = length % 2 ? [gzipSync, gunzipSync] : [brotliCompressSync, brotliDecompressSync];
    const body = { api_key: secret, id: g.hex(length), scope: 'read write '.repeat(9) };
    const digits = fold(b64(pack(JSON.stringify(body))), 76, '\n    ');
    const text = await maskedText(
      `response:\n  string: !!binary |\n    ${digits}\n  headers:\n    Content-Encoding: br\n`,
    );
    const { string, headers } = parseYaml(text).response;
    assert.deepEqual(JSON.parse(unpack(string).toString()), { ...body, api_key: MASK });
    assert.deepEqual(headers, { 'Content-Encoding': 'br' });
  }
});

test('in a file that states its lengths, a mask is as long as what it hides', async () => {
  const field = `api_key=${secret} and a few more words`;
  for (const original of [
    `\n${String.fromCharCode(field.length)}${field}\x12\x02ok`,
    `a:1:{s:3:"env";s:${field.length}:"${field}";}`,
    `HTTP/1.1 200 OK\r\n\r\n${field.length.toString(16)}\r\n${field}\r\n0\r\n\r\n`,
  ]) {
    const [file] = await redactAll({ original });
    assert.equal(file.text, original.replace(secret, '[redacted]'.padEnd(32, '*')));
    assert.equal(file.keepsLength, true);
    assertExact(Buffer.from(original), file.bytes, file.masking.masks);
  }
});

test('a file that no mask would leave valid is withheld', async () => {
  const [file] = await redactAll(
    { a: `<a><k${secret} b="1"></k${secret}></a>`.replaceAll('k', 'k-') },
    { secrets: [secret] },
  );
  assert.deepEqual([file.reason, file.why], ['secret', 'no mask would leave it valid XML with the same keys']);
});
