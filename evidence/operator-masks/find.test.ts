import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { collect, contentOf } from '../../schema/bytes.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { asBundle, checkOf, codesOf, createRandom, honest, repin, sealFiles } from '../../test/support/runs.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { loadRun } from '../load.ts';

const g = createRandom('operator');
const [ref, other] = [g.alnum(24), g.alnum(24)];
const MASK = '…[redacted]';
const fence = (text, info = '') => `\`\`\`${info}\n${text}\n\`\`\`\n`;
const step = (shown) => fence(`$ GET /v1/thing\n20-thing http=200\n${shown}`);

/** Adds words to an honest run's transcript and files beside it, and gives what is stored of those, with the audit. */
async function sealed(words, added, options = {}) {
  const base = honest();
  const files = repin({ ...base, ...added, 'transcript.md': `${base['transcript.md']}\n## More\n\n${words}` });
  const source = await sealFiles(files, options);
  const [stored, bytes] = [{}, {}];
  for (const file of decodeManifest(source.manifestBytes).manifest.files.filter(({ path }) => path in added)) {
    bytes[file.path] = Buffer.from(await collect(source.readUnverified(file)));
    stored[file.path] = bytes[file.path].toString();
  }
  const originals = new Map(
    Object.entries(files).map(([path, data]) => [path, contentOf(Buffer.from(data as string))]),
  );
  const report = await auditRun(await loadRun(asBundle(source)), { originals });
  return { stored, bytes, report, source };
}

const assertVerified = (report) =>
  assert.deepEqual([report.outcome, codesOf(report)], ['verified', []], report.summary);

test('a value is masked in its step however the transcript hides it, and the quote still verifies', async () => {
  const body = JSON.stringify({ handle: `pk1_${ref}`, plan: 'basic' });
  for (const [shown, kept] of [
    [`pk1_${ref[0]}${MASK}`, `pk1_${ref[0]}${MASK}`],
    ['[REDACTED]', MASK],
    ['<redacted>', MASK],
    ['REDACTED', MASK],
    ['pk1_...(masked)', `pk1_${MASK}`],
    ['pk1_xxxx…[redacted]', `pk1_${MASK}`],
    ['pk1_xxxxxxxx', `pk1_${MASK}`],
    [`****${ref.slice(-4)}`, `${MASK}${ref.slice(-4)}`],
    ['••••••', MASK],
  ]) {
    const { stored, report } = await sealed(step(`{"handle": "${shown}", "plan": "basic"}`), { '20-thing.json': body });
    assert.deepEqual(JSON.parse(stored['20-thing.json']), { handle: kept, plan: 'basic' }, shown);
    assertVerified(report);
  }
});

test('so is a header, a cookie, a query, an element and a value of YAML, TOML or a table', async () => {
  for (const [name, write] of [
    ['headers', (value) => `HTTP/1.1 200 OK\nx-owner: ${value}\nx-plan: basic`],
    ['headers', (value) => `HTTP/1.1 200 OK\nset-cookie: lang=${value}; path=/`],
    ['txt', (value) => `open https://a.test/p?owner=${value}&plan=basic to go on`],
    ['xml', (value) => `<thing><owner>${value}</owner><plan>basic</plan></thing>`],
    ['yaml', (value) => `thing:\n  owner: ${value}\n  plan: basic`],
    ['toml', (value) => `owner = '${value}'\nplan = 'basic'`],
    ['txt', (value) => `| owner | ${value} |\n| plan | basic |`],
    ['json', (value) => JSON.stringify({ out: JSON.stringify({ owner: value, plan: 'basic' }) })],
    ['json', (value) => JSON.stringify([{ name: 'Owner', value }])],
  ] as const) {
    const path = `20-thing.${name}`;
    const { stored, report } = await sealed(fence(write('[redacted]'), `text from=${path}`), {
      [path]: write('lovelace'),
    });
    assert.equal(stored[path], write(MASK));
    assertVerified(report);
  }
});

test('a hidden true, number or object is masked in that step alone', async () => {
  const body = JSON.stringify({ live: true, ok: true, pin_tries: 3, card: { last4: '4242', month: 9 } });
  const shown = '{"live": "[redacted]", "ok": true, "pin_tries": "***", "card": "[redacted]"}';
  const { stored, report } = await sealed(step(shown), { '20-thing.json': body, '21-next.json': body });
  assert.deepEqual(JSON.parse(stored['20-thing.json']), {
    live: MASK,
    ok: true,
    pin_tries: 0,
    card: { last4: MASK, month: 0 },
  });
  assert.equal(stored['21-next.json'], body);
  assertVerified(report);
});

test('a step that is said to be byte-identical is masked alike', async () => {
  const body = JSON.stringify({ live: true, ok: true });
  const words = fence(
    '20-thing http=200\n{"live": "[redacted]", "ok": true}\n21-next http=200\n(byte-identical to 20-thing)',
  );
  const { stored, report } = await sealed(words, { '20-thing.json': body, '21-next.json': body });
  assert.deepEqual(JSON.parse(stored['21-next.json']), { live: MASK, ok: true });
  assertVerified(report);
});

test('a random value is sought in the rest of the run, and other values of its key stay', async () => {
  const { stored, bytes, source } = await sealed(step('{"handle": "[redacted]"}'), {
    '20-thing.json': JSON.stringify({ handle: ref }),
    '21-next.json': JSON.stringify({ handle: other, parent: ref }),
    'notes.gz': gzipSync(`saw ${ref}`),
  });
  assert.deepEqual(JSON.parse(stored['21-next.json']), { handle: other, parent: MASK });
  assert.equal(gunzipSync(bytes['notes.gz']).toString(), `saw ${MASK}`);
  assert.deepEqual(source.folder.masking.files.find(({ file }) => file === '20-thing.json').rules, {
    'operator-masked': 1,
  });
});

test('of a list, the items that the transcript shows stay', async () => {
  const list = (first) => JSON.stringify([{ handle: first }, { handle: other }]);
  const { stored, report } = await sealed(step(list('[redacted]')), { '20-thing.json': list(ref) });
  assert.equal(stored['20-thing.json'], list(MASK));
  assertVerified(report);
});

test('in a HAR, only the entry of that step is masked', async () => {
  const entry = (path) => ({
    startedDateTime: '2026-09-05T13:00:00.000Z',
    request: { method: 'GET', url: `https://a.test/v1/${path}`, headers: [] },
    response: {
      status: 200,
      headers: [],
      content: { mimeType: 'application/json', text: JSON.stringify({ owner: 'lovelace', path }) },
    },
  });
  const har = JSON.stringify({ log: { version: '1.2', entries: [entry('thing'), entry('more')] } });
  const { stored } = await sealed(step('{"owner": "[redacted]", "path": "thing"}'), { 'traffic.har': har });
  assert.equal(stored['traffic.har'], har.replace('lovelace', MASK));
});

test('a value in a command is masked in the request that the step kept', async () => {
  const words = fence(`$ curl -H 'x-phone: [redacted]' https://a.test/v1/thing\n20-thing http=200`);
  const trace = (phone) => `> GET /v1/thing HTTP/1.1\n> X-Phone: ${phone}\n>\n< HTTP/1.1 200 OK\n<\n`;
  assert.equal((await sealed(words, { '20-thing.err': trace('+1 555 0100') })).stored['20-thing.err'], trace(MASK));
});

test('with no step to go by, only a random value that its key singles out is masked', async () => {
  const words = `The profile has \`pub = 'pk_xxxx${MASK}'\`, \`mode = '[redacted]'\` and \`id = '[redacted]'\`.\n`;
  const config = (pub) =>
    `pub = 'pk_${pub}'\nmode = 'test'\nid = '${other}'\n[b]\nid = '${[...other].reverse().join('')}'\n`;
  assert.equal((await sealed(words, { 'config.toml': config(ref) })).stored['config.toml'], config(MASK));
});

test("an elision, the target's own mask and the author's own example hide nothing", async () => {
  const body = JSON.stringify({ handle: ref, card: '****4242', note: other });
  const words =
    step(`{"handle": "${ref.slice(0, 6)}…", "card": "****4242"}`) + fence('{"note": "[redacted]"}', 'json from=none');
  const { stored, report } = await sealed(words, { '20-thing.json': body });
  assert.equal(stored['20-thing.json'], body);
  assertVerified(report);
});

test('a summary that names the host of a hidden address does not count against the run', async () => {
  const body = JSON.stringify({ object: 'pay_link', active: true, url: `https://buy.shop.test/test_${ref}` });
  const summary = fence('check: object=pay_link active=true url_host=buy.shop.test TASK_PASS_NOW');
  const words = `${step('{"object": "pay_link", "url": "https://buy.shop.test/test_[redacted]"}')}\nMachine check:\n\n${summary}`;
  const { stored, report } = await sealed(words, { '20-thing.json': body });
  assert.equal(stored['20-thing.json'], body.replace(ref, MASK));
  assertVerified(report);
});

test('a false word beside a hidden value still fails', async () => {
  const body = JSON.stringify({ handle: ref, plan: 'basic' });
  const { report } = await sealed(step('{"handle": "[redacted]", "plan": "gold"}'), { '20-thing.json': body });
  assert.equal(report.outcome, 'failed');
});

test('a transcript that hides a value once and shows it elsewhere holds a secret, until that is waived', async () => {
  const [words, files] = [
    `${step('{"handle": "[redacted]"}')}\nIt was ${ref}.\n`,
    { '20-thing.json': JSON.stringify({ handle: ref }) },
  ];
  const { source } = await sealed(words, files);
  const { copyOf } = source.folder.scans.get('transcript.md').findings.find(({ severity }) => severity === 'error');
  assert.deepEqual([copyOf.file, copyOf.rule], ['20-thing.json', 'operator-masked']);
  const { stored, report } = await sealed(words, files, {
    waivers: [{ fingerprint: copyOf.fingerprint, reason: 'public' }],
  });
  assert.deepEqual([stored, checkOf(report, 'redaction').status], [files, 'pass']);
});
