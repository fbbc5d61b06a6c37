import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import fc from 'fast-check';
import { API, captureFiles, curlStep } from '../../../test/support/captures.ts';
import { loadFiles, without } from '../../../test/support/runs.ts';
import { storedFiles, textAt } from '../../../test/support/steps.ts';
import { readCaptures } from './captures.ts';
import { joinCaptures } from './join.ts';
import { readPlainSteps } from './plain.ts';

const read = (files) => readCaptures(storedFiles(files));

/** Each step as "label: origin status", which the core and the full reader must agree on. */
async function stepsOf(files) {
  const run = await loadFiles(files);
  const core = joinCaptures(readPlainSteps(run.files), readCaptures(run.files).exchanges);
  const [first, second] = [core, run].map(({ steps }) =>
    steps.map(
      ({ label, exchanges }) => `${label}: ${exchanges.map(({ origin, status }) => `${origin} ${status}`).join(', ')}`,
    ),
  );
  assert.deepEqual(first, second);
  return first;
}

test('a record is read with the place of each header', () => {
  const files = captureFiles([
    { path: '/a', status: 201, headers: { 'X-One': 'é "1"', 'x-two': '2' }, body: '{"a":1}' },
  ]);
  const [{ url, status, headers, body, place }] = read(files).exchanges;
  assert.deepEqual([url, status, body.text, body.cut], [`${API}/a`, 201, '{"a":1}', false]);
  assert.deepEqual(
    headers.map(({ name, place }) => [name, textAt(files, place)]),
    [
      ['x-one', '{ "name": "X-One", "value": "é \\"1\\""'],
      ['x-two', '{ "name": "x-two", "value": "2"'],
    ],
  );
  assert.match(files[place.file].split('\n')[place.line - 1], /"status": 201/);
});

test('a body is cut if its record says so or gives another size, and absent if its file is', () => {
  const kept = [{ cut: { offset: 2, cause: 'limit' } }, { coding: 'zstd' }, { size: 3 }, {}, {}];
  const files = without(
    captureFiles([...kept.map((one) => ({ body: 'ab', kept: one })), {}]),
    'capture/0005.response.body',
  );
  assert.deepEqual(
    read(files).exchanges.map(({ body }) => body && `${body.text} ${body.cut}`),
    ['ab true', 'ab true', 'ab true', 'ab false', undefined, ' false'],
  );
});

test('a substituted range follows its bytes when a mask before it moves them', async () => {
  const body = `{"api_key":"${randomBytes(30).toString('hex')}","echo":"stand-in"}`;
  const run = await loadFiles(
    captureFiles([{ body, kept: { substituted: [{ offset: body.indexOf('stand-in'), length: 8 }] } }]),
  );
  const [{ body: stored, substituted }] = run.captures.exchanges;
  assert.deepEqual([stored.whole.masks.length, stored.cut], [1, false]);
  assert.equal(textAt({ [stored.place.file]: stored.whole.bytes }, substituted[0]), 'stand-in');
});

test("only the top folder's records are captures, and only with their session", () => {
  const files = captureFiles([{}]);
  assert.deepEqual(
    read(Object.fromEntries(Object.entries(files).map(([path, text]) => [`steps/${path}`, text]))).exchanges,
    [],
  );
  assert.deepEqual(
    read(without(files, 'capture/session-1.json')).unread.map(({ path }) => path),
    ['capture/0001.json'],
  );
});

test('a record that is cut short or changed anywhere is read or listed, and never throws', () => {
  const files = captureFiles([{ headers: { a: 'b' }, body: 'ab' }]);
  const text = files['capture/0001.json'];
  const property = fc.property(fc.nat(text.length), fc.nat(text.length), fc.string(), (from, length, put) => {
    const { exchanges, unread } = read({
      ...files,
      'capture/0001.json': text.slice(0, from) + put + text.slice(from + (length % 9 || length)),
    });
    assert.equal(joinCaptures({ steps: [], exchanges: [] }, exchanges).exchanges.length + unread.length, 1);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a body that looks like a log, a HAR file or an entry is only a body', async () => {
  const log = 'CONNECT   Sep 05 13:00:01.120 [41]: Established connection to host "x.test" using file descriptor 2.\n';
  const har = JSON.stringify({
    log: { entries: [{ request: { method: 'GET', url: API }, response: { status: 500 } }] },
  });
  const run = await loadFiles(
    captureFiles(
      [log, har, 'slug: acme\nverdict: completed\nscore: 9\ndimensions: { access: 9 }\n'].map((body) => ({ body })),
    ),
  );
  assert.deepEqual(
    [new Set(run.files.map(({ role }) => role)), run.egress.hosts, run.exchanges.length],
    [new Set(['other']), [], 3],
  );
});

test('a capture goes to the step that labels it, or shows it, or else is a step of its own', async () => {
  const files = {
    ...captureFiles([
      { step: '01-old', status: 302 },
      { step: '01-old' },
      { path: '/timed', status: 404 },
      { body: 'the same bytes' },
      { method: 'POST', path: '/v1/things/th_123?x=y', status: 201 },
      { path: '/timed', status: 0 },
    ]),
    ...curlStep('01-old', {}),
    ...curlStep('02-timed', { path: '/timed', status: 404, second: 30 }),
    '04-kept.json': 'the same bytes',
  };
  assert.deepEqual(await stepsOf(files), [
    '01-old: capture 302, capture 200',
    '02-timed: capture 404',
    '04-kept: capture 200',
    '05-post-things: capture 201',
    '06-get-timed: capture 0',
  ]);
});

test('an answer that no capture has stays the word of the step', async () => {
  const files = { ...captureFiles([{ step: '01-a', status: 403 }]), ...curlStep('01-a', { status: 200 }) };
  assert.deepEqual(await stepsOf(files), ['01-a: capture 403, step-files 200']);
});
