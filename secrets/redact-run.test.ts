import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { FILE_ENCODINGS, TEXT_ENCODINGS } from '../test/support/encodings.ts';
import { createRandom, sha256 } from '../test/support/runs.ts';
import { b64, errorsOf, fold, maskedText, redactAll } from '../test/support/secrets.ts';
import { KnownSecrets } from './known.ts';

const g = createRandom('redact');
const body = g.alnum(32);
const key = ['zq', 'sec', body].join('_');
const minted = JSON.stringify({ api_key: key });
const MASK = '…[redacted]';

test('a mask keeps the public prefix, and the manifest can say where it stands', async () => {
  const [file] = await redactAll({ a: minted });
  assert.equal(file.text, `{"api_key":"zq_sec_${MASK}"}`);
  assert.equal(file.sha256, sha256(file.bytes));
  assert.deepEqual(file.masking, {
    original: { size: minted.length, sha256: sha256(minted) },
    masks: [{ offset: 19, length: 13, replaces: 32, rule: 'prefixed-token' }],
  });
  assert.equal((await redactAll({ a: file.bytes }))[0].masking, undefined);
});

test('masks leave JSON, YAML, TOML and UTF-16 valid', async () => {
  const json = {
    password: `${g.alnum(5)}"\\${g.alnum(9)}`,
    pin: 81736254,
    secret_key: [...g.bytes(64)],
    out: JSON.stringify({ token: body }),
  };
  assert.deepEqual(JSON.parse(await maskedText(JSON.stringify(json))), {
    password: MASK,
    pin: 0,
    secret_key: [0],
    out: `{"token":"${MASK}"}`,
  });
  const yaml = `a: { token: ${body}, b: 1 }\ntoken: ${body}\napi_keys: [\n  ${body},\n  ${g.alnum(32)}\n]\nsecret: >-\n  ${body}\nc: 2\n`;
  const flow = '…(redacted)';
  assert.deepEqual(parseYaml(await maskedText(yaml)), {
    a: { token: flow, b: 1 },
    token: MASK,
    api_keys: [flow, flow],
    secret: MASK,
    c: 2,
  });
  const toml = await maskedText(`token = '${body}'\nt = { secret = """${body}""" }\npin = 81736254\n`);
  assert.equal(JSON.stringify(parseToml(toml)), JSON.stringify({ token: MASK, t: { secret: MASK }, pin: 0 }));
  for (const encoding of ['utf-16le', 'utf-16be']) {
    const [{ bytes }] = await redactAll({ a: FILE_ENCODINGS[encoding](`é 上 ${minted}`) });
    assert.equal(new TextDecoder(encoding).decode(bytes), `é 上 {"api_key":"zq_sec_${MASK}"}`);
  }
});

test("the original's digest is kept only if every removed value is too long to guess", async () => {
  const digestOf = async (text) => (await redactAll({ minted, text }))[1].masking.original.sha256;
  assert.ok(await digestOf(`token=${g.hex(32)}`));
  for (const weak of [
    'password: Winter2031!x',
    `Basic ${b64('a-long-user-name:Winter2031!x')}`,
    `saw ${body.slice(0, 12)}`,
  ]) {
    assert.equal(await digestOf(`${minted}\n${weak}`), undefined, weak);
  }
});

test('a value found in one file is masked in every other, however it is written there', async () => {
  const copies = [
    ...Object.values(TEXT_ENCODINGS).map((encode) => encode(`saw ${body}`)),
    body.toUpperCase(),
    body.slice(9, 21),
    fold(body, 4, ' '),
    JSON.stringify(fold(body, 11).split('\n')),
    b64(Buffer.concat([g.bytes(31), Buffer.from(body), g.bytes(30)])),
  ];
  for (const copy of copies) {
    const [file] = await redactAll({ copy, minted });
    assert.ok(file.masking, copy);
    assert.equal((await redactAll({ again: file.bytes }, { secrets: [key] }))[0].masking, undefined, copy);
  }
  assert.equal(
    await maskedText(JSON.stringify([body.slice(0, 30), body.slice(30)]), { secrets: [key] }),
    JSON.stringify([MASK, MASK]),
  );
});

test('short and common values, prefixes and public ids are not sought', async () => {
  const account = g.alnum(16);
  const text = `true sandbox 8080 test-mode zq_sec_ ${body.slice(0, 8)} acct_1${account.slice(1)} 0x${'0'.repeat(64)} xhunter2x`;
  const secrets = [
    'true',
    'sandbox',
    '8080',
    'test-mode',
    '',
    key,
    ['sk', 'test', `51${account.slice(1)}${g.alnum(80)}`].join('_'),
    `0x${'0'.repeat(64)}`,
    'hunter2',
  ];
  assert.equal(await maskedText(`${text} hunter2`, { secrets }), `${text} ${MASK}`);
});

test('names are masked, and stay distinct', async () => {
  const other = g.alnum(30);
  const files = await redactAll({ minted, [`é/${body}.txt`]: 'a', [`é/${other}.txt`]: 'b' }, { secrets: [other] });
  assert.deepEqual(
    files.map(({ path }) => path),
    ['minted', `é/${MASK}.txt`, 'é/…[redacted-2].txt'],
  );
});

test('what cannot be masked or searched is withheld, and a pinned file is only reported', async () => {
  const deep = b64(b64(b64(b64(b64('nothing but words')))));
  const files = {
    minted,
    packed: gzipSync(`saw ${body}`).subarray(0, -4),
    deep,
    clean: gzipSync('nothing'),
    pinned: `\nsaw ${body}`,
  };
  const [, packed, limited, clean, pinned] = await redactAll(files, { pinned: ['pinned'] });
  assert.deepEqual(
    [packed.reason, limited.reason, limited.original, clean.kind],
    ['secret', 'limit', { size: deep.length }, 'kept'],
  );
  assert.equal(pinned.text, files.pinned);
  assert.deepEqual(
    pinned.scan.findings.map(({ rule, severity, line }) => [rule, severity, line]),
    [['known-value', 'error', 2]],
  );
});

test('a waived finding stays, with the same fingerprint once those around it are masked', async () => {
  const values = [key, g.alnum(30), g.hex(40), g.alnum(24)];
  const text = values.map((value) => `{"token":"${value}"}\n`).join('');
  for (const [index, { fingerprint }] of errorsOf(text).entries()) {
    const [file] = await redactAll({ file: text }, { waived: [fingerprint] });
    assert.deepEqual(
      values.filter((value) => file.text.includes(value)),
      [values[index]],
    );
    assert.deepEqual(
      file.scan.findings.map((finding) => finding.fingerprint),
      [fingerprint],
    );
    assert.deepEqual(file.scan.findings, errorsOf(file.bytes));
  }
});

test('a large file is masked as a stream that can be read again', async () => {
  const filler = 'a line of no interest\n'.repeat(55_000);
  const [file] = await redactAll({ file: `saw ${body}\n${filler}${minted}` });
  assert.equal(file.text, `saw ${MASK}\n${filler}{"api_key":"zq_sec_${MASK}"}`);
  assert.deepEqual([file.sha256, file.content.size], [sha256(file.bytes), file.bytes.length]);
});

test('scrub covers a value quoted in part or escaped, and leaves other text alone', () => {
  const known = new KnownSecrets([key, g.hex(64), 'p@ss/w0rd+x']);
  assert.equal(known.scrub(`é "${key.slice(0, 17)}…" p%40ss%2Fw0rd%2Bx`), `é "zq_sec_${MASK}…" ${MASK}`);
  const plain = `the zq_sec_ key of run bafyrei${g.lower(52)} has sha256 ${g.hex(64)}`;
  assert.equal(known.scrub(plain), plain);
});
