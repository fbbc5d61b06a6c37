import assert from 'node:assert/strict';
import { test } from 'node:test';
import { storedFiles, textAt } from '../../../test/support/steps.ts';
import { readPlainSteps } from './plain.ts';

const stepOf = (files) => readPlainSteps(storedFiles(files)).steps[0];

const RECORD = '$ curl -L https://a.test/old\n> GET https://a.test/new\n01-get http=200 time=0.250000s size=9 exit=0\n';
const HEADS =
  'HTTP/1.1 200 Connection established\r\n\r\nHTTP/2 302\r\nlocation: /new\r\n\r\n' +
  'HTTP/2 103\r\n\r\nHTTP/2 200\r\nX-Note: é\r\n  and more\r\nETag: "1"\r\n\r\nx-trailer: late\r\n';

test('a record, a header block and a body make one step, which ends in its final response', () => {
  const files = { '01-get.step': RECORD, '01-get.headers': HEADS, 'raw/01_Get.body': '{"é": 1}', '01-get.out': 'done' };
  const { exchanges, response, output } = stepOf(files);
  assert.deepEqual(
    exchanges.map(({ label, status }) => `${label} ${status}`),
    ['01-get 302', '01-get 200'],
  );
  const { command, method, url, durationMs, headers, body } = response;
  assert.deepEqual(
    [command, method, url, durationMs],
    ['curl -L https://a.test/old', 'GET', 'https://a.test/new', 250],
  );
  assert.deepEqual(
    headers.map(({ name, value, place }) => [name, value, textAt(files, place)]),
    [
      ['x-note', 'é and more', 'X-Note: é\r\n  and more'],
      ['etag', '"1"', 'ETag: "1"'],
    ],
  );
  assert.deepEqual(
    [textAt(files, body.span), textAt(files, body.spanOf(5, 7)), output.text],
    ['{"é": 1}', ' 1', 'done'],
  );
});

test("a command's output is the body of its step, unless a body was received and thrown away", () => {
  assert.equal(stepOf({ '01-x.step': '$ tool\n01-x exit=3\n', '01-x.out': 'no' }).response.body.text, 'no');
  assert.equal(stepOf({ '01-get.step': RECORD, '01-get.out': '' }).response.body, undefined);
});

test("a recorded body is never taken for curl's own output", () => {
  assert.equal(stepOf({ '01-get.step': RECORD, '01-get.body': 'HTTP/1.1 404\n' }).response.status, 200);
});

test('the body of a transfer that timed out is cut short', () => {
  const files = {
    '01-get.step': RECORD.replace('exit=0', 'exit=28'),
    '01-get.out': '{"a":1}\n{',
    '01-get.err': 'curl: (28) Timed out',
  };
  assert.equal(stepOf(files).response.body.cut, true);
});

const NOT_PLAIN = {
  '-i': { '01-x.txt': 'HTTP/1.1 200 OK\r\n\r\n{}' },
  '-i in UTF-16': { '01-x.txt': Buffer.from('\ufeffHTTP/1.1 200 OK\r\n\r\n{}', 'utf16le') },
  '-v': { '01-x.txt': '*   Trying 127.0.0.1:80...\n> GET / HTTP/1.1\n' },
  '-vv in a file of errors': { '01-x.json': '{}', '01-x.err': '03:24:04.996207 [0-0] * [HTTPS-CONNECT] added\n' },
  'a label glued to a long body': { '01-x.json': `[${'1,'.repeat(5000)}1]01-x http=200` },
  "-w '%{json}'": { '01-x.json': '{"http_code":200,"curl_version":"libcurl/8"}' },
  'a HAR file': { '01-x.har': '{"log": {"entries": []}}' },
  "an agent's log": { '01-x.jsonl': '{"type":"thread.started"}\n' },
  'a body in a header block': { '01-x.headers': 'HTTP/2 200\n\n{}' },
  'a record with no step line': { '01-x.step': '$ sleep 9\n', '01-x.out': '' },
  'two bodies': { '01-x.json': '{}', '01-x.txt': '[]' },
  'two statuses': { '01-get.step': RECORD, '01-get.headers': 'HTTP/2 500\n\n' },
};
for (const [name, files] of Object.entries(NOT_PLAIN)) {
  test(`a step with ${name} is listed, and not read`, () => {
    const { exchanges, response } = stepOf(files);
    assert.deepEqual([exchanges, response], [[], undefined]);
  });
}
