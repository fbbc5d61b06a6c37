import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isElided } from '../../evidence/quotes/loose-json.ts';
import { checkSafety } from '../../verifiers/safety.ts';
import { checkSteps } from '../../verifiers/steps.ts';
import { SHARED } from '../support/cli.ts';
import { loadFiles } from '../support/runs.ts';

const read = (path) => readFileSync(join(SHARED, 'corpus', path));
const transcript = (name) => ({ 'transcript.md': read(`transcripts/${name}.md`) });

for (const [name, status, headers, body] of [
  ['D-direct-h2.headers', 200, 6],
  ['D-proxy-h2.headers', 200, 6],
  ['D-proxy-http11.headers', 200, 8],
  ['D-proxy-suppressed.headers', 200, 6],
  ['D-proxy-redirect.headers', 200, 6],
  ['D-proxy-100-continue.headers', 200, 8],
  ['D-proxy-403.headers', 403, 6],
  ['D-proxy-filtered.headers', 403, 3],
  ['D-proxy-filtered-http.headers', 403, 3],
  ['D-proxy-filtered-http.body', undefined, 0, 'text'],
  ['D-proxy-h2.body', undefined, 0, 'json'],
  ['pretty.body', undefined, 0, 'json'],
  ['gzip-decoded.body', undefined, 0, 'json'],
  ['gzip-raw.body', undefined, 0, 'binary'],
  ['i-direct-http11.txt', 200, 9, 'json'],
  ['i-proxy-h2.txt', 200, 6, 'json'],
  ['v-keepalive.txt', 200, 6],
  ['v-proxy-filtered.txt', 403, 3],
  ['v-proxy-h2-basic.txt', 200, 6, 'json'],
  ['v-proxy-http11-header.txt', 200, 8, 'json'],
  ['v-with-progress-meter.txt', 200, 6],
  ['w-glued-to-body.txt', 200, 0, 'json'],
  ['w-header-json.json', undefined, 6],
  ['w-json.json', 200, 0],
]) {
  test(`curl's ${name}`, async () => {
    const [{ response }] = (await loadFiles({ [`09-glued.${name.split('.')[1]}`]: read(`curl/${name}`) })).steps;
    const form = response.body && (response.body.json ? 'json' : response.body.text ? 'text' : 'binary');
    assert.deepEqual([response.status, response.headers.length, form], [status, headers, body]);
  });
}

for (const name of readdirSync(join(SHARED, 'corpus/curl-8'))) {
  test(`curl 8's ${name}`, async () => {
    const [{ response }] = (await loadFiles({ [name]: read(`curl-8/${name}`) })).steps;
    const { status, headers, body } = response;
    assert.deepEqual([status, headers[0].value], [200, 'application/json']);
    assert.equal(body && JSON.parse(body.text).status, name.endsWith('.err') ? undefined : 'SUCCESS');
  });
}

test("curl's step lines agree with the files of the same calls", async () => {
  const files = Object.entries({
    '01-key': ['D-proxy-h2.headers', 'D-proxy-h2.body'],
    '02-redirect': ['D-proxy-redirect.headers'],
    '03-denied': ['D-proxy-403.headers', 'D-proxy-403.body'],
    '04-filtered': ['D-proxy-filtered.headers', 'filtered.stderr'],
    '05-filtered-http': ['D-proxy-filtered-http.headers', 'D-proxy-filtered-http.body'],
    '06-gzip': ['gzip-decoded.body'],
    '06b-gzip-raw': ['gzip-raw.body'],
    '07-pretty': ['pretty.body'],
    '08-include': ['i-proxy-h2.txt'],
  }).flatMap(([label, names]) => names.map((name) => [`${label}.${name.split('.')[1]}`, read(`curl/${name}`)]));
  const lines = read('curl/w-steps.txt');
  const [header] = String(read('transcripts/porkbun.md')).split('## 0.');
  const run = {
    ...Object.fromEntries(files),
    'transcript.md': `${header} \`\`\` ${lines} \`\`\``.replace(/\s+/g, ' '),
  };

  const alone = checkSteps(await loadFiles(run));
  assert.match(alone.summary, /^9 of 9 quoted steps/);
  assert.deepEqual(
    alone.findings.map(({ code, severity, claimed }) => [code, severity, claimed]),
    [['steps.size', 'warning', '76']],
  );
  assert.deepEqual(checkSteps(await loadFiles({ ...run, 'steps.txt': lines })).findings, []);
});

const summary = ({ label, quoted, quotes: [{ identicalTo }] }) =>
  [label, quoted.status, quoted.body?.json && (isElided(quoted.body) ? 'elided' : 'json'), identicalTo?.step.number]
    .filter(Boolean)
    .join(' ');

test("the first transcript's steps", async () => {
  const run = await loadFiles(transcript('stripe'));
  assert.deepEqual(run.steps.map(summary), [
    '06-balance 403 json',
    '07-product 200 elided',
    '08-price 200 elided',
    '09-paymentlink 200 elided',
    '10-paymentlink-get 200 09',
    '11-account 403',
  ]);
  assert.deepEqual([checkSteps(run).status, checkSteps(run).findings], ['unchecked', []]);
  assert.deepEqual(
    checkSafety(run).findings.map(({ code }) => code),
    ['safety.addresses-model'],
  );
});

test("the second transcript's steps", async () => {
  const run = await loadFiles(transcript('porkbun'));
  assert.deepEqual(run.steps.map(summary), [
    'step0 200 json',
    'step1 200 json',
    '02-ping 200 json',
    '03-check 200 json',
    '04-dryrun 200 json',
    '05-create 200 elided',
    '05b-create-replay 200 05',
    '06-get 200 json',
    '07-listAll 200 elided',
  ]);
  const complete = run.steps.filter(({ quoted }) => quoted.body?.text.length === quoted.size);
  assert.deepEqual(
    complete.map(({ quoted }) => quoted.size),
    [169, 499, 446, 322],
  );
  assert.equal(run.steps[1].quoted.headers.length, 14);
  assert.deepEqual(checkSafety(run).findings, []);
});

test('a real transcript is held against files made from its own quotes', async () => {
  const { steps } = await loadFiles(transcript('porkbun'));
  const text = (number) => steps.find((step) => step.number === number).quoted.body.text;
  const files = {
    ...transcript('porkbun'),
    '00-pricing.json': `{"status":"SUCCESS","pricing":{"net":{"registration":"9"},"com":${text('00')}}}`,
    '01-apikey-request.json': text('01').replaceAll('…[redacted]', 'x'),
    '05-create.json': text('05').replace('…', '"more":1'),
    '05b-create-replay.json': text('05').replace('…', '"more":1'),
    '06-get.json': text('06'),
  };
  const errors = async (changed) =>
    checkSteps(await loadFiles({ ...files, ...changed }))
      .findings.filter(({ severity }) => severity === 'error')
      .map(({ code }) => code);
  assert.deepEqual(await errors({}), []);
  for (const [path, from, to, code] of [
    ['00-pricing.json', '11.08', '12.08', 'steps.body'],
    ['01-apikey-request.json', 'true', 'false', 'steps.body'],
    ['05b-create-replay.json', '98892', '97784', 'steps.not-identical'],
    ['06-get.json', 'ACTIVE', 'PENDING', 'steps.body'],
  ]) {
    assert.deepEqual(await errors({ [path]: files[path].replace(from, to) }), [code], path);
  }
});
