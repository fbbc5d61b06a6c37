// Synthetic, model-labelled cases, after faults that the users of other scanners reported and that real recordings showed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { createRandom } from '../test/support/runs.ts';
import { b64, errorsOf, fold, maskedText, redactAll } from '../test/support/secrets.ts';

const g = createRandom('field');
const json = JSON.stringify;
const token = () => ['ghp', g.alnum(36)].join('_');
const digits = g.from('123456789');
const har = (request, response = {}) => json({ log: { entries: [{ request, response }] } }, null, 1);
const cookie = (value) => ({ headers: [{ name: 'cookie', value }] });
const pem = (body, gap) =>
  ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`).join(gap + fold(body, 64, gap) + gap);
const form = (value) => `--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n${value}\r\n--b\r\n`;

/** By name: a way to make a secret, and a file that holds it. */
const LEAKS = {
  'UTF-16 with no mark': [token, (s) => Buffer.from(`token=${s}\r\n`, 'utf16le').swap16()],
  'bytes that are not UTF-8': [() => g.alnum(32), (s) => Buffer.from(`\xe9\xff\x81\napi_key=${s}\n`, 'latin1')],
  'a very long line': [token, (s) => `${'password '.repeat(12_000)}${g.alnum(100_000)} ${s}\n`],
  'a key flattened with spaces': [() => b64(g.bytes(480)), (s) => `KEY=${pem(s, ' ')}\n`],
  'a key in a string': [() => b64(g.bytes(480)), (s) => json({ blob: pem(s, '\n') })],
  'a zip under any name': [token, (s) => zipSync({ env: Buffer.from(`token=${s}\n`) })],
  'a password that ends in a word': [() => g.alnum(10), (s) => `postgres://app:${s}password7@db.a.test/x`],
  'a password that starts like a placeholder': [() => g.alnum(10), (s) => `DB_PASSWORD=example${s}\n`],
  'a password with no user': [() => g.alnum(14), (s) => `redis://:${s}@cache:6379`],
  "a response's body": [() => g.alnum(40), (s) => har({}, { content: { text: json({ refresh_token: s }) } })],
  'a password with a quote': [() => g.alnum(20), (s) => har({ postData: { text: json({ password: `${s}"\\` }) } })],
  'a quote early in a password': [() => g.alnum(12), (s) => json({ password: `a",${s}` })],
  "a form's parameters": [
    () => g.alnum(12),
    (s) => har({ postData: { text: `password=${s}&go=`, params: [{ name: 'password', value: s }] } }),
  ],
  'colours around a name': [
    () => g.alnum(32),
    (s) => `\x1b[34;1m"api_key"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"${s}"\x1b[0m\n`,
  ],
  'a form among binary bytes': [
    () => g.alnum(18),
    (s) => `body: !!binary |\n  ${fold(b64(Buffer.concat([Buffer.from(form(s)), g.bytes(60)])), 76, '\n  ')}\n`,
  ],
  'gzip in hex': [
    () => g.alnum(40),
    (s) => json([{ response: [gzipSync(json({ access_token: s })).toString('hex')] }]),
  ],
  "a line of an agent's log": [token, (s) => `${json({ content: [{ text: `see\n${s}` }], stdout: `\t${s}` })}\n`],
  'a copy in an error': [() => g.alnum(24), (s) => json({ error: `refused "${s}"`, token: s })],
  'a token of two parts': [
    () => `${g.alnum(20)}-${g.alnum(22)}`,
    (s) => `open https://a.test/?token=${b64(json({ sub: g.uuid() })).replaceAll('=', '')}.${s}\n`,
  ],
};

for (const [name, [make, fileOf]] of Object.entries(LEAKS)) {
  test(`a secret is masked in ${name}`, async () => {
    const secret = make();
    const file = fileOf(secret);
    assert.notDeepEqual(errorsOf(file), []);
    const [stored] = await redactAll({ file });
    assert.deepEqual([errorsOf(stored.bytes), stored.text.includes(secret.slice(-10))], [[], false]);
    if (/^[[{]/.test(file)) JSON.parse(stored.text);
  });
}

test('a named value is masked however it is encoded or quoted', async () => {
  const [a, b, c] = [g.alnum(6), g.alnum(7), g.alnum(9)];
  const cases = [
    [a + b + c, ['', 'a', 'ab'].map((lead) => b64(`${lead}${a}${b}${c}\n`)).join('\n'), /^[\w+/]{12}/m],
    [`1/${b}${c}+=`, `string: grant=x&r=${encodeURIComponent(`1/${b}${c}+=`)}`, c],
    [`${a} ${b}`, json({ string: `u=ada&p=${a}+${b}` }), b],
    [`${a}\\"${b}\\"${c}`, `tool --from=k=${a}"${b}"${c}\n`, b],
    [a + b + c, [a + b, c].map((text) => json({ type: 'chunk', text })).join('\n'), `${b}|${c}`],
  ];
  for (const [value, text, trace] of cases)
    assert.doesNotMatch(await maskedText(text, { secrets: [value] }), new RegExp(trace));
});

test('what only lies beside a secret, or shares a part with it, stays', async () => {
  const [time, stem, zeros] = [`17${digits(11)}`, g.alnum(10), '0'.repeat(22)];
  const [id, account] = [`pay_${g.alnum(6)}${stem}${g.alnum(8)}`, `acct_${g.alnum(6)}${stem}`];
  const cases = [
    [
      har({ ...cookie(`sid=k=${g.alnum(20)}:st=${zeros}1${digits(7)}${zeros}4`), time: 349.56100000000004 }),
      '349.56100000000004',
    ],
    [har({ ...cookie(`session=${g.alnum(24)}|${time}`), url: `https://a.test/p?ts=${time}` }), `ts=${time}`],
    [json({ id, account, client_secret: `${id}_secret_${g.alnum(25)}` }), json({ id, account }).slice(0, -1)],
    [json({ authorization: `iauth_1${g.alnum(5)}${stem}${g.alnum(8)}`, account }), account],
    ['{"password":"1"}\nstep 1 of 11 took 1.1 s\n', 'step 1 of 11 took 1.1 s'],
  ];
  for (const [text, kept] of cases) assert.ok((await maskedText(text)).includes(kept), kept);
  const value = g.alnum(24);
  const masked = await maskedText(`got ${value}\n{\n "ok": true\n}\n`, { secrets: [`{\n "k": "${value}"\n}`] });
  assert.equal(masked, 'got …[redacted]\n{\n "ok": true\n}\n');
});

test('ids, signatures and settings with "token" in their names are no secrets', () => {
  for (const text of [
    json({ token_id: g.uuid(), access_token_id: g.hex(24), tokenizer_sha: g.hex(40) }),
    json({ thinkingSignature: `${g.alnum(50)}/${['AI', 'za'].join('')}${g.alnum(35)}+${g.alnum(90)}==` }),
    '<task-queue-notification-event> --tokenizer="/models/m7" max_tokens=4096 TOKENIZERS_PARALLELISM=false\n',
  ]) {
    assert.deepEqual(errorsOf(text), [], text);
  }
});
