import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { encodePublicKey } from '../../schema/keys.ts';
import { certify } from '../../test/support/authority.ts';
import { scratch } from '../../test/support/cli.ts';
import { keyOf } from '../../test/support/signing.ts';
import { cosignerOf } from '../../test/support/witness.ts';
import { loadTrust } from './trust.ts';

const folder = scratch();
function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const [publisher, notary] = ['publisher', 'notary'].map((name) => new Uint8Array(keyOf(name).publicKey));
const [witness, root] = [cosignerOf('w.example/1'), await certify('Root')];
const inline = {
  keys: [encodePublicKey(publisher)],
  origin: 'probeseal/test',
  notaries: [encodePublicKey(notary)],
  witnesses: [witness.key],
  quorum: 1,
  tsa_roots: [root.pem],
  require: 'recorded',
};
const { tsa_roots: _, ...same } = inline;
const expected = {
  ...same,
  keys: [publisher],
  notaries: [notary],
  witnesses: [{ name: witness.name, publicKey: new Uint8Array(witness.publicKey) }],
  tsaRoots: [root.der],
};
const plain = (trusted) =>
  JSON.stringify(trusted, (_, value) =>
    ArrayBuffer.isView(value) ? [...value] : value?.type === 'Buffer' ? value.data : value,
  );
const assertRead = (trust) => assert.deepEqual(JSON.parse(plain(loadTrust({ trust }))), JSON.parse(plain(expected)));

test('a trust file reads the same however it is saved', () => {
  const yaml = stringify(inline);
  const forms = [
    yaml,
    JSON.stringify(inline),
    `\ufeff${yaml.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${yaml}`, 'utf16le'),
  ];
  for (const form of forms) assertRead(saved('trust', form));
});

test('its paths are relative to it', () => {
  saved('index.pub', inline.keys[0]);
  saved('w.vkey', `${witness.key}\r\n`);
  saved('root.der', root.der);
  assertRead(
    saved('trust.yaml', stringify({ ...inline, keys: ['index.pub'], witnesses: ['w.vkey'], tsa_roots: ['root.der'] })),
  );
});

test('options add to its lists and replace its values, and a witness counts once', () => {
  const trust = saved('trust.yaml', stringify(inline));
  const again = saved('w.pub', encodePublicKey(witness.publicKey));
  const { keys, witnesses, origin } = loadTrust({ trust, keys: [again], witnesses: [again], origin: 'other' });
  assert.deepEqual([keys.length, witnesses.length, origin], [2, 1, 'other']);
  assert.throws(() => loadTrust({ trust, witnesses: [again], quorum: 2 }), {
    message: /quorum of 2 does not fit 1 witness/,
  });
});

test('a file that would trust less than was meant is refused', () => {
  const cases = [
    ['', /not a trust file/],
    ['{}', /not a trust file/],
    ['origin: a\nwitness: [x]', /unknown key `witness`/],
    ['origin: a\nkeys:', /`keys` must be a list/],
    ['origin: a\nkeys: []', /`keys`/],
    ['require: notarized', /must be one of/],
    ['keys: [absent.pub]', /absent\.pub/],
    [`witnesses: ["${witness.key.slice(0, -1)}"]`, /item 1 of `witnesses`.* not the Ed25519 key of a witness/],
    [`witnesses: ["x${witness.key}"]`, /not the Ed25519 key of a witness/],
    [stringify({ tsa_roots: inline.keys }), /holds no certificate/],
    [stringify({ tsa_roots: [root.pem.replace(/\n.*\n/, '\n')] }), /damaged or cut short/],
  ];
  for (const [text, message] of cases)
    assert.throws(() => loadTrust({ trust: saved('bad.yaml', text) }), { message }, text);
  assert.throws(() => loadTrust({ witnesses: ['https://w.example'] }), { message: /key and not its URL/ });
  assert.throws(() => loadTrust({ notaries: ['https://n.example'] }), { message: /key and not its URL/ });
  assert.throws(() => loadTrust({ tsaRoots: [] }), { code: 'usage' });
});
