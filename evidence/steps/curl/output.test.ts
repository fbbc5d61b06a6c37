import assert from 'node:assert/strict';
import { test } from 'node:test';
import { textAt, trafficOf } from '../../../test/support/steps.ts';

const stepOf = (text, path = '01-a.txt') => trafficOf({ [path]: text }).steps[0];
const turn = (target, status) => `> GET ${target} HTTP/1.1\r\n> Host: a.test\r\n> \r\n< HTTP/1.1 ${status}\r\n< \r\n`;
const TLS = '*   Trying 192.0.2.1:443...\n* SSL connection using TLSv1.3\n';

test('a trace gives each request, and the body without the remarks that interrupt it', () => {
  const files = {
    '01-a.txt': `${TLS}${turn('/old', 302)}${turn('/new', 200)}{"a":{ [5 bytes data]\n[1,* Connection #0 to host a.test left intact\n2]}`,
  };
  const { exchanges, response } = trafficOf(files).steps[0];
  assert.deepEqual(
    exchanges.map(({ url, status }) => `${url} ${status}`),
    ['https://a.test/old 302', 'https://a.test/new 200'],
  );
  const { body, requestHeaders } = response;
  assert.deepEqual([body.text, body.cut, textAt(files, body.spanOf(8, 11))], ['{"a":[1,2]}', false, '2]}']);
  assert.equal(textAt(files, requestHeaders[0].place), '> Host: a.test');
});

test('a body counts as cut where one of its lines may have been taken for a remark', () => {
  assert.equal(stepOf(`${TLS}${turn('/', 200)}Plans:\n* free\nAsk us.\n`).response.body.cut, true);
});

test("the bodies of two attempts are not taken for the last one's", () => {
  assert.equal(stepOf(`${TLS}${turn('/', 503)}${turn('/', 200)}{"a":1}{"a":2}`).response.body, undefined);
});

test('a trace that does not show its scheme gives no URL', () => {
  assert.equal(stepOf(turn('/', 200)).response.url, undefined);
});

test('a head within a body is no further attempt', () => {
  const page = 'For example:\nHTTP/1.1 200 OK\nx-a: 1\n\nok';
  for (const head of ['HTTP/1.1 404 Not Found\r\n', `HTTP/1.1 503 Busy\r\ncontent-length: ${page.length}\r\n`]) {
    const { exchanges, response } = stepOf(`${head}\r\n${page}`);
    assert.deepEqual([exchanges.length, response.body.text], [1, page]);
  }
});

test('--trace-ascii: a long header is read across its rows', () => {
  const value = 'v'.repeat(70);
  const dump = [
    '<= Recv header, 17 bytes (0x11)\n0000: HTTP/1.1 200 OK',
    `<= Recv header, 77 bytes (0x4d)\n0000: x-a: ${value.slice(0, 59)}\n0040: ${value.slice(59)}`,
    '<= Recv data, 13 bytes (0xd)\n0000: {"a":"1.50"}.\n',
  ];
  const { status, headers, body } = stepOf(dump.join('\n'), '01-a.trace').response;
  assert.deepEqual([status, headers[0].value, body.text], [200, value, '{"a":"1.50"}']);
});
