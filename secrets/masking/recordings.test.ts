// Synthetic files in the shapes of real recordings, on which a mask can cost evidence.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { auditFiles, checkOf, createRandom, honest, without } from '../../test/support/runs.ts';
import { fold, maskedText, redactAll } from '../../test/support/secrets.ts';
import { MASK } from '../mask.ts';

const g = createRandom('recordings');
const digits = g.from('123456789');
const harOf = (cookie, more = {}) => ({
  log: { entries: [{ request: { headers: [{ name: 'cookie', value: cookie }] }, ...more }] },
});
const maskedEntry = async (har) => JSON.parse(await maskedText(JSON.stringify(har, null, 1))).log.entries[0];

test('a HAR stays JSON, and so does its body, when a secret has quotes and backslashes', async () => {
  const postData = { text: JSON.stringify({ password: `${g.alnum(10)}"\\${g.alnum(10)}`, user: 'ada' }) };
  const entry = await maskedEntry(harOf(`sid="${g.alnum(24)}"; x=1`, { postData }));
  assert.equal(entry.request.headers[0].value, `sid="${MASK}"; x=1`);
  assert.deepEqual(JSON.parse(entry.postData.text), { password: MASK, user: 'ada' });
});

test('the zeros and the time in a cookie are not masked in numbers and addresses', async () => {
  const time = `17${digits(11)}`;
  const cookie = `sid=k=${g.alnum(20)}:st=${'0'.repeat(22)}1${digits(7)}; session=${g.alnum(24)}|${time}`;
  const rest = { time: 349.56100000000004, url: `https://a.test/p?ts=${time}` };
  const { request, ...kept } = await maskedEntry(harOf(cookie, rest));
  assert.deepEqual([kept, request.headers[0].value], [rest, `sid=${MASK}; session=${MASK}`]);
  const [, other] = await redactAll({ 'a.headers': `Cookie: ${cookie}\n`, 'b.json': '{"cost":0.30000000000000004}' });
  assert.equal(other.masking, undefined);
});

test('ids that share a stem with a secret stay', async () => {
  const stem = g.alnum(10);
  const ids = { id: `pay_${g.alnum(6)}${stem}${g.alnum(8)}`, account: `acct_${g.alnum(6)}${stem}` };
  const secret = g.alnum(25);
  const text = await maskedText(JSON.stringify({ ...ids, client_secret: `${ids.id}_secret_${secret}` }));
  const { client_secret, ...kept } = JSON.parse(text);
  assert.deepEqual([kept, client_secret.includes(secret)], [ids, false]);
});

test('a short password, or the punctuation of a named value, is not masked elsewhere', async () => {
  assert.match(await maskedText('{"password":"1"}\nstep 1 of 11 took 1.1 s\n'), /\nstep 1 of 11 took 1\.1 s\n$/);
  const value = g.alnum(24);
  const text = await maskedText(`got ${value}\n{\n "ok": true\n}\n`, { secrets: [`{\n "k": "${value}"\n}`] });
  assert.equal(text, `got ${MASK}\n{\n "ok": true\n}\n`);
});

test('a named value that arrives in pieces is masked in each, and the rest of each event stays', async () => {
  const value = g.alnum(40);
  const events = (texts) =>
    texts.map((text, index) => `data: ${JSON.stringify({ type: 'chunk', index, text })}\n\n`).join('');
  for (const width of [4, 20]) {
    const pieces = fold(value, width).split('\n');
    assert.equal(await maskedText(events(pieces), { secrets: [value] }), events(pieces.map(() => MASK)));
  }
});

test('a proxy log in gzip loses only its secret, and is read as the log that it was', async () => {
  const [files, token] = [honest(), g.alnum(32)];
  const log = files['egress.log'].replace(/CONNECT (\S+):443 HTTP/, `GET http://$1/ping?api_key=${token} HTTP`);
  const [{ bytes }] = await redactAll({ 'egress.log.gz': gzipSync(log) });
  assert.equal(gunzipSync(bytes).toString(), log.replace(token, MASK));
  const egressOf = async (logs) => checkOf(await auditFiles({ ...without(files, 'egress.log'), ...logs }), 'egress');
  const [packed, plain] = [await egressOf({ 'egress.log.gz': gzipSync(log) }), await egressOf({ 'egress.log': log })];
  assert.deepEqual([packed.status, packed.summary], [plain.status, plain.summary]);
});
