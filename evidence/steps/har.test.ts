import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { har, harEntry } from '../../test/support/agent-logs.ts';
import { textAt, trafficOf } from '../../test/support/steps.ts';

const URL = 'https://a.test/api/v1/keys?limit=1';
const exchangeOf = (entry) => trafficOf({ 'a.har': har(entry) }).exchanges[0];

test('an entry is an exchange, whose headers and body are traced to their bytes', () => {
  const files = {
    'a.har': har(harEntry(URL, { text: '{"é":\r\n"\u0001", "ok": true}' }, { method: 'POST', status: 201 })),
  };
  const [{ label, method, url, status, durationMs, requestHeaders, headers, body }] = trafficOf(files).exchanges;
  assert.deepEqual([label, method, url, status, durationMs], ['01-post-v1-keys', 'POST', URL, 201, 12.5]);
  assert.deepEqual([requestHeaders[0].name, headers[0].name], ['accept', 'x-limit']);
  assert.deepEqual(JSON.parse(textAt(files, headers[0].place)), { name: 'X-Limit', value: '20' });
  const start = body.text.indexOf('"ok"');
  assert.deepEqual([body.decoded, textAt(files, body.spanOf(start, start + 4))], [true, '\\"ok\\"']);
});

test('any part of a body is traced to the bytes that spell it', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '"', '\\', '\n', '\t', '\u0002', 'u', 'n'), minLength: 1 });
  fc.assert(
    fc.property(text, text, text, (before, part, after) => {
      const files = { 'a.har': har(harEntry(URL, { text: before + part + after })) };
      const span = trafficOf(files).exchanges[0].body.spanOf(before.length, before.length + part.length);
      assert.equal(JSON.parse(`"${textAt(files, span)}"`), part);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a request that got no response has the status 0', () => {
  for (const response of [undefined, null, {}, { status: 0, content: { text: '' } }, { status: -1 }]) {
    const { url, status, body } = exchangeOf({ ...harEntry(URL), response, time: -1 });
    assert.deepEqual([url, status, body], [URL, 0, undefined]);
  }
});

for (const [name, content, expected] of [
  ['base64', { encoding: 'base64', text: btoa('{"a":1}') }, '{"a":1}'],
  ['base64 in lines, with no padding', { encoding: 'base64', text: 'eyJhIj\r\noxfQ' }, '{"a":1}'],
  ['plain text that is marked as base64', { encoding: 'base64', text: '{"a":1}' }, '{"a":1}'],
  ['a word that could be base64', { encoding: 'base64', text: 'true', size: 4 }, 'true'],
  ['broken base64', { encoding: 'base64', text: `${'QUJD'.repeat(20)}…` }, undefined],
  ['a body that was not kept', { text: '', size: 120 }, undefined],
  ['an empty body', { text: '', size: 0 }, ''],
]) {
  test(`content: ${name}`, () => assert.equal(exchangeOf(harEntry(URL, content)).body?.text, expected));
}

test('entries are numbered after the step files, unless their comment is a label', () => {
  const entries = [harEntry('https://a.test/'), harEntry(URL, {}, { comment: '02-key' }), harEntry(URL)];
  const { steps } = trafficOf({ '04-x.json': '{}', 'a.har': har(...entries) });
  assert.deepEqual(
    steps.map(({ label }) => label),
    ['02-key', '04-x', '05-get', '06-get-v1-keys'],
  );
});

test("a service's answer that has a list of entries is a body", () => {
  const text = '{"log":{"entries":[{"line":"started"}]}}';
  assert.equal(trafficOf({ '01-log.json': text }).steps[0].response.body.text, text);
});
