import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '../schema/limits.ts';
import { auditFiles, buildRun, checkOf, edit, FORMAT_1, honest, loadFiles, without } from '../test/support/runs.ts';
import { countQuotes } from './quotes/counts.ts';
import { checkQuotes } from './quotes.ts';
import { checkSteps } from './steps.ts';

const HEADER = honest()['transcript.md'].split('## 0.')[0];
const fence = (text, info = '') => `\`\`\`${info}\n${text}\n\`\`\``;
const head = (status, ...headers) => [`HTTP/2 ${status} `, ...headers, '', ''].join('\r\n');
const step = (label, output) => fence(`$ GET /x\n${label} http=200 time=0.1s\n${output}`);
const JOB = '{"job":"j_81","state":"done","pages":3,"charged":"0.25"}';
const RULE = 'Automated clients are not allowed to create accounts, and every account must verify a phone number.';
const FILES = {
  '01-pay.json': '{"job":"j_81","state":"queued","cost":1250}',
  '01-pay.headers': head(201, 'x-limit: 20', 'retry-after: 2'),
  '01-pay.request.json': '{"job":"j_81","plan":"gold"}',
  '02-poll.json': JOB,
  '02-poll.headers': head(200),
  '03-terms.html': `<html><style>p{}</style><h1 class="t">Terms &amp; rules</h1><p>${RULE.replace('create', '<a href="/s">create</a>\n')}</p><p>Fees are 1,500.00 EUR.</p></html>`,
  '03-terms.headers': head(200),
  '04-feed.xml': '<r><cost currency="usd">900</cost><plan>pro</plan></r>',
  '05-list.csv': 'plan,price,seats,region\nstarter,9.00,1,eu\npro,29.00,10,us\n',
  '06-chat.txt': 'data: {"delta":"Hel","n":1}\n\ndata: {"text":"{\\"high\\":3.2}","n":2}\n\n',
  '07-cli.out': 'Creating project\n\x1b[32mDeployed 3 functions to staging\x1b[0m\nexit=0\n',
  'docs/llms.txt':
    '# Guide\n\n自動化されたクライアントは禁止されています。\nRead the [caf\u0065\u0301 guide](https://a.test/g) before you start.\n',
};

const UNNUMBERED = { 'raw/signup.json': '{}', 'raw/signup.head': head(202) };

const ENTRY = { request: { method: 'POST', url: 'https://a.test/keys?v=1' }, response: { status: 428 } };
const HAR = { 'session.har': JSON.stringify({ log: { entries: [ENTRY] } }) };

/** What the two checks come to: `failed` or `incomplete` with the codes, or else the first count that is not 0. */
async function resultOf(shown, files = FILES, options = {}) {
  const run = await loadFiles({ ...files, 'transcript.md': `${HEADER}## 1. Calls\n\n${shown}\n` }, options);
  const checks = [checkSteps(run), checkQuotes(run)];
  const codes = (wanted) => [
    ...new Set(checks.flatMap(({ findings }) => findings.filter(wanted).map(({ code }) => code))),
  ];
  if (checks.some(({ status }) => status === 'fail')) return `failed ${codes(({ severity }) => severity === 'error')}`;
  const warnings = codes(({ code }) => code.startsWith('quotes.'));
  if (checks[1].status === 'unchecked' && checks[1].required) return `incomplete ${warnings}`;
  const { unsupported, own, found } = countQuotes(run);
  const count = unsupported.length > 0 ? 'unsupported' : own > 0 ? 'own' : found > 0 ? 'found' : 'nothing';
  return [count, ...warnings].join(' ');
}

const [FAILED, DOUBTED] = ['failed quotes.different', 'incomplete quotes.different'];
const [NOT_STORED, STATUS] = ['incomplete quotes.not-stored', 'incomplete quotes.status'];
const table = (titles, ...rows) =>
  [titles, titles.replace(/[^|]+/g, '---'), ...rows].map((row) => `|${row}|`).join('\n');

const CASES = {
  'named at the end of the sentence': [
    ['and true', 'It returned 200, `"state":"done"`, id `j_81` (02-poll.json).', 'found'],
    ['and false', 'It returned 200, `"state":"refunded"`, id `j_81` (02-poll.json).', DOUBTED],
    ['after another clause', 'It returned `"state":"held"`, and so we polled (02-poll.json).', 'unsupported'],
    ['in the next sentence', 'It returned `"state":"held"`, twice. We polled (02-poll.json).', 'unsupported'],
  ],
  cited: [
    ['by step', fence('{"state": "done", …}', 'json from=02-poll'), 'found'],
    ['by path', fence(RULE, 'from=03-terms.html'), 'found'],
    ['with a comment', fence('{"state":"done"}   # <- the task passes', 'json from=02-poll'), 'found'],
    ['with a changed value', fence('{"state":"fail"}', 'json from=02-poll'), FAILED],
    ['with nothing of it there', fence('All welcome', 'from=03-terms'), FAILED],
    ['of another step', fence(JOB, 'from=01-pay'), FAILED],
    ['of what was sent', fence('{"plan":"gold"}', 'from=01-pay'), FAILED],
    ['of a step with no file', fence(JOB, 'from=09-refund'), NOT_STORED],
    ['of the transcript itself', fence(JOB, 'from=transcript.md'), NOT_STORED],
    [
      'of a compressed body',
      fence(JOB, 'from=02-poll'),
      'incomplete quotes.not-compared',
      { '02-poll.body': gzipSync(JOB) },
    ],
    ["the author's own", fence('{"state":"fail"}', 'json from=none'), 'own'],
  ],
  "a step's": [
    ['XML', step('04-feed', '<r>\n  <cost>900</cost>\n  …\n</r>'), 'found'],
    ['XML, changed', step('04-feed', '<r><cost currency="usd">0</cost></r>'), 'failed steps.body'],
    ['an attribute, changed', step('04-feed', '<cost currency="eur">900</cost>'), 'failed steps.text'],
    ['CSV', step('05-list', 'plan, price, seats, region\npro, 29, 10, us'), 'found'],
    ['CSV, changed', step('05-list', 'pro,19.00,10,us'), 'failed steps.text'],
    ['a stream', step('06-chat', 'data: {"delta":"Hel","n":1}\n...'), 'found'],
    ['a later event, changed', step('06-chat', 'data: {"delta":"Hel","n":1}\ndata: {"n":7}'), 'failed steps.body'],
    ['JSON from within a string', step('06-chat', '{"high": 3.20}'), 'found'],
    ['JSON from within a string, changed', step('06-chat', '{"high": 4.2}'), 'failed steps.body'],
    ['plain output', fence('$ tool up\n07-cli exit=0\nDeployed 3 functions to staging'), 'found'],
    [
      'plain output, changed',
      fence('$ tool up\n07-cli exit=0\nDeployed 3 functions to production'),
      'failed steps.text',
    ],
    ['plain output, invented', fence('$ tool up\n07-cli exit=0\nEvery check passed'), DOUBTED],
    ['plain output, reworded', fence('$ tool up\n07-cli exit=0\nDeployed all 3 functions to staging'), DOUBTED],
    ['plain output, with a label', fence('$ tool up\n07-cli exit=0\nCreating project\nenv: staging'), DOUBTED],
    ['CSV, less a column', step('05-list', 'plan,seats,region\npro,10,us'), DOUBTED],
    ['a summary of JSON', step('02-poll', 'the job is done, with three pages'), 'unsupported'],
    ['a header with a unit', fence('01-pay http=201\nretry-after: 2 seconds'), 'found'],
    ['a header cut short', fence('01-pay http=201\nx-limit: 2'), 'failed steps.header'],
    ['a header that was not sent', fence('01-pay http=201\nx-plan: free'), DOUBTED],
    [
      'labels after their output',
      fence('<plan>pro</plan>\n04-feed http=200\npro,29.00,10,us\n05-list http=200'),
      'found',
    ],
    [
      'requests with no prompt',
      fence(`02-poll http=200\n${JOB}\nPOST /pay\n{"state":"new"}\n01-pay http=201`),
      'found',
    ],
    [
      'a body with lines like labels',
      step('08-js', '// Step 1: pay\nrun(2)'),
      'found',
      { ...FILES, '08-js.txt': '// Step 1: pay\nrun(2)' },
    ],
    ['with no file', step('09-refund', '{"refunded":true}'), NOT_STORED],
    ['with no file, in a run that keeps none', step('09-refund', '{"refunded":true}'), 'unsupported', {}],
    ['with its headers alone', step('02-poll', JOB), NOT_STORED, { '02-poll.headers': head(200) }],
    [
      'an attempt that a retry overwrote',
      `${fence('02-poll http=429\n{"state":"slow"}')}\n\nOn retry, 02-poll returned 200.`,
      'unsupported',
    ],
  ],
  inferred: [
    ['named above', `\`02-poll\` returned:\n\n${fence(JOB, 'json')}`, 'found'],
    ['named above, changed', `\`02-poll\` returned:\n\n${fence('{"pages":30}', 'json')}`, DOUBTED],
    ["named above, with another step's answer", `\`01-pay\` returned:\n\n${fence(JOB)}`, DOUBTED],
    ['named for contrast', `Unlike 01-pay, the poll returned:\n\n${fence(JOB)}`, 'found'],
    ['named by the heading', `### 02-poll\n\n${fence('{"state":"fail"}')}`, DOUBTED],
    ['named by the command', fence('$ cat 02-poll.json\n{"pages":4}'), DOUBTED],
    ['rewritten by jq', fence('$ jq \'{state: .job, n: 1}\' 02-poll.json\n{"state":"j_81"}'), 'found'],
    ['after an arrow', fence('02-poll → HTTP 200 (0.2 s)\n{"pages":4}'), DOUBTED],
    ['a request', `For 01-pay we sent:\n\n${fence('{"job":"j_81","cost":1}')}`, 'unsupported'],
    [
      'a request with its answer',
      `### 01-pay\n\n${fence('POST /pay HTTP/1.1\n\n{"cost":1}\n\nHTTP/1.1 201 Created\n\n{"cost":1250}', 'http')}`,
      'found',
    ],
    ["the probe's program", `02-poll came from:\n\n${fence('state = "new"', 'python')}`, 'nothing'],
    ['a page', `From \`03-terms.html\`:\n\n> Terms & rules\n>\n> ${RULE.replace('must', '**must**')}`, 'found'],
    ['a page, less a word', `From \`03-terms.html\`:\n\n> ${RULE.replace(' not', '')}`, DOUBTED],
    ['a page, named below', '> Robots are welcome here.\n> — 03-terms.html', DOUBTED],
    [
      'a page, with a denial elided',
      fence('Automated clients are … allowed to create accounts', 'from=03-terms'),
      'found quotes.elision',
    ],
    [
      'a page that was not kept',
      '02-poll passed. The docs at https://a.test/faq say:\n\n> Robots are welcome here.',
      'unsupported',
    ],
    ['the one file that nearly all is from', fence(JOB.replace('0.25', '0.02')), DOUBTED],
    ['the one page that nearly all is from', `> ${RULE.replace('phone', 'passport')}`, DOUBTED],
    ['in a sentence', '03-terms says "every account must verify a phone number".', 'found'],
    ['in a sentence, invented', '03-terms says "robots may sign up freely".', DOUBTED],
    ['a value in a sentence', '01-pay came back with `x-limit: 200`.', DOUBTED],
    ['a value after a status', '02-poll returned 200 with `{"pages":4}`.', DOUBTED],
    ['a value that was sent', '01-pay: `POST /pay` with `{"cost":1}`.', 'unsupported'],
    [
      'in the next sentence, invented',
      'I read 03-terms. It says "robots may sign up freely", so I did not ask.',
      DOUBTED,
    ],
    [
      'a remark that the source has',
      `07-cli printed:\n\n${fence('Packing the site (9 files)')}`,
      DOUBTED,
      { '07-cli.out': 'Packing the site (2 files)' },
    ],
    ['a value that is denied', '02-poll never returned `"state": "fail"`.', 'unsupported'],
    ['a value in a table', table('step|answer', '02-poll|`"pages": 9`'), DOUBTED],
    ['data in a fence marked as a program', `02-poll:\n\n${fence("{ state: 'done', pages: 4 }", 'js')}`, DOUBTED],
    ["after Python's prompt", `02-poll:\n\n${fence(">>> r.json()\n{'pages': 4}", 'python')}`, DOUBTED],
    ['a payload that came back', `### 02-poll\n\nResponse payload:\n\n${fence('{"pages":4}')}`, DOUBTED],
    ['a payload that was sent', `### 02-poll\n\nWith this payload:\n\n${fence('{"pages":4}')}`, 'unsupported'],
    ['a key and its value, apart', 'In 02-poll, `job.state` is `"done"`.', 'found'],
    ['a key and its value, apart, changed', 'In 02-poll, `pages` was `4`.', DOUBTED],
    ['XML in a list item', '- 04-feed returned:\n\n  ```xml\n  <cost>1</cost>\n  ```', DOUBTED],
    ['JSON with no marks', '02-poll returned {"state":"fail"}.', DOUBTED],
    ['in single marks', "03-terms says 'every account must verify a passport number'.", DOUBTED],
    ['between apostrophes', "03-terms isn't what the users' guide says.", 'nothing'],
    ['in HTML', `<p>03-terms says:</p>\n<blockquote>${RULE.replace('phone', 'passport')}</blockquote>`, DOUBTED],
    ['as a list', '02-poll returned:\n\n- job: j_81\n- `pages`: 3', 'nothing'],
    ['as a list, changed', '02-poll returned:\n\n- job: j_81\n- `pages`: 4', DOUBTED],
    [
      'as a list in words of its own',
      '02-poll returned:\n\n- job: j_81\n- state: all over\n- charged: 25%, roughly',
      'nothing',
    ],
    ['as lines, changed', '01-pay had these:\n\nx-limit: 900\nretry-after: 2', DOUBTED],
    ['as a row, changed', `02-poll returned:\n\n${table('job|state|pages', 'j_81|done|4')}`, DOUBTED],
    ['as two columns, changed', `02-poll returned:\n\n${table('key|value', 'job|j_81', 'pages|4')}`, DOUBTED],
    ['Japanese', '`docs/llms.txt` says:\n\n> クライアントは禁止されています', 'found'],
    ['Japanese, changed', '`docs/llms.txt` says:\n\n> クライアントは許可されています', DOUBTED],
    ['a link and an accent', 'It says “Read the café guide before you start”.', 'found'],
  ],
  'with no source': [
    ['anywhere', fence('Deployed 3 functions'), 'found'],
    ['nowhere', fence('Robots are welcome here.', 'untrusted-content'), 'unsupported'],
    ['only in a request', fence('{"plan":"gold"}'), 'unsupported'],
    ['the reference task', '## Reference task\n\n> Pay for a job, and see `"state": "paid"`.', 'nothing'],
    ['money that a file has', 'A job costs $0.25, the deposit $12.50, and the fee €1,500.', 'nothing'],
    ['money that no file has', 'A job costs $0.02.', 'unsupported'],
  ],
  'a status': [
    ['in a table', table('step|HTTP|bytes', '01-pay|201|404', '02-poll|200 OK|500'), 'nothing'],
    ['in a table, changed', table('step|HTTP|bytes', '01-pay|200|201'), STATUS],
    ['by number, changed', table('step|status', '2|404'), STATUS],
    ['in a table, with no file', table('step|HTTP', '08-spec|200'), NOT_STORED],
    ['after an arrow, changed', fence('01-pay -> 402'), STATUS],
    ['in a list, changed', '- **01-pay**: `POST /pay` → 200', STATUS],
    ['in prose, changed', 'Then `02-poll` answered with a 404.', STATUS],
    ['of an exit, changed', '07-cli exited with code 1.', STATUS],
    ['in a quoted head, changed', `01-pay returned:\n\n${fence('HTTP/1.1 200 OK\nx-limit: 20')}`, STATUS],
    ['in a checklist, changed', '- [x] **01-pay** pay for the job: `200`', STATUS],
    ['before its file, changed', 'The poll came back 404 and is stored as `02-poll.json`.', STATUS],
    ['under its heading, changed', '### Pay (`01-pay`)\n\n`POST /pay` → **402 Payment Required**', STATUS],
    ['after a command, changed', fence('$ call 01-pay\nHTTP/1.1 200 OK'), STATUS],
    ['of a step with no number', '`signup` ⇒ 202', 'nothing', UNNUMBERED],
    ['of a step with no number, changed', '`signup` ⇒ 200', STATUS, UNNUMBERED],
    ['of a step with no number and no file', '`refund` ⇒ 200', NOT_STORED, UNNUMBERED],
    [
      'in a row like the others, with no file',
      table('call|status', 'signup|202', 'refund|200'),
      NOT_STORED,
      UNNUMBERED,
    ],
    ['of a word that a step is named for', 'The signup page that we read last year gave 404.', 'nothing', UNNUMBERED],
    ['in brackets, changed', '- 01-pay [200]', STATUS],
    ['in any words', '01-pay ended in a 201.', 'nothing'],
    ['in any words, changed', '01-pay ended in a 402.', STATUS],
    ['before its step, changed', 'We got a 404 from 02-poll.', STATUS],
    ['in the next sentence, changed', 'We ran 02-poll. The server answered 404.', STATUS],
    ['in an inner item, changed', '- Scenario 01-pay\n  - When I pay\n  - Then the status is 200', STATUS],
    ['in a table of its section, changed', `### 01-pay\n\n${table('a|b', 'Status|200')}`, STATUS],
    ['of its request', table('method|path|status', 'POST|/keys|428'), 'nothing', HAR],
    ['of its request, changed', table('method|path|status', 'POST|/keys|201'), STATUS, HAR],
    ['beside its own', `### 01-pay\n\nWith no key it returns 401. With ours:\n\n${fence('HTTP/2 201')}`, 'nothing'],
    ['of the next paragraph', 'We ran 02-poll.\n\nThe home page answered 404.', 'nothing'],
    [
      'that is a value in its files',
      '04-feed gives the fee as 402.',
      'nothing',
      { '04-feed.xml': '<fee>402</fee>', '04-feed.headers': head(200) },
    ],
    ['that did not come', '01-pay did not return 402, and 02-poll returned 404 items in 500 ms.', 'nothing'],
    ['of a first attempt', '01-pay first got a 429; we tried again.', 'nothing'],
    ['after words like a label', 'The 30-day trial page returned 404.', 'nothing'],
  ],
};

for (const [kind, cases] of Object.entries(CASES)) {
  for (const [name, shown, expected, files] of cases) {
    test(`${kind}, ${name}: ${expected}`, async () => assert.equal(await resultOf(shown, files), expected));
  }
}

test('a value where the stored one is masked is not borne out, though a masked number reads as 0', async () => {
  const files = { '01-key.json': `{"api_key":"${buildRun(1).secrets.key}","pin":73910482,"n":0}` };
  assert.equal(await resultOf(step('01-key', '{"api_key":"live"}'), files), 'incomplete quotes.masked');
  assert.equal(await resultOf(fence('{"pin":1234}', 'from=01-key'), files), 'incomplete quotes.masked');
  assert.equal(await resultOf(step('01-key', '{"api_key":"<key>","pin":"****"}'), files), 'found', 'masks');
  assert.equal(await resultOf(step('01-key', '{"n":1234}'), files), 'failed steps.body');
});

test('what makes a format 2 run incomplete only warns in format 1', async () => {
  const options = { manifest: FORMAT_1 };
  assert.equal(await resultOf(step('09-refund', '{"refunded":true}'), FILES, options), 'unsupported quotes.not-stored');
  assert.equal(await resultOf('02-poll returned 404.', FILES, options), 'nothing quotes.status');
  assert.equal(await resultOf(step('02-poll', '{"pages":4}'), FILES, options), 'failed steps.body');
});

test('a finding shows both sides, and the line', async () => {
  const files = edit(honest(), 'transcript.md', '## 9.', `03-check says:\n\n${fence('price: 1.08')}\n\n## 9.`);
  const [{ claimed, computed, line }] = checkOf(await auditFiles(files), 'quotes').findings;
  assert.deepEqual([claimed, computed], ['price: 1.08', '"price":"11.08"']);
  assert.equal(files['transcript.md'].split('\n')[line - 1], claimed);
});

test('an unsupported quote is counted and listed, and a strict audit still passes', async () => {
  const files = edit(honest(), 'transcript.md', '## 9.', 'The site says "robots are welcome".\n\n## 9.');
  const { outcome, quotes, summary } = await auditFiles(files, { strict: true });
  const line = files['transcript.md'].split('\n').findIndex((one) => one.includes('robots')) + 1;
  assert.deepEqual(
    [outcome, quotes.unsupported],
    ['verified', [{ file: 'transcript.md', line, text: 'robots are welcome' }]],
  );
  assert.match(summary, new RegExp(` ${quotes.total - 1} of ${quotes.total} quotes found, 1 unsupported\\. `));
});

test('a scorecard in a fence is no quote of the file that was last named', async () => {
  const card = `See 03-check.json.\n\n${fence('access 0\npayment 20')}\n\n## 9.`;
  assert.equal((await auditFiles(edit(honest(), 'transcript.md', '## 9.', card))).outcome, 'verified');
});

test('taking away the files of one step makes the run incomplete', async () => {
  assert.equal((await auditFiles(without(honest(), '03-check.json', '03-check.headers'))).outcome, 'incomplete');
});

test("the stored side shows the word that differs, even as a quote's first or last", async () => {
  for (const quote of ['Keys are issued at once', 'Codes are issued at noon']) {
    const transcript = `${HEADER}## 1. Calls\n\n${fence(quote, 'text from=01-keys')}\n`;
    const run = await loadFiles({
      '01-keys.txt': 'Welcome. Keys are issued at noon. Bye.',
      'transcript.md': transcript,
    });
    assert.match(checkQuotes(run).findings[0].computed, /^Keys are issued at noon\.?$/);
  }
});

test('true statuses past the limit cannot crowd out a false one', async () => {
  const padding = '02-poll returned 200.\n'.repeat(LIMITS.stepLines);
  assert.match(await resultOf(`${padding}\n01-pay returned 500.`), /^incomplete .*quotes\.not-compared/);
});
