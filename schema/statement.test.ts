import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sha256 } from '../test/support/runs.ts';
import { keyOf } from '../test/support/signing.ts';
import { flip } from '../test/support/tree.ts';
import { fromUtf8, toUtf8 } from './bytes.ts';
import { runIdOf } from './cid.ts';
import { fingerprintOf } from './keys.ts';
import { decodeSigstoreBundle, encodeSigstoreBundle, pae } from './sigstore.ts';
import { openStatement, signStatement } from './statement.ts';

const key = keyOf('one');
const subjects = [{ name: 'manifest.cbor', digest: { sha256: sha256('manifest') } }];
const claims = { target: 'café', verdict: 'blocked', score: 59, rubric: null, outcome: 'incomplete' };
const bundle = signStatement(subjects, { run: runIdOf(toUtf8('manifest')), ...claims, proof: sha256('proof') }, key);

test('a statement opens as it was signed, and names its signer', () => {
  const { statement, signer } = openStatement(bundle).value;
  assert.equal(signer, fingerprintOf(key.publicKey));
  assert.deepEqual(statement.subject, subjects);
  assert.deepEqual({ ...statement.predicate, ...claims }, statement.predicate);
});

test('no change to any byte of a signature opens', () => {
  for (let at = 0; at < bundle.length; at++) assert.ok('fault' in openStatement(flip(bundle, at)), `byte ${at}`);
});

test('the same JSON in another spelling is refused', () => {
  const value = JSON.parse(fromUtf8(bundle));
  for (const text of [JSON.stringify(value, null, 2), `${JSON.stringify({ ...value, more: 1 })}\n`]) {
    assert.match(openStatement(toUtf8(text)).fault, /altered or reformatted/);
  }
});

test('a validly signed statement is refused if it is ambiguous, unknown or names another key', () => {
  const envelope = decodeSigstoreBundle(bundle).value;
  const resigned = (from, to, signer = key) => {
    const body = { ...envelope, payload: toUtf8(fromUtf8(envelope.payload).replace(from, to)) };
    return openStatement(encodeSigstoreBundle({ ...body, signature: signer.sign(pae(body)) })).fault;
  };
  assert.match(resigned('"score":59', '"score":90,"score":59'), /canonical/);
  assert.match(resigned('verdict:v1', 'verdict:v2'), /predicateType/);
  assert.match(resigned('', '', keyOf('two')), /does not match/);
});
