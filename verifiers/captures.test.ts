import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { API, captureFiles, curlStep } from '../test/support/captures.ts';
import { auditFiles, checkOf, honest, without } from '../test/support/runs.ts';

const transcriptOf = (text, spent = '$0.00') =>
  `# Probe transcript — acme\n\n| | |\n|---|---|\n| Verdict | completed |\n| Real money spent | ${spent} |\n| Spend cap | $5 |\n\n${text}\n`;

const audit = (files, text = '', spent = undefined) =>
  auditFiles({ 'transcript.md': transcriptOf(text, spent), ...files }, { roles: { transcript: 'transcript.md' } });

const findingsIn = (report, pattern) =>
  report.checks.flatMap(({ findings }) =>
    findings.filter(({ code }) => pattern.test(code)).map(({ severity, code }) => `${severity} ${code}`),
  );

const SEEN = { step: '01-get', status: 403, headers: { 'x-plan': 'free' }, body: '{"live":false}' };
const stepAgainst = async (told, captured = [SEEN], session = {}) =>
  findingsIn(
    await audit({ ...captureFiles(captured, session), ...curlStep('01-get', { ...SEEN, ...told }) }),
    /capture/,
  );

test('a step file that its capture contradicts fails', async () => {
  const lies = [
    { status: 200 },
    { body: '{"live":true }' },
    { body: '{"live":false} ' },
    { body: '{' },
    { headers: { 'x-plan': 'paid' } },
    { headers: { 'x-more': '1' } },
  ];
  for (const lie of lies) assert.deepEqual(await stepAgainst(lie), ['error steps.capture'], JSON.stringify(lie));
  assert.deepEqual(await stepAgainst({ status: 200 }, [{ ...SEEN, step: undefined }]), ['error steps.capture']);
  assert.deepEqual(await stepAgainst({ status: 200 }, [{ ...SEEN, status: 0 }]), ['error steps.capture']);
  assert.deepEqual(await stepAgainst({ headers: { server: 'probeseal-proxy/1' } }, [{ ...SEEN, status: 200 }]), [
    'error steps.capture',
  ]);
});

test('a step file may honestly differ from its capture', async () => {
  const redirect = { ...SEEN, status: 302, headers: { location: 'https://other.test/' } };
  const cases = {
    'it is the same': [{}],
    'curl gave up': [{ body: '{"li', exit: 28 }],
    'the capture is cut': [{}, [{ ...SEEN, body: '{"l', kept: { cut: { offset: 3, cause: 'limit' } } }]],
    'it is still compressed': [
      { body: gzipSync(SEEN.body) },
      [{ ...SEEN, headers: { ...SEEN.headers, 'content-encoding': 'gzip' } }],
    ],
    'it was tried again': [{}, [{ ...SEEN, body: 'busy' }, SEEN]],
    'the proxy answered': [{ status: 502, headers: {} }, [{ ...SEEN, status: 0 }]],
    'a redirect was refused': [{ status: 0 }, [redirect]],
    'a redirect was tunnelled': [{ status: 200 }, [redirect], { tunnels: ['other.test'] }],
    'it has a header of the hop': [{ headers: { Connection: 'keep-alive' } }],
  };
  for (const [name, args] of Object.entries(cases)) assert.deepEqual(await stepAgainst(...args), [], name);
});

test('bodies are compared around their masks', async () => {
  const key = randomBytes(20).toString('hex');
  const bodyWith = (live) => ({ ...SEEN, body: `{"api_key":"${key}","live":${live}}` });
  assert.deepEqual(await stepAgainst(bodyWith(1), [bodyWith(1)]), []);
  assert.deepEqual(await stepAgainst(bodyWith(1), [bodyWith(0)]), ['error steps.capture']);
});

test('an answer that a step gives under capture, with no capture, warns', async () => {
  assert.deepEqual(await stepAgainst({}, []), ['warning steps.uncaptured']);
  assert.deepEqual(await stepAgainst({}, [], { tunnels: ['api.acme.test'] }), []);
  assert.deepEqual(await stepAgainst({ second: 900 }, []), []);
});

test('a quote that its capture contradicts fails, with no step file', async () => {
  const quoting = async (line, body) =>
    checkOf(
      await audit(
        captureFiles([{ ...SEEN, step: undefined }]),
        `\`\`\`\n$ GET ${API}/\n01-get ${line}\n${body}\n\`\`\``,
      ),
      'steps',
    ).status;
  assert.deepEqual(
    [
      await quoting('http=403', SEEN.body),
      await quoting('http=200', SEEN.body),
      await quoting('http=403', '{"live":true}'),
    ],
    ['pass', 'fail', 'fail'],
  );
});

test('captures that are not whole leave the check unchecked', async () => {
  const whole = captureFiles([SEEN, SEEN]);
  const broken = [
    without(whole, 'capture/0002.json'),
    without(whole, 'capture/0002.response.body'),
    { ...whole, 'capture/0002.response.body': '{' },
    { ...whole, 'capture/0003.json': '' },
    captureFiles([{ status: 0, state: 'open' }]),
    captureFiles([], { end: undefined }),
  ];
  for (const files of broken) {
    const report = await audit(files);
    assert.deepEqual(
      [checkOf(report, 'steps').status, findingsIn(report, /capture/)],
      ['unchecked', ['warning steps.capture-gap']],
    );
  }
});

/** An honest run with these captures, of its own target. */
const besideHonest = (captures) => ({
  ...honest(),
  ...Object.fromEntries(Object.entries(captures).map(([path, text]) => [path, text.replaceAll('acme', 'quillbase')])),
});

test('deleting a record does not make a condition hold', async () => {
  const [sandboxed, live] = ['{"sandbox":true}', '{"live":true}'].map((body) => ({ step: '09-get', path: '/x', body }));
  const conditions = [
    '{ url: "https://*/x", path: /sandbox, exists: false }',
    '{ step: 09-get, path: /live, equals: true }',
  ];
  for (const condition of conditions) {
    const files = { ...besideHonest(captureFiles([live, sandboxed])), 'why.yaml': `because: { docs: [${condition}] }` };
    assert.deepEqual(findingsIn(await auditFiles(files), /^basis/), ['error basis.condition-false']);
    const report = await auditFiles(without(files, 'capture/0002.json', 'capture/0002.response.body'));
    assert.deepEqual(
      [report.outcome, findingsIn(report, /^basis/)],
      ['incomplete', ['warning basis.condition-unchecked']],
    );
  }
});

test('a run that lacks a record is incomplete, and one whose proxy was killed is not', async () => {
  const outcomeWith = async (files) => (await auditFiles(besideHonest(files))).outcome;
  assert.equal(await outcomeWith(without(captureFiles([{}, {}]), 'capture/0002.json')), 'incomplete');
  assert.equal(await outcomeWith(captureFiles([{}], { end: undefined })), 'verified');
});

test('the report lists the requests that the transcript never mentions', async () => {
  const paths = ['/v1/things?page=2', '/v1/plans', '/cited', '/labelled', '/v1/thing', '/'];
  const files = captureFiles([...paths.map((path) => ({ path })), { method: 'DELETE', path: '/v1/things' }]);
  const report = await audit(
    files,
    `I read ${API}/v1/things and \`$API/v1/plans\`. See capture/0003.json, and 04-get-labelled.`,
  );
  assert.deepEqual(
    report.captures.unmentioned.map(({ method, url }) => `${method} ${url.replace(API, '')}`),
    ['GET /v1/thing', 'GET /', 'DELETE /v1/things'],
  );
  assert.match(checkOf(report, 'steps').details.join('\n'), /never mentions 3:\nGET \S+ \(capture\/0005.json\)/);
});

test('the money spent is held against the payments', async () => {
  const paying = (usd, status, more) => ({
    status,
    payments: [{ protocol: 'x402', asset: 'a', amount: '1', usd, real: true, digest: usd, sent: true, ...more }],
  });
  const against = async (spent, ...captured) =>
    findingsIn(await audit(captureFiles(captured), '', spent), /paid/).join();
  assert.equal(await against('$0.00', paying('0.001', 200)), 'error claims.paid');
  assert.equal(await against('$1.00', paying('1.00', 200), paying('0.50', 201)), 'error claims.paid');
  assert.equal(await against('$0.00', paying('1.00', 402)), 'warning claims.paid');
  assert.equal(await against('$0.10', paying('1.00', 200, { upto: true })), 'warning claims.paid');
  assert.equal(await against('$0.01', paying('0.014', 200), paying('0.014', 200)), '');
  assert.equal(await against('$3.00', paying('1.00', 200)), '');
  assert.equal(await against('$0.00', paying('1.00', 200, { real: false }), paying('2.00', 0, { sent: false })), '');
});

test('with a tunnel, the report says that the cap was not enforced', async () => {
  const report = await audit(captureFiles([], { tunnels: ['pinned.test'] }));
  assert.equal(report.captures.spendCapEnforced, false);
  assert.match(checkOf(report, 'claims').details.join(), /spend cap was not enforced.*pinned.test/);
});
