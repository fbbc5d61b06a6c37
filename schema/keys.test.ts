import assert from 'node:assert/strict';
import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { test } from 'node:test';
import fc from 'fast-check';
import { keyOf, seedOf } from '../test/support/signing.ts';
import { ProbesealError } from './errors.ts';
import { encodePrivateKey, encodePublicKey, fingerprintOf, readPublicKey, readSigningKey } from './keys.ts';
import { encodePem, readPem } from './pem.ts';

const [seed, { publicKey }] = [seedOf('one'), keyOf('one')];
const [privatePem, publicPem] = [encodePrivateKey(seed), encodePublicKey(publicKey)];
const file = (data) => ({ path: 'given', bytes: Buffer.from(data) });
const hex = (bytes) => Buffer.from(bytes).toString('hex');

const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
const strings = (...parts) => Buffer.concat(parts.flatMap((part) => [word(part.length), Buffer.from(part)]));
const sshLine = (type = 'ssh-ed25519') => `${type} ${strings(type, publicKey).toString('base64')} a comment\n`;

function sshPrivate(cipher = 'none', type = 'ssh-ed25519') {
  const secrets = Buffer.concat([word(7), word(7), strings(type, publicKey, Buffer.concat([seed, publicKey]), 'me')]);
  const head = [Buffer.from('openssh-key-v1\0'), strings(cipher, 'none', ''), word(1)];
  return encodePem('OPENSSH PRIVATE KEY', Buffer.concat([...head, strings(strings(type, publicKey), secrets)]));
}

const SAVED = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => `# our key\n\n${text.replace(/^/gm, '  ')}`,
  (text) => text.trim().replaceAll('\n', ' '),
  (text) => text.replaceAll('\n', '\\n'),
];

test('keys are written as OpenSSL writes them', () => {
  const parsed = createPrivateKey(privatePem);
  assert.equal(parsed.export({ type: 'pkcs8', format: 'pem' }), privatePem);
  assert.equal(createPublicKey(parsed).export({ type: 'spki', format: 'pem' }), publicPem);
});

test('PEM and OpenSSH keys are read, however they were saved', () => {
  const version2 = Buffer.from(`3051020101300506032b657004220420${hex(seed)}812100${hex(publicKey)}`, 'hex');
  for (const save of SAVED) {
    for (const text of [publicPem, sshLine()]) assert.equal(hex(readPublicKey(file(save(text)))), hex(publicKey));
    for (const text of [privatePem, sshPrivate(), encodePem('PRIVATE KEY', version2), privatePem + publicPem]) {
      assert.equal(hex(readSigningKey(file(save(text))).publicKey), hex(publicKey));
    }
  }
});

test('the fingerprint is the one that OpenSSH gives', () => {
  assert.equal(fingerprintOf(publicKey), 'SHA256:a1iuyw8bi/N+bDmWbkvG2zXKzAFVsqrU23u/ZHyvCdY');
});

test('each wrong file is refused for its own cause, and no message holds any of it', () => {
  const rsa = generateKeyPairSync('rsa', { modulusLength: 512 });
  const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = (key, type, options) => key.export({ type, format: 'pem', ...options });
  const locked = { cipher: 'aes-128-cbc', passphrase: 'open' };
  const cases = [
    [readPublicKey, privatePem, /holds a private key, and a public key is needed/],
    [readPublicKey, publicPem + sshPrivate(), /holds a private key/],
    [readSigningKey, publicPem, /holds a public key, and a private key is needed/],
    [readSigningKey, pem(createPrivateKey(privatePem), 'pkcs8', locked), /encrypted/],
    [readSigningKey, sshPrivate('aes256-ctr'), /encrypted/],
    [readSigningKey, pem(rsa.privateKey, 'pkcs8'), /type RSA/],
    [readSigningKey, pem(rsa.privateKey, 'pkcs1', locked), /type RSA/],
    [readSigningKey, sshPrivate('none', 'ssh-rsa'), /type RSA/],
    [readPublicKey, pem(rsa.publicKey, 'spki'), /type RSA/],
    [readPublicKey, sshLine('ssh-rsa'), /type RSA/],
    [readPublicKey, pem(ec.publicKey, 'spki'), /type ECDSA/],
    [readSigningKey, pem(generateKeyPairSync('x25519').privateKey, 'pkcs8'), /type X25519/],
    [readSigningKey, privatePem.slice(0, 70), /damaged or cut short/],
    [readPublicKey, publicPem + sshLine(), /holds 2 keys/],
    [readPublicKey, '', /holds no key/],
  ];
  for (const [read, text, message] of cases) {
    assert.throws(() => read(file(text)), { code: 'invalid', file: 'given', message });
    assert.throws(
      () => read(file(text)),
      (error) => !/[A-Za-z0-9+/]{20}/.test(error.message + error.hint),
    );
  }
});

test('a signing key has no property that could print its seed', () => {
  assert.deepEqual(Reflect.ownKeys(keyOf('one')), ['publicKey', 'sign']);
});

test('a key spoilt in any way is read or refused, and never crashes the reader', () => {
  const blocks = fc.constantFrom(...readPem(privatePem + sshPrivate()));
  const property = fc.property(
    blocks,
    fc.nat(200),
    fc.nat(200),
    fc.uint8Array(),
    ({ label, bytes }, at, cut, noise) => {
      const spoilt = Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + cut)]);
      try {
        return readSigningKey(file(encodePem(label, spoilt))).publicKey.length === 32;
      } catch (error) {
        return error instanceof ProbesealError;
      }
    },
  );
  fc.assert(property, { seed: 6, numRuns: 300 });
});
