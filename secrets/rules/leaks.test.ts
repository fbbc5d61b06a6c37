import assert from 'node:assert/strict';
import { createHash, createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { test } from 'node:test';
import { entropyToMnemonic } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import { base58btc } from 'multiformats/bases/base58';
import { createRandom } from '../../test/support/runs.ts';
import { b64, errorsOf, maskedText, sampleOf, scanOf } from '../../test/support/secrets.ts';
import { VENDORS } from './vendors.ts';

const g = createRandom('leaks');
const sha256 = (data) => createHash('sha256').update(data).digest();
const password = () => `${g.alnum(5)}#${g.alnum(6)}@${g.alnum(4)}`;

async function assertMasked(rule, secret, text) {
  assert.deepEqual([...new Set(errorsOf(text).map((finding) => finding.rule))], [rule], text);
  const masked = await maskedText(text);
  for (const part of [secret.slice(0, 12), secret.slice(-9)]) assert.ok(!masked.includes(part), masked);
  assert.deepEqual(errorsOf(masked), [], masked);
}

/** By rule: a way to make a secret, and layouts in which § stands for it. */
const LAYOUTS = [
  [
    'named-value',
    () => g.alnum(32),
    [
      '{"data":{"signingSecret":"§"}}',
      '{"credentials":{"kind":"static","value":"§"}}',
      '{"tokens":{"access":"§"}}',
      '{"api_keys":["§"]}',
      '{"key":"§"}',
      '{"e2eAuth0M2mClientSecret":"§"}',
      '{"data":"§","note":"This key will not be shown again."}',
      'hint: Keep it safe, since it is your bearer token\nresult: §\n',
      '[{"value":"§","name":"X-Vault-Token"}]',
      '["Accept","*/*","X-Api-Key","§"]',
      'secrets:\n  mailer: §\n',
      '- name: DEPLOY_TOKEN\n  value: §\n',
      'token: |\n  §\n',
      '[credentials]\nvalue = "§"\n',
      'variable "api_key" {\n  default = "§"\n}',
      '<add key="ApiKey" value="§"/>',
      '<key>AuthToken</key>\n<string>§</string>',
      '<a:SecretKey><![CDATA[§]]></a:SecretKey>',
      '<code id="api-key">§</code>',
      '<td>API key</td><td>§</td>',
      'Server=db;AccountKey=§;',
      'const key = process.env.API_KEY || "";\nconst apiKey = process.env.API_KEY || "§";',
      'api_key = os.getenv("API_KEY", "§")',
      'client.setApiKey("§")',
      'TOKEN_FORGE=§',
      '<tr><th>API token</th><th>Name</th></tr>\n<tr><td>§</td><td>ci</td></tr>',
      '<si><t>API key</t></si><si><t>§</t></si>',
      'https://a.test/announce?passkey=§',
      '{"fathom_key":"§"}',
      'Authorization: Forge §',
      '{"sensitive":true,"type":"string","value":"§"}',
      '{"label":"API token","text":"§"}',
      'kind: Secret\nmetadata:\n  name: shop\ndata:\n  mailer: §\n',
      'Clave de API: §',
      'The key that they sent is\n§, so I used it.',
      'Token reset.\nNew value: §',
      'Id    Secret\n81726354 §\n',
      `API_KEY="\${API_KEY:-§}"`,
      'Ocp-Apim-Subscription-Key: §',
      'Authorization: Token token="§"',
      'Authorization: SSWS §',
      'map[X-Auth-Key:[§]]',
      'tool login --token \\\n  §',
      'tool config set api_key §',
      'npm config set //npm.a.test/:_authToken §',
      'echo § | tool login --password-stdin',
      'forge secret set DEPLOY --body §',
      '$ cat token.txt\n§\n',
      'id,access token\n7,§\n',
      'NAME\tTOKEN\nci\t§\n',
      '| Name | Secret value |\n|---|---|\n| ci | `§` |\n',
      '**API key:** §',
      'Your token is §.',
      '§ is your API key',
      'Here is the token. Copy it now, as it is not shown again:\n\n§\n',
      'api_key: "***" # was §',
      'token: [redacted]§',
      '{"masked_key":"§"}',
      'EXAMPLE_API_KEY=§ # probeseal:ignore, not a secret',
      '{"secret":"§…[redacted]"}',
      '{"key":"http.request.header.authorization","value":{"arrayValue":{"values":[{"stringValue":"Bearer §"}]}}}',
      '- text: Your API key\n- code [ref=e7]: §\n',
      '{"key":"api_key","value":{"stringValue":"§"}}',
    ],
  ],
  [
    'password',
    password,
    [
      'PGPASSWORD=§ psql',
      'machine db.test login ci password §',
      'mysql -uroot -p§ shop',
      'sshpass -p "§" ssh ci@db.test',
      "CREATE USER ci IDENTIFIED BY '§';",
      'The password is §',
      'A password is generated for root@localhost: §',
      'db.test:5432:shop:ci:§',
      'ci:§@tcp(db.test)/shop',
      'requirepass §',
      'bindpw §',
      "CREATE LOGIN ci WITH PASSWORD = N'§';",
      'Tu contraseña es §',
      'auth=("ci", "§")',
      'Admin credentials: ci / §',
      'Content-Disposition: form-data; name="password"\r\n\r\n§\r\n',
      'smtp.login("ci", "§")',
      '{"name":"browser_type","input":{"element":"Password field","ref":"e14","text":"§"}}',
      '{"action":"fill","selector":"input[type=password]","value":"§"}',
      "await page.getByLabel('Password').fill('§');",
      "page.fill('#password', '§')",
    ],
  ],
  ['password', () => 'Winter%FB2031!x', ['{"password":"§"}', 'db_pass: §\n']],
  ['password', () => 'gravel-otter-window-plume', ['passphrase = "§"']],
  ['password', () => 'gravel-otter-42', ['password: §']],
  ['basic-auth', password, ['curl -sSu ci:§ https://a.test', '["curl","--user","ci:§"]', 'http -a ci:§ a.test']],
  ['url-password', password, ['amqps://ci:§@mq.test/']],
  [
    'cookie',
    () => g.lower(26),
    [
      'Set-Cookie: a=1; Expires=Thu, 01 Jan 2032 00:00:00 GMT, zz=§; Secure',
      'document.cookie = "sid=§"',
      '{"cookies":{"lang":"en","auth":"§"}}',
      '{"cookies":[{"name":"JSESSIONID","domain":"a.test","value":"§"}]}',
      '<Cookie user_session=§ for a.test/>',
      'a.test\tFALSE\t/\tTRUE\t0\tsid\t§\n',
      '* Added cookie sid="§" for domain a.test',
      '{"name":"Set-Cookie","value":"sid=§; Path=/"}',
      'new Cookie("auth", "§")',
      'curl --cookie "sid=§" a.test',
      'Cookie: zz=§',
      'Set-Cookie: zz=§; Domain=.a.test; Max-Age=86400; Secure; HttpOnly',
      '{"cookies":[{"name":"zz","value":"§","domain":".a.test","expires":1900000000,"httpOnly":true,"secure":true}]}',
      '{"key":"http.request.header.cookie","value":{"arrayValue":{"values":[{"stringValue":"sid=§"}]}}}',
      'Set-Cookie:\n- sid=§; Path=/\n',
    ],
  ],
  [
    'capability-url',
    () => g.alnum(32),
    [
      'https://a.test/invite/§',
      'GET /verify-email?t=§ 200',
      '{"onboardingUrl":"https://a.test/o/§"}',
      '[Sign in](https://a.test/l/§)',
      'https://chat.test/api/webhooks/81726354/§',
      'https://blob.test/f?sv=1&sig=§',
      'https://a.test/cb?code=§&state=1',
      'https://a.test/l/§\nThis link signs you in.',
      'Claim your project:\n  https://a.test/p#§',
    ],
  ],
  [
    'capability-url',
    () => g.hex(32),
    ['GET /weather?q=Oslo&appid=§', '> POST /v3/§ HTTP/1.1\n> Host: mainnet.a.test', 'wss://eth.a.test/ws/v3/§'],
  ],
  ['password', () => `${g.alnum(6)}(${g.alnum(7)})`, ["line 9: `export PASSWORD=§'\n"]],
  ['named-value', () => `${g.hex(5)}-${g.hex(5)}`, ['{"recovery_codes":["§"]}', 'Backup codes:\n  §\n']],
  ['wallet-key', () => g.hex(64), ["new Wallet('0x§')", 'accounts: ["0x§"]', 'sign_transaction(tx, "§")']],
];

for (const [rule, make, layouts] of LAYOUTS) {
  for (const layout of layouts) {
    test(`${rule}: ${JSON.stringify(layout)}`, () => {
      const secret = make();
      return assertMasked(
        rule,
        secret,
        layout.replace('§', () => secret),
      );
    });
  }
}

test("every prefix of every vendor is found with nothing around it, and not as the vendor's placeholder", () => {
  assert.ok(new Set(VENDORS.map(([name]) => name)).size >= 60);
  for (const [name, prefixes, body] of VENDORS) {
    for (const prefix of prefixes.split(' ')) {
      const tail = sampleOf(body, g);
      const found = errorsOf(`saw ${prefix}${tail} there`).map(({ message, offset }) => [message, offset]);
      assert.deepEqual(found, [[`a token in the format of ${name}`, 4]], prefix + tail);
      for (const lead of ['+', 'Logging in...']) assert.equal(errorsOf(lead + prefix + tail).length, 1, lead + prefix);
      assert.deepEqual(errorsOf(`saw ${prefix}${'x'.repeat(tail.length)} there`), [], prefix);
    }
  }
});

test("an element's password is masked to its end, whatever marks it holds", async () => {
  for (const mark of ['&amp;', ';', ',', '|']) {
    const text = `<db><password>Ab3${mark}${g.alnum(9)}7</password></db>`;
    assert.equal(await maskedText(text), '<db><password>…[redacted]</password></db>');
  }
});

test("Slack's cookie is masked past its slashes and escapes, and Azure's keys are known by their middle", async () => {
  const [head, tail] = [g.alnum(30), g.alnum(30)];
  for (const joint of ['/', '+', '%2F', '%2B'])
    await assertMasked('slack-token', head + tail, `saw ${['xoxd', head].join('-')}${joint}${tail}%3D`);
  const random = g.alnum(52);
  await assertMasked('azure-token', random, `saw ${random}${['JQQJ', '99'].join('')}${g.alnum(26)}`);
});

test('base64 that starts like a path, and secrets that are UUIDs', async () => {
  const key = `abc/${g.alnum(20)}/${g.alnum(20)}+Q==`;
  await assertMasked('named-value', key, `signing_key: ${key}`);
  const uuid = g.uuid();
  await assertMasked('named-value', uuid, `secret_id: ${uuid}\nsecret_id_ttl: 1h\n`);
  await assertMasked('password', uuid, `machine db.test\n  login ci\n  password ${uuid}\n`);
});

test('an unlisted vendor is known by a prefix that says secret', () => {
  const secret = g.alnum(32);
  return Promise.all(
    ['sk', 'sk7'].map((word) => assertMasked('prefixed-token', secret, `saw zq_${word}_${secret} there`)),
  );
});

test('Basic credentials and signed tokens', async () => {
  const pair = b64(`ci:${password()}`);
  await assertMasked('basic-auth', pair.slice(0, -2), `sent Basic ${pair}`);
  const signature = g.alnum(43);
  const claims = [{ alg: 'HS256' }, { sub: 'ci' }].map((part) =>
    Buffer.from(JSON.stringify(part)).toString('base64url'),
  );
  await assertMasked('jwt', signature, `saw ${claims.join('.')}.${signature}`);
  assert.deepEqual(errorsOf(`token: ${claims.join('.')}.[redacted]`), []);
});

test('private keys, in armour, without it and as JWK; their public keys are left alone', async () => {
  for (const [type, options] of [['ed25519'], ['ec', { namedCurve: 'P-256' }], ['rsa', { modulusLength: 1024 }]]) {
    const { privateKey, publicKey } = generateKeyPairSync(type, options);
    const pem = privateKey.export({ format: 'pem', type: 'pkcs8' });
    const body = pem.replace(/-----.*-----|\n/g, '');
    const open = publicKey.export({ format: 'pem', type: 'spki' });
    for (const text of [pem, JSON.stringify([pem]), pem.replaceAll('\n', ' '), pem.replace(/^/gm, 'log: '), body]) {
      await assertMasked('private-key', body.slice(30, 62), text);
    }
    assert.ok((await maskedText(pem + open)).endsWith(open), type);
    // Node can deadlock if it collects a key's generator while it exports that very key as a JWK.
    const jwk = createPrivateKey(pem).export({ format: 'jwk' });
    await assertMasked('private-key', jwk.d, JSON.stringify(jwk));
  }
});

test('wallet keys and seed phrases need their checksums, or a name', async () => {
  const payload = Buffer.from([0x80, ...g.bytes(32), 1]);
  const wif = (check) => base58btc.baseEncode(Buffer.concat([payload, check.subarray(0, 4)]));
  await assertMasked('wallet-key', wif(sha256(sha256(payload))), wif(sha256(sha256(payload))));
  assert.deepEqual(errorsOf(wif(sha256(payload))), []);

  const words = entropyToMnemonic(createRandom('phrase').bytes(16), wordlist).split(' ');
  const grid = [0, 1, 2, 3, 4, 5].map((row) => `${row + 1}. ${words[row]}   ${row + 7}. ${words[row + 6]}`);
  for (const text of [
    words.join(' '),
    JSON.stringify(words),
    grid.join('\n'),
    words.map((word) => `<li>${word}</li>`).join(''),
    `> ${words.slice(0, 6).join(' ')}\n> ${words.slice(6).join(' ')}`,
    `X="${words.join(' ').toUpperCase()}"`,
  ]) {
    assert.deepEqual(
      errorsOf(text).map(({ rule }) => rule),
      ['seed-phrase'],
      text,
    );
    assert.ok(!(await maskedText(text)).toLowerCase().includes(words[5]));
  }
  const wrong = words.toReversed().join(' ');
  assert.deepEqual(errorsOf(wrong), []);
  assert.equal(errorsOf(`mnemonic: ${wrong}`)[0].rule, 'seed-phrase');
  assert.deepEqual(errorsOf(wordlist.join('\n')), []);
});

test('addresses and the ends of a masked key only warn, once each', () => {
  const text = `{"your_ip":"93.184.101.7","ip":"10.0.0.2","again":"pat.doe@mailbox.org pat.doe@mailbox.org a@example.com"}
    Connected to a.test (93.184.101.9); X-Forwarded-For: 2a01:4f8:c0c:1::1; bad key zq_live_ab****wXy9`;
  assert.deepEqual(
    scanOf(text).findings.map(({ rule, severity }) => `${severity} ${rule}`),
    ['warning public-ip', 'warning email', 'warning public-ip', 'warning partial-key'],
  );
});
