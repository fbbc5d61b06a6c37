import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMPLETED, createRandom, ENTRY, edit, honest, loadFiles } from '../../test/support/runs.ts';
import { groundsOf } from './grounds.ts';

const random = createRandom('conditions');
const [SECRET, NUMBER] = [random.alnum(24), `7${random.bytes(6).readUIntBE(0, 6)}`];
const entry = (url, status, text) => ({
  request: { method: 'GET', url, headers: [] },
  response: { status, headers: [], content: { text } },
});

const STORED = {
  '20-get.json': `{"é":"ü","note":"the first key is ${SECRET} and it never expires","pin":${NUMBER},"n":0,"say":"it\\u2019s \\"quoted\\" here","look":"…[redacted]"}`,
  '20-get.headers': `HTTP/2 200\r\nx-limit: 60\r\nvary: a\r\nvary: b\r\nx-echo: ${SECRET}\r\n\r\n`,
  '21-page.html':
    '<style>p{hidden:in a style}</style><!-- hidden in a comment --><a title="a > hidden in a tag">x</a><script>hidden in a script</script>\r\n<p>You <b>must</b>\r\n ver<i>ify</i> a phone &amp; an&nbsp;ID.</p><p>Then wait.</p>',
  '22-text.html': '<b>Not markup</b> at all',
  '22-text.headers': 'HTTP/2 200\r\ncontent-type: text/plain\r\n\r\n',
  'traffic.har': JSON.stringify({
    log: {
      entries: [
        entry('https://a.test/v1/x', 500, '{"error":"busy"}'),
        entry('https://a.test/v1/x', 200, `{"ok":true,"key":"${SECRET}"}`),
      ],
    },
  }),
};

async function results(conditions) {
  const list = `pass_when:\n${conditions.map((condition) => `  - { ${condition} }\n`).join('')}`;
  const files = { ...edit(honest(COMPLETED), ENTRY, /pass_when:.*/s, list), ...STORED };
  return groundsOf(await loadFiles(files, { secrets: [SECRET, NUMBER] })).passWhen;
}

function testResults(name, cases) {
  test(name, async () => {
    const tested = await results(Object.keys(cases));
    assert.deepEqual(
      Object.fromEntries(Object.keys(cases).map((condition, at) => [condition, tested[at].result])),
      cases,
    );
  });
}

testResults('a quote reads the page as it shows, in its own letter case', {
  'step: 21, quote: "You must verify a phone & an ID."': 'true',
  'step: 21, quote: "an ID. Then wait."': 'true',
  'step: 21, quote: "you must verify"': 'false',
  'step: 21, quote: hidden in a comment': 'false',
  'step: 21, quote: hidden in a script': 'false',
  'step: 21, quote: hidden in a tag': 'false',
  'step: 21, quote: "hidden:in a style"': 'false',
  'step: 21, quote: "You must   "': 'unchecked',
  'step: 22, quote: "<b>Not markup</b>"': 'true',
  'step: 20, quote: \'it’s "quoted" here\'': 'true',
});

testResults('only a test that touches masked bytes is unchecked', {
  'step: 20, path: /pin, equals: 0': 'unchecked',
  'step: 20, path: /pin, not_equals: 0': 'unchecked',
  'step: 20, path: /pin, exists: true': 'true',
  'step: 20, path: /n, equals: 0': 'true',
  'step: 20, path: /gone, exists: false': 'true',
  'step: 20, path: /look, equals: "…[redacted]"': 'true',
  'step: 20, path: /note, contains: never expires': 'true',
  'step: 20, path: /note, contains: redacted': 'unchecked',
  'step: 20, path: /note, not_equals: ""': 'unchecked',
  'step: 20, contains: something else': 'false',
  'step: 20, quote: and it never expires': 'true',
  'step: 20, quote: the first key is another': 'unchecked',
  'step: 20, header: x-echo, not_equals: a': 'unchecked',
  'url: "https://a.test/v1/x", status: 200, path: /key, equals: a': 'unchecked',
  'url: "https://a.test/v1/x", status: 200, path: /ok, equals: true': 'true',
});

testResults('a header is text, under a name with no letter case', {
  'step: 20, header: X-Limit, equals: 60': 'true',
  'step: 20, header: x-limit, equals: "61"': 'false',
  'step: 20, header: vary, equals: "a, b"': 'true',
  'step: 20, header: etag, exists: false': 'true',
  'step: 21, header: etag, exists: false': 'unchecked',
});

testResults('one exchange at a URL must pass every test, and all must pass a negative one', {
  'url: "https://*/v1/x", status: 200': 'true',
  'url: "https://*/v1/x", status: 500, path: /ok, equals: true': 'false',
  'url: "https://*/v1/x", status: 200, path: /error, exists: false': 'false',
  'url: "https://*/v1/x", path: /other, exists: false': 'true',
  'url: "https://*/x", status: 200': 'unchecked',
});

test('a malformed condition is unchecked, and says why at its line', async () => {
  const faults = {
    'step: 20, status: 200, path: /n, equal: 1': 'it has the unknown key `equal`',
    'step: 20, status: 200, path: /n': 'its `path` has no test',
    'status: 200': 'it needs either `step` or `url`',
    'step: 20, path: /n, header: a, exists: true': 'it has both `path` and `header`',
    'step: 20, quote: [a]': '`quote` must be text, and is a list',
  };
  const tested = await results(Object.keys(faults));
  assert.deepEqual(
    tested.map(({ result, found }) => [result, found]),
    Object.values(faults).map((fault) => ['unchecked', fault]),
  );
  assert.deepEqual(
    tested.map(({ place }) => place.line - tested[0].place.line),
    [0, 1, 2, 3, 4],
  );
});

test('a citation gives the stored bytes with what stands around them', async () => {
  const [{ cited }] = await results(['step: 20, path: /n, equals: 0']);
  assert.deepEqual(
    [cited.file, cited.before.slice(-5), cited.text, cited.after.slice(0, 6)],
    ['20-get.json', ',"n":', '0', ',"say"'],
  );
});
