// Values that only show once the structure around them is read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { createRandom } from '../../test/support/runs.ts';
import { errorsOf, fold, maskedText } from '../../test/support/secrets.ts';
import { unfolded } from './folds.ts';
import { plainLayer } from './layer.ts';

const g = createRandom('structure');
const json = JSON.stringify;
const MASK = '…[redacted]';
const piecesOf = (text, width) => fold(text, width, '\0').split('\0');

test('a folded string of YAML is read as a parser of YAML reads it', () => {
  const words = fc.array(fc.constantFrom('token:', 'a', 'long-enough-word', '{b}', '#', '-'), { minLength: 30 });
  const style = fc.constantFrom('QUOTE_SINGLE', 'QUOTE_DOUBLE');
  fc.assert(
    fc.property(words, style, fc.integer({ min: 20, max: 80 }), (parts, defaultStringType, lineWidth) => {
      const body = parts.join(' ');
      const text = stringify({ body }, { defaultStringType, defaultKeyType: 'PLAIN', lineWidth });
      assert.equal(unfolded(plainLayer(text)).text.replace(/^body:\s+.|.\n$/g, ''), body);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a value is found across a fold of YAML, and the masked file still parses', async () => {
  const value = g.alnum(40);
  for (const text of [
    `string: '{"id": 7, "secret_key":\n  "${value}"}'\n`,
    `string: "{\\"id\\": 7, \\"secret_key\\":\\\n  \\ \\"${value}\\"}"\n`,
    `string: "{\\"secret_key\\"\\\r\n  :\\"${value.slice(0, 20)}\\\r\n  ${value.slice(20)}\\"}"\r\n`,
    `- 'it''s sent with Authorization: Bearer\n  ${value}'\n`,
  ]) {
    const masked = await maskedText(text);
    assert.doesNotMatch(masked, new RegExp(`${value.slice(0, 9)}|${value.slice(-9)}`));
    assert.ok(json(parse(masked)).includes(MASK), masked);
  }
});

test('a table or a command inside a string of JSON is read from its first line to its last, at any depth', async () => {
  const value = g.alnum(40);
  for (const output of [
    `NAME      API KEY${' '.repeat(35)}CREATED\ndefault   ${value}  2 minutes ago`,
    `name,token\nci,${value}`,
    `$ cat token.txt\n${value}`,
    `Here is the token. Copy it now:\n\n${value}`,
  ]) {
    for (const wrap of [(text) => json({ content: text, ok: 1 }), (text) => json({ output: json({ stdout: text }) })]) {
      assert.equal(await maskedText(wrap(output)), wrap(output.replace(value, MASK)));
    }
  }
});

const EVENTS = [
  (text) =>
    `event: content_block_delta\ndata: ${json({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })}\n\n`,
  (content) => `data: ${json({ id: 'c1', choices: [{ index: 0, delta: { content }, finish_reason: null }] })}\n\n`,
  (response) => `${json({ model: 'm', response, done: false })}\n`,
];

test('a key that is split over the events of a stream is masked in each, and the events stay', async () => {
  const value = g.alnum(36);
  for (const event of EVENTS) {
    const streamOf = (pieces) => ['Done.\n\nYour API', ' key is ', ...pieces, '. Keep it.'].map(event).join('');
    const pieces = piecesOf(value, 4);
    const masked = streamOf(pieces.map(() => MASK));
    assert.equal(await maskedText(streamOf(pieces)), masked);
    assert.equal(await maskedText(json({ body: streamOf(pieces) })), json({ body: masked }));
    assert.doesNotMatch(
      await maskedText(pieces.map(event).join(''), { secrets: [value] }),
      new RegExp(pieces.join('|')),
    );
  }
});

test("a tool's arguments are read whole, though they arrive in pieces", async () => {
  const value = g.alnum(32);
  const pieces = ['{"api', '_key": "', ...piecesOf(value, 8), '"}'];
  const stream = pieces.map((partial_json) => `data: ${json({ delta: { partial_json } })}\n\n`).join('');
  assert.doesNotMatch(await maskedText(stream), new RegExp(piecesOf(value, 8).join('|')));
});

test('records that are no stream are not joined', () => {
  const lines = ['The API key is ', g.alnum(12), g.alnum(12)].map((text) => json({ text }));
  assert.deepEqual(errorsOf(lines.join('\n')), []);
});

const offset = (at, digits) => at.toString(16).padStart(digits, '0');
const hexOf = (row) => Buffer.from(row).toString('hex');
const shown = (row) => row.replace(/[\r\n]/g, '.');
const DUMPS = {
  'curl --trace': (row, at) => `${offset(at, 4)}: ${fold(hexOf(row), 2, ' ').padEnd(47)} ${shown(row)}\n`,
  xxd: (row, at) => `${offset(at, 8)}: ${fold(hexOf(row), 4, ' ').padEnd(39)}  ${shown(row)}\n`,
  'hexdump -C': (row, at) =>
    `${offset(at, 8)}  ${fold(fold(hexOf(row), 2, ' '), 24, ' ').padEnd(48)}  |${shown(row)}|\n`,
};

for (const [name, rowOf] of Object.entries(DUMPS)) {
  test(`a value in a dump of ${name} is masked in both columns`, async () => {
    const value = g.alnum(40);
    const rows = `GET / HTTP/1.1\r\nX-Api-Key: ${value}\r\nAccept: */*\r\n`.match(/.{1,16}/gs);
    const masked = await maskedText(`=> Send header\n${rows.map((row, index) => rowOf(row, 16 * index)).join('')}`);
    for (const piece of [value.slice(0, 5), value.slice(5, 13), value.slice(21, 29), value.slice(-3)]) {
      assert.ok(!masked.includes(piece) && !masked.replaceAll(' ', '').includes(hexOf(piece)), masked);
    }
    assert.match(masked, /GET \/ HTTP/);
    assert.equal(masked.split('\n').length, rows.length + 2);
  });
}

test('a header that --trace-ascii wraps is masked on each of its rows', async () => {
  const [first, second] = piecesOf(`Authorization: Bearer ${g.alnum(72)}`, 64);
  const dump = (...rows) =>
    `=> Send header\n0000: GET /v1/me HTTP/1.1\n0015: ${rows[0]}\n0055: ${rows[1]}\n0075: Accept: */*\n`;
  assert.equal(await maskedText(dump(first, second)), dump(`Authorization: Bearer ${MASK}`, MASK));
});

test('a packed body that is kept as a list of chunks is unpacked', async () => {
  const packed = gzipSync(json({ access_token: g.alnum(40) })).toString('hex');
  for (const indent of [0, 2]) {
    const masked = await maskedText(json({ response: piecesOf(packed, 20), status: 200 }, null, indent));
    assert.deepEqual([masked.includes(packed.slice(40, 60)), JSON.parse(masked).status], [false, 200]);
  }
});
