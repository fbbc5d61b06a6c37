import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { proxyFor, target } from '../../../test/support/proxy.ts';
import { parseDestination } from '../../allowlist.ts';
import { lending } from './lending.ts';
import { Replacer } from './replacer.ts';
import { spellingsOf } from './spellings.ts';

const STAND_IN = 'probeseal-KEY-stand-in';
const [START, END] = [randomBytes(9).toString('hex'), randomBytes(9).toString('hex')];
const value = `${START}/+"&\\ ${END}`;
const lentTo = (host) => ({ capture: { credentials: [{ name: 'KEY', value, endpoint: parseDestination(host) }] } });
const base64 = (text) => Buffer.from(text).toString('base64');

const ENCODERS = [
  (text) => text,
  (text) => JSON.stringify(text),
  (text) => JSON.stringify(JSON.stringify(text).replaceAll('/', '\\/')),
  (text) => text.replace(/[^a-z]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  (text) => text.replace(/["&<]/g, (mark) => ({ '"': '&#34;', '&': '&amp;', '<': '&lt;' })[mark]),
  encodeURIComponent,
  (text) => text.toUpperCase(),
  (text) => encodeURIComponent(encodeURIComponent(text)),
  (text) => String(new URLSearchParams({ text })),
  base64,
  (text) => Buffer.from(text).toString('base64url'),
  (text) => encodeURIComponent(base64(text)),
  (text) => base64(text).replace(/.{10}/g, '$&\r\n'),
  (text) => Buffer.from(text).toString('hex').toUpperCase(),
];

test('every spelling is taken out once, wherever the stream is split', async () => {
  const secret = fc.string({ minLength: 12, maxLength: 40, unit: fc.constantFrom(...'aZ09/+=%&"\\ <é~?') });
  const property = fc.asyncProperty(
    secret,
    fc.constantFrom(...ENCODERS),
    fc.nat(5),
    fc.integer({ min: 1, max: 30 }),
    async (secret, encode, lead, step) => {
      const replacer = new Replacer(spellingsOf(`k${secret}k`, STAND_IN));
      const bytes = Buffer.from(`${encode(`${'-'.repeat(lead)}k${secret}k--`)}\n`);
      const chunks = Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) =>
        bytes.subarray(at * step, (at + 1) * step),
      );
      const pieces = await Readable.from(replacer.stream(chunks)).toArray();
      assert.equal(pieces.flatMap(({ substituted }) => substituted).length, 1);
      assert.deepEqual(Buffer.concat(pieces.map(({ data }) => data)), replacer.whole(bytes).data);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('other text is left alone and not held back, and base64 after a credential still decodes', async () => {
  const replacer = new Replacer(spellingsOf(value, STAND_IN));
  const event = Buffer.from(`data: ${value.slice(0, -1)}\xff\n\n`, 'latin1');
  assert.deepEqual((await replacer.stream([event, Buffer.of(0)]).next()).value.data, event);
  for (const lead of ['', 'a', 'ab'])
    assert.match(atob(replacer.text(base64(`${lead}${value} and the rest`))), /obeseal-KEY-stand-.* and the rest$/s);
});

for (const via of ['http1', 'http2', 'absolute']) {
  test(`by ${via}, the target gets the value and the probe gets the stand-in back`, async (context) => {
    const heard = [];
    const api = await target(async (request, response) => {
      heard.push({
        url: request.url,
        key: request.headers['x-key'],
        login: request.headers.authorization,
        body: await text(request),
      });
      response
        .writeHead(200, { 'content-encoding': 'gzip', 'x-echo': value })
        .write(gzipSync(ENCODERS.map((encode) => encode(value)).join('\n')));
      response.addTrailers({ 'x-last': base64(value) });
      response.end();
    });
    const proxy = await proxyFor(context, [api.host], lentTo(api.host));
    const headers = {
      'x-key': STAND_IN,
      authorization: `Basic ${base64(`me:${STAND_IN}`)}`,
      'content-type': 'application/json',
    };
    const answer = await proxy.ask(`${api.url}/?key=${STAND_IN}`, { via, headers, body: `{"key":"${STAND_IN}"}` });
    assert.deepEqual(heard, [
      {
        url: `/?key=${encodeURIComponent(value)}`,
        key: value,
        login: `Basic ${base64(`me:${value}`)}`,
        body: JSON.stringify({ key: value }),
      },
    ]);
    const { captures, log } = await proxy.close();
    const [{ response, sent, received }] = captures;
    const readable = JSON.stringify([answer, captures, log, String(sent)]);
    for (const part of [START, END, base64(START)]) assert.ok(!readable.includes(part));
    assert.deepEqual(
      [answer.headers['x-echo'], answer.headers['content-encoding'], String(received)],
      [STAND_IN, undefined, answer.text],
    );
    assert.deepEqual(
      response.headers.filter(({ substituted }) => substituted),
      [{ name: 'x-echo', value: STAND_IN, substituted: true }],
    );
    const ranges = response.body.substituted.map(({ offset, length }) =>
      String(received.subarray(offset, offset + length)),
    );
    assert.deepEqual([ranges.length, ranges[1]], [ENCODERS.length, STAND_IN]);
  });
}

test('another host gets the stand-in, and cannot show the value to the probe', async (context) => {
  const other = await target(({ url }, response) =>
    response.writeHead(200, url === '/odd' ? { 'content-encoding': 'zstd' } : {}).end(value),
  );
  const proxy = await proxyFor(context, [other.host, 'api.test'], lentTo('api.test'));
  assert.equal((await proxy.ask(other.url, { headers: { 'x-key': STAND_IN } })).text, STAND_IN);
  assert.equal(other.seen[0].headers['x-key'], STAND_IN);
  const { status, text } = await proxy.ask(`${other.url}/odd`);
  assert.deepEqual([status, /cannot be searched/.test(text)], [502, true]);
});

test('the value is not sent in the clear to a public host, unless its port was named', async () => {
  const sentTo = async (host, destination) => {
    let sent = '';
    await lending(lentTo(host).capture.credentials)(
      { destination, path: '/', headers: [{ name: 'k', value: STAND_IN }] },
      async ({ headers }) => {
        sent = headers[0].value;
        return { headers: [] };
      },
    );
    return sent === value;
  };
  const plain = (port) => ({ host: 'api.test', port, secure: false });
  assert.deepEqual(
    [
      await sentTo('api.test', plain(80)),
      await sentTo('api.test:443', plain(443)),
      await sentTo('api.test:8080', plain(8080)),
      await sentTo('api.test', { ...plain(443), secure: true }),
    ],
    [false, false, true, true],
  );
});
