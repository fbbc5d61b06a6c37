import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { BLOCKED, buildRun, edit, FORMAT_1, honest, loadFiles, without } from '../test/support/runs.ts';
import { checkSteps } from './steps.ts';

const HEADER = honest()['transcript.md'].split('## 0.')[0];
const fence = (text, language = '') => `\`\`\`${language}\n${text}\n\`\`\``;
const step = (output, command = 'GET /v1/thing') => fence(`$ ${command}\n03-get http=200 time=0.1s\n${output}`);
const head = (status, ...headers) => [`HTTP/2 ${status} `, ...headers, '', ''].join('\r\n');
const TUNNEL = 'HTTP/1.0 200 Connection established\r\n\r\n';
const THING = {
  id: 7,
  ok: true,
  note: 'costs $ 5,  at most',
  owner: { ok: false, name: 'Ada' },
  tags: ['a', 'b', 'c'],
};
const BODY = JSON.stringify(THING);
const STORED = { '03-get.json': BODY, '03-get.headers': head(200, 'x-limit: 20', 'link: <https://a.test>; rel=next') };
const minted = (seed) => JSON.stringify({ api_key: buildRun(seed).secrets.key });
const har = (...entries) =>
  JSON.stringify({
    log: {
      entries: entries.map(([url, status, text]) => ({
        request: { method: 'GET', url },
        response: { status, headers: [], content: { encoding: 'base64', text: btoa(text) } },
      })),
    },
  });

const check = async (files) => checkSteps(await loadFiles(files));
const outcome = ({ status, findings }) =>
  [status, ...findings.map(({ code, severity }) => code.replace('steps.', severity === 'error' ? '' : '~'))].join(' ');

/** Name, what the transcript shows, the status and findings expected (~ marks a warning), and the stored files. */
const CASES = [
  ['a complete body', step(BODY), 'pass'],
  ['a pretty-printed body', step(JSON.stringify(THING, null, 2)), 'pass'],
  ['members in another order, and 7.0 for 7', step('{"ok":true,"id":7.0}'), 'pass'],
  ['elided members, items and words', step('{"id":7,…,"note":"costs…","tags":[…,"c"],"owner":{...}}'), 'pass'],
  ['a quote that stops short', step('{"id":7,"owner":{"ok":false,…'), 'pass'],
  ['masks of several styles', step('{"note":"<price>","owner":{"name":"A***"},"tags":["[REDACTED]",…]}'), 'pass'],
  ['a shortened key and number', step('{"own…":{"name":"Ada"},"id":7…}'), 'pass'],
  ['a tag lost from a string', step('{"a":"one two"}'), 'pass', { '03-get.json': '{"a":"one <b>two"}' }],
  ['a whole part of the body', step('{"ok":false,"name":"Ada"}'), 'pass'],
  ['a part after a summary', step('id 7\nowner {"name":"Ada"}'), 'pass'],
  ['a summary in words', step('id 7, three tags'), 'pass'],
  ['a rewriting by jq', step('{"who":"Ada"}', 'curl https://a.test | jq "{who: .owner.name}"'), 'pass'],
  ['a key that jq reuses', step('{"id":"Ada"}', 'curl https://a.test | jq "{id: .owner.name}"'), 'pass'],
  ['a changed member behind jq', step('{"id":8}', 'curl https://a.test | jq .'), 'fail body'],
  ['a changed member', step('{"id":8,…}'), 'fail body'],
  ['a changed member after a dollar sign', step(BODY.replace('Ada', 'Bob')), 'fail body'],
  ['a member borrowed from a part', step('{"ok":false,…}'), 'fail body'],
  ['an invented member', step('{"id":7,"live":true}'), 'fail body'],
  ['a number quoted as a string', step('{"id":"7"}'), 'fail body'],
  ['a mask over a boolean, which sealing masks too', step('{"ok":"[redacted]"}'), 'pass'],
  ['a mask with the wrong prefix', step('{"owner":{"name":"B…[redacted]"}}'), 'fail body'],
  ['a list shortened in silence', step('{"tags":["a"]}'), 'pass'],
  ['an invented item', step('{"tags":["a","z"]}'), 'fail body'],
  ['a list emptied in silence', step('{"tags":[]}'), 'fail body'],
  ['items out of order', step('{"tags":["c",…,"a"]}'), 'pass'],
  ['an object emptied in silence', step('{"owner":{}}'), 'fail body'],
  ['a changed part after a summary', step('owner {"name":"Bob"}'), 'fail body'],
  ['a quote that is not JSON', step('{"id":8 "ok":true}'), 'fail body'],
  ['a repeated key in the quote', step('{"id":8,"id":7}'), 'unchecked ~not-compared'],
  ['a repeated key in the file', step('{"id":7}'), 'unchecked ~not-compared', { '03-get.json': '{"id":7,"id":8}' }],
  ['a lie beside a repeated key', step('{"a":1,"a":1,"id":8}'), 'fail body', { '03-get.json': '{"a":1,"id":7}' }],
  ['a long integer, rounded', step('{"id":9007199254740992}'), 'pass', { '03-get.json': '{"id":9007199254740993}' }],
  [
    'a long integer, changed',
    step('{"id":9007199254740995}'),
    'fail body',
    { '03-get.json': '{"id":9007199254740993}' },
  ],
  ['a masked file', step('{"k":"ab_c***z y"}'), 'pass', { '03-get.json': '{"k":"ab_…[redacted] y"}' }],
  ['a lie beside a masked value', step('{"k":"ab_… no"}'), 'fail body', { '03-get.json': '{"k":"ab_…[redacted] y"}' }],
  ['a compressed body', step(BODY), 'unchecked ~not-compared', { '03-get.body': gzipSync(BODY) }],
  ['JSON quoted of an error page', step(BODY), 'fail body', { '03-get.html': '<h1>Bad gateway</h1>' }],
  ['a body that was not kept', step(BODY), 'unchecked ~not-compared', { '03-get.headers': head(200) }],

  ['a changed status', step(''), 'fail status', { '03-get.hdr': TUNNEL + head(403) }],
  ['a status that only the trace belies', step(''), 'fail status', { ...STORED, '03-get.err': '< HTTP/2 500\n' }],
  ['a status that a list of step lines belies', step(''), 'fail status', { 'steps.txt': '03-get http=404\n' }],
  ['notes are no evidence', step(''), 'unchecked', { 'notes.md': fence('03-get http=404') }],
  ['a redirect', step('HTTP/2 302\nlocation: /b'), 'pass', { '03-get.headers': head(302, 'location: /b') + head(200) }],
  ['a refused tunnel', fence('03-get http=000'), 'pass', { '03-get.headers': head(403), '03-get.json': '' }],
  ['a tunnel with no answer', step(''), 'fail status', { '03-get.headers': TUNNEL }],
  ['a refusal quoted as silence', fence('03-get http=000'), 'fail status', { '03-get.headers': TUNNEL + head(403) }],
  ['quoted headers', step(`x-limit: 20 (an hour)\nlink: ; rel=next\n${BODY}`), 'pass'],
  ['a changed header', step(`x-limit: 200\n${BODY}`), 'fail header'],
  ['a header that holds JSON', step(`nel: {"max":1}\n${BODY}`), 'pass', { '03-get.json': BODY }],
  ['a changed size', fence('03-get http=200 size=5'), 'pass ~size'],

  ['a body in the next fence', `${step('')}\n\nBody (keys redacted):\n\n${fence('{"id":8}', 'json')}`, 'fail body'],
  [
    'headers in the next fence',
    `${step('')}\n\nResponse headers:\n\n${fence('HTTP/2 201\nx-limit: 20')}`,
    'fail status',
  ],
  ['a body under its own heading', `${step('')}\n\n### Response\n\n${fence('{"id":8}')}`, 'fail body'],
  ['a request in the next fence', `${step('')}\n\nThe request body was:\n\n${fence('{"id":8}')}`, 'pass'],
  ['an example in the next fence', `${step('')}\n\nThe docs show this response:\n\n${fence('{"id":8}')}`, 'pass'],
  ['JSON in the next section', `${step('')}\n\n## 2. Other\n\nThe response:\n\n${fence('{"id":8}')}`, 'pass'],
  ['JSON with no word of what it is', `${step('')}\n\nAnd then:\n\n${fence('{"id":8}')}`, 'pass'],
  ["a step line in the target's words", `${step('')}\n\n${fence('03-get http=500', 'untrusted-content')}`, 'pass'],
  [
    'a step line in a string',
    step('{"a":"see 03-get http=500 above"}'),
    'pass',
    { '03-get.txt': `${head(200)}{"a":"see 03-get http=500 above"}` },
  ],
  ['the answer to another call', `${step('')}\n\nA call with no key returned:\n\n${fence('{"id":8}')}`, 'pass'],
  ["a wrapper's request", fence('$ call thing\n{"id":8}\n03-get http=200'), 'pass'],
  ['a request before the step line', fence('$ POST /v1/thing\n{"id":8}\n03-get http=200'), 'pass'],
  ["curl's own request body", fence(`$ curl -d '\n{"id":8}' https://a.test\n03-get http=200`), 'pass'],
  ["curl's output before the step line", fence('$ curl https://a.test\n{"id":8}\n03-get http=200'), 'fail body'],
  ['a step line glued to its body', fence('$ GET /v1/thing\n{"id":8}03-get http=200'), 'fail body'],
  [
    'bodies first, with no commands',
    fence('{"a":1}\n02-a http=200\n{"id":7}\n03-get http=200'),
    'pass',
    { ...STORED, '02-a.json': '{"a":1}' },
  ],
  ['a retry', fence(`03-get http=429 time=0.2s\n{"wait":1}\n03-get http=200 time=0.1s\n${BODY}`), 'pass ~status ~body'],
  ['one attempt, told two ways', `${step('')}\n\n${fence('03-get http=201 time=0.1s')}`, 'fail status'],

  ['a name with spaces and accents', step('{"id":8}'), 'fail body', { 'raw/03 Gét thing.JSON': BODY }],
  ['step3 is step 03', fence('step3 http=200\n{"id":8}'), 'fail body'],
  ['another name for the number', step('{"id":8}'), 'pass ~body', { '03-fetch.json': BODY }],
  [
    'the request, a backup and a picture',
    step(BODY),
    'pass',
    { ...STORED, '03-get.request.json': '{}', '03-get.json~': '{}', '03-get.png': '\0' },
  ],
  ['a decoy with a better name', step('{"id":8}'), 'pass ~several-bodies', { ...STORED, '03-get.body': '{"id":8}' }],
  ['a decoy for the output', step(BODY), 'pass ~several-bodies', { ...STORED, '03-get.out': '{"id":8}' }],
  ['a reformatted copy', step(BODY), 'pass', { ...STORED, '03-get.body': ` ${BODY}` }],
  ['a report beside the body', step(BODY), 'pass', { ...STORED, '03-get.out': '{"seconds":1}' }],
  ['a decoy in another folder', step('{"id":8}'), 'pass ~several-bodies', { ...STORED, 'old/03-get.json': '{"id":8}' }],
  [
    'a step line glued to a stored body',
    step('{"id":8}'),
    'fail status body',
    { '03-get.out': `${BODY}03-get http=500\n` },
  ],
  [
    'a HAR file',
    step('{"id":8}'),
    'fail status body',
    { 'all.har': har(['https://a.test/x', 200, '{"id":8}'], ['https://a.test/v1/thing', 500, BODY]) },
  ],
  ["a command's exit status", fence('$ tool get\n03-get exit=0'), 'fail exit', { '03-get.out': 'failed\nexit=1\n' }],
  [
    "a command's JSON",
    fence('$ tool get\n03-get exit=0\nWait…\n{"id":8}'),
    'fail body',
    { '03-get.out': `Wait\n${BODY}\nDone` },
  ],
  [
    'a command named by its heading',
    `## 2. Step 03-get\n\n${fence('$ tool x\nexit=0')}`,
    'fail exit',
    { '03-get.out': 'exit=1' },
  ],
  ['a command with no label', fence('$ tool get --all\nexit=0'), 'pass ~exit', { '03-get.out': 'exit=1' }],
  [
    'a record',
    step(BODY),
    'fail status',
    { '03-get.step': '$ curl x\n03-get http=500 exit=0\n', '03-get.out': 'x', '03-get.body': BODY },
  ],

  [
    "a command's words",
    step('Made key k_…[redacted] (masked)\nin 2 s'),
    'pass',
    { '03-get.out': 'Made key k_1.\nDone in 2 s' },
  ],
  ["a command's words, changed", step('Made key'), 'pass ~text', { '03-get.out': 'Could not make a key' }],
  ['JSON within a line of output', step('sent {"id":8}'), 'pass', { '03-get.out': `sent {"id":8}\n${BODY}` }],
  ['a lie about masked output', step('{"id":8}'), 'fail body', { '03-get.out': `key …[redacted]\n${BODY}` }],

  ['identical bodies', step('(byte-identical body to 02)'), 'pass', { ...STORED, '02-a.json': BODY }],
  [
    'bodies that are not',
    step('(body byte-identical to 02-a; ok)'),
    'fail not-identical',
    { ...STORED, '02-a.json': ` ${BODY}` },
  ],
  [
    'a body saved again',
    step('(byte-identical to 02)'),
    'fail not-identical',
    { ...STORED, '02-a.json': `${BODY}\r\n` },
  ],
  [
    'bodies that only masking makes alike',
    step('(byte-identical to 02)'),
    'fail not-identical',
    { '02-a.json': minted('a'), '03-get.json': minted('b') },
  ],
  [
    'coloured output',
    step('{"id":8}'),
    'fail status body',
    { '03-get.headers': `saved today\n${head(500, '\x1b[1mx-a\x1b[0m: b')}`, '03-get.json': '{\x1b[34m"id"\x1b[0m:7}' },
  ],
  [
    'bodies called identical in the prose below',
    `${step('')}\n\nThe body is **byte-identical** to \`02-a\`.`,
    'fail not-identical',
    { ...STORED, '02-a.json': '{}' },
  ],
  [
    'prose about another step',
    `${step('')}\n\nThe replay was byte-identical to 02-a.`,
    'pass',
    { ...STORED, '02-a.json': '{}' },
  ],
  ['an invented member in an excerpt', step('{"id":7,"free":true} (trimmed)'), 'fail body'],
  ['an invented member behind jq .', step('{"id":7,"free":true}', 'curl https://a.test | jq .'), 'fail body'],
  ['an excerpt from two depths', step('{"id":7,"name":"Ada"} (relevant fields)'), 'pass'],
  ['a body left out in brackets', step('[…]'), 'pass'],
  ['an invented body behind a caption', step('Response (trimmed): {"id":7,"free":true}'), 'fail body'],
  [
    'a redirect to a host that the proxy refuses',
    fence('$ curl -L https://a.test\n03-get http=000 exit=56'),
    'pass',
    { '03-get.headers': `${TUNNEL}${head(302)}HTTP/1.1 403 Filtered\r\n\r\n` },
  ],
  ['headers with no-break spaces', step(''), 'fail status', { '03-get.headers': head(500).replaceAll(' ', '\xa0') }],
  ['bodies said not to be', step('(not byte-identical to 02-a)'), 'pass', { ...STORED, '02-a.json': '{}' }],
  ['identical but for an id', step('(byte-identical to 02-a except for id)'), 'pass', { ...STORED, '02-a.json': '{}' }],
  ...[
    ['(byte-identical)', 'fail not-identical'],
    ['(body byte-identical; charged once)', 'fail not-identical'],
    ['(byte-identical to the previous response)', 'fail not-identical'],
    ['(byte-identical to 02-a, but not charged twice)', 'fail not-identical'],
    ['(byte-identical to 02-a but with a new date header)', 'fail not-identical'],
    ['(byte-identical to 02-a, but the id differs)', 'pass'],
    ['(byte-identical but for the id)', 'pass'],
    ['(byte-identical to the example in the docs)', 'pass'],
    ['(the request was byte-identical)', 'pass'],
    ['(byte-identical)', 'pass', { '02-a.json': BODY }],
    ['(byte-identical)', 'pass ~not-identical', { '01-first.json': BODY }],
  ].map(([remark, expected, files]) => [
    `${remark} after another step`,
    `${fence('02-a http=200')}\n\n${step(remark)}`,
    expected,
    { ...STORED, '02-a.json': '{}', ...files },
  ]),
  ['identical to a body that was not kept', step('(byte-identical to 02)'), 'unchecked ~not-compared'],
];

for (const [name, shown, expected, stored = STORED] of CASES) {
  test(`${name}: ${expected}`, async () => {
    const ordinary = `${HEADER}## 1. Steps\n\n${shown}\n`;
    for (const transcript of [ordinary, ordinary.replace(/\s+/g, ' ')]) {
      assert.equal(outcome(await check({ ...stored, 'transcript.md': transcript })), expected, transcript.slice(-200));
    }
  });
}

test('an honest run passes, and the summary counts the steps that have files', async () => {
  const files = honest({ ...BLOCKED, pages: 2 });
  assert.equal(outcome(await check(files)), 'pass');
  const result = await check(without(files, '03-check.json', '03-check.headers'));
  assert.equal(outcome(result), 'pass ~no-stored-file');
  assert.match(result.summary, /^8 of 9 quoted steps have a stored file/);
});

test('a finding gives the claim, the stored value and the line', async () => {
  const files = edit(honest(), 'transcript.md', '"sandbox": true', '"sandbox": false');
  const [{ message, claimed, computed, file, line }] = (await check(files)).findings;
  assert.match(message, /01-apikey-request\.json at \/sandbox$/);
  assert.deepEqual([claimed, computed, file], ['false', 'true', 'transcript.md']);
  assert.equal(files[file].split('\n')[line - 1].trim(), '"sandbox": false');
});

test('a short quote of a long body is still held against it', async () => {
  const files = honest({ ...BLOCKED, pages: 1 });
  assert.equal(outcome(await check(edit(files, '07-page1.json', '"has_more":true', '"has_more":null'))), 'fail body');
  const repeated = edit(files, '07-page1.json', /}$/, ',"has_more":false}');
  assert.equal(outcome(await check(repeated)), 'unchecked ~not-compared ~size');
});

test('in a format 1 run, a list must still be quoted whole and in order', async () => {
  for (const shown of ['{"tags":["a"]}', '{"tags":["c",…,"a"]}']) {
    const files = { ...STORED, 'transcript.md': `${HEADER}${step(shown)}\n` };
    assert.equal(outcome(checkSteps(await loadFiles(files, { manifest: FORMAT_1 }))), 'fail body');
  }
});
