import assert from 'node:assert/strict';
import { test } from 'node:test';
import { entropyToMnemonic } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import { createRandom } from '../test/support/runs.ts';
import { b64, errorsOf, redactAll, scanOf } from '../test/support/secrets.ts';

const g = createRandom('tiers');
const vendorToken = () => ['ghp', g.alnum(36)].join('_');
const copiesOf = async (files, options = {}) =>
  (await redactAll(files, options)).at(-1).before.findings.filter(({ rule }) => rule === 'known-value');

test('a secret is certain by its own shape, and likely by its name or setting', () => {
  const words = entropyToMnemonic(createRandom('phrase').bytes(16), wordlist).split(' ');
  const tiers = [
    ['certain', `saw ${vendorToken()}`],
    ['certain', `{"token":"${vendorToken()}"}`],
    ['certain', `saw zq_sk_${g.alnum(32)}`],
    ['certain', words.join(' ')],
    ['likely', `mnemonic: ${words.toReversed().join(' ')}`],
    ['likely', `{"token":"${g.alnum(32)}"}`],
    ['likely', `saw zq_live_${g.alnum(32)}`],
    ['likely', `Set-Cookie: sid=${g.alnum(32)}`],
    ['likely', `https://a.test/invite/${g.alnum(32)}`],
    ['likely', `new Wallet('0x${g.hex(64)}')`],
  ];
  for (const [tier, text] of tiers)
    assert.deepEqual(
      errorsOf(text).map((found) => found.tier),
      [tier],
      text,
    );
  assert.equal('tier' in scanOf('pat.doe@mailbox.org').findings[0], false);
});

test('a copy has the tier of its source, and names it', async () => {
  const value = g.alnum(32);
  const [source] = errorsOf(`api_key=${value}`, { path: 'a.env' });
  const [copy] = await copiesOf({ 'a.env': `api_key=${value}`, b: `saw ${b64(value)}` });
  assert.deepEqual(
    [copy.tier, copy.copyOf, copy.message],
    [
      'likely',
      { file: 'a.env', rule: 'named-value', fingerprint: source.fingerprint },
      'a copy of what the rule named-value found in a.env',
    ],
  );
  const [named] = await copiesOf({ b: `saw ${value}` }, { secrets: [value] });
  assert.deepEqual([named.tier, named.copyOf], ['certain', undefined]);
});

test("a secret in the source's file name is not given away by its copies", async () => {
  const [first, second] = [g.alnum(32), g.alnum(32)];
  const [copy] = await copiesOf({ [`${second}.txt`]: `token=${first}`, b: `token=${second}`, c: `saw ${first}` });
  assert.equal(copy.copyOf.file, '…[redacted].txt');
});

test('fragments are sought only of a certain secret', async () => {
  const [token, value] = [vendorToken(), g.alnum(36)];
  assert.equal((await copiesOf({ a: token, b: `saw ${token.slice(-14)}` })).length, 1);
  assert.deepEqual(await copiesOf({ a: `token=${value}`, b: `saw ${value.slice(-14)}` }), []);
});

test('the dull parts of a guess are not sought, and its random part is', async () => {
  const [random, time, user] = [g.alnum(24), '1788615016123', g.uuid()];
  const a = `Cookie: session=${user}|${random}|${time}|${'0'.repeat(22)}4`;
  assert.deepEqual(await copiesOf({ a, b: `${time} ${user} 0.3${'0'.repeat(22)}4` }), []);
  assert.equal((await copiesOf({ a, b: `saw ${random}` })).length, 1);
});

test('a made-up password is sought to the character, and a word is not sought', async () => {
  const a = 'password: Winter2031!x';
  assert.equal((await copiesOf({ a, b: 'typed Winter2031!x there' })).length, 1);
  assert.deepEqual(await copiesOf({ a, b: 'winter 2031, x' }), []);
  assert.deepEqual(await copiesOf({ a: 'password: qzwxkvjq', b: '{"qzwxkvjq":1}' }), []);
});

test('what only a name gives away in code is not sought, unless a shell script sends it', async () => {
  const value = g.alnum(32);
  const b = `saw ${value}`;
  const script = `function f(e){var t=e&&e.x;t.token="${value}";return t||void 0}`;
  for (const source of [
    { 'a.js': `token = "${value}"` },
    { a: `\x7fELF token=${value}` },
    { 'a.har': JSON.stringify({ text: script }) },
  ]) {
    assert.deepEqual(await copiesOf({ ...source, b }), [], Object.keys(source)[0]);
  }
  assert.equal((await copiesOf({ 'a.sh': `export TOKEN=${value}`, b })).length, 1);
  const token = vendorToken();
  assert.equal((await copiesOf({ 'a.js': `token = "${token}"`, b: token.slice(4) })).length, 1);
});
