import assert from 'node:assert/strict';
import { test } from 'node:test';
import { entropyToMnemonic } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import fc from 'fast-check';
import { platform } from '#platform';
import { probeseal, scratch } from '../../test/support/cli.ts';
import { TEXT_ENCODINGS } from '../../test/support/encodings.ts';
import { createRandom, writeRun } from '../../test/support/runs.ts';
import { b64, errorsOf, fold } from '../../test/support/secrets.ts';
import { WASM_BASE64 } from './generated/wasm.ts';

const g = createRandom('sieve');
const phraseOf = (entropy) => entropyToMnemonic(Uint8Array.from(entropy), wordlist);

test('Node runs the loops as WebAssembly', () => {
  assert.ok(platform.instantiate(WASM_BASE64).memory instanceof WebAssembly.Memory);
});

test('without WebAssembly, the same secrets are found in the same places', () => {
  const key = g.alnum(32);
  const texts = [
    () => `api_key = "${key}"`,
    () => `saw a copy, ${key}, there`,
    () => `saw acme_sk_${g.alnum(30)} there`,
    () => fold(`the token is ghp${'_'}${g.alnum(36)}`, 24),
    () => phraseOf(Buffer.from(g.alnum(16))),
  ];
  const encoded = texts.flatMap((text) => Object.values(TEXT_ENCODINGS).map((encode) => encode(text())));
  const cwd = scratch();
  writeRun(cwd, Object.fromEntries(encoded.map((text, at) => [`${at}.txt`, text])));
  const [fast, plain] = ['', '--jitless'].map(
    (NODE_OPTIONS) => probeseal(['scan', '.', '--json'], { cwd, env: { NODE_OPTIONS } }).json,
  );
  assert.equal(new Set(fast.findings.map(({ file }) => file)).size, encoded.length);
  assert.deepEqual(plain, fast);
});

test('a secret is found at any offset, and at either end of a text', () => {
  const padding = fc.nat(100).map((length) => '='.repeat(length));
  fc.assert(
    fc.property(padding, padding, fc.boolean(), (lead, tail, words) => {
      const secret = words ? phraseOf(Buffer.from(g.alnum(16))) : `acme_sk_${g.alnum(30)}`;
      assert.deepEqual(
        errorsOf(lead + secret + tail).map(({ offset }) => offset),
        [lead.length],
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a line that starts with a plain word is not the rest of the base64 above it', () => {
  const payload = b64(['password', 'gravel-otter-42'].join('='));
  for (const word of ['pnpm', 'PNPM', 'Htmlxmlhttp'])
    assert.equal(errorsOf(`value: ${payload}\n${word} x`).length, 1, word);
});
