// Other people's vectors for RFC 6962, DSSE and signed notes.
import assert from 'node:assert/strict';
import { createPublicKey, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { platform } from '#platform';
import { decodeCheckpoint } from '../../schema/checkpoint.ts';
import { proveConsistency, proveInclusion, verifyConsistency, verifyInclusion } from '../../schema/merkle.ts';
import { decodeNote, isSignedBy, verifierKeyOf } from '../../schema/note.ts';
import { pae } from '../../schema/sigstore.ts';
import { SHARED } from '../support/cli.ts';
import { corruptionsOf, treeOf } from '../support/tree.ts';

const text = (path) => readFileSync(join(SHARED, 'corpus/vectors', path), 'utf8');
const json = (path) => JSON.parse(text(path));
const bytes = (base64) => Buffer.from(base64, 'base64');

const { leafInputsHex, rootHashesHexBySize } = json('rfc6962/tree.json');
const { read, at } = treeOf(leafInputsHex.map((leaf) => Buffer.from(leaf, 'hex')));

test('RFC 6962: the root at each size', () => {
  assert.equal(rootHashesHexBySize.length, 9);
  for (const [size, root] of rootHashesHexBySize.entries()) assert.equal(platform.hex(at(size).root), root);
});

const PROOFS = {
  inclusion: {
    accepts: ({ leafIdx, leafHash, treeSize, root }, path) =>
      verifyInclusion(leafIdx, bytes(leafHash), path, { size: treeSize, root: bytes(root) }),
    prove: ({ leafIdx, treeSize }) => proveInclusion(leafIdx, treeSize, read),
  },
  consistency: {
    accepts: ({ size1, root1, size2, root2 }, path) =>
      verifyConsistency({ size: size1, root: bytes(root1) }, path, { size: size2, root: bytes(root2) }),
    prove: ({ size1, size2 }) => proveConsistency(size1, size2, read),
  },
};

for (const [kind, { accepts, prove }] of Object.entries(PROOFS)) {
  test(`RFC 6962: ${kind} proofs are judged and made as the vectors say, and no corruption of one passes`, () => {
    const vectors = json(`rfc6962/${kind}.json`);
    assert.equal(vectors.length, 98);
    for (const vector of vectors) {
      const path = (vector.proof ?? []).map(bytes);
      assert.equal(accepts(vector, path), !vector.wantErr, vector.file);
      if (vector.wantErr) continue;
      assert.deepEqual(prove(vector).map(platform.hex), path.map(platform.hex), vector.file);
      for (const bad of corruptionsOf(path)) assert.ok(!accepts(vector, bad), vector.file);
    }
  });
}

test("DSSE: the vector's signature is over the bytes that we would sign", () => {
  const { envelope, pae: expected, publicKeyDecimal } = json('dsse/hello-world.json');
  const signed = pae({ payloadType: envelope.payloadType, payload: bytes(envelope.payload) });
  assert.equal(Buffer.from(signed).toString(), expected);
  const coordinate = (name) =>
    Buffer.from(BigInt(publicKeyDecimal[name]).toString(16).padStart(64, '0'), 'hex').toString('base64url');
  const key = createPublicKey({
    format: 'jwk',
    key: { kty: 'EC', crv: 'P-256', x: coordinate('x'), y: coordinate('y') },
  });
  assert.ok(verify('sha256', signed, { key, dsaEncoding: 'ieee-p1363' }, bytes(envelope.signatures[0].sig)));
});

for (const [noteFile, keyFile] of [
  ['c2sp.note', 'c2sp.vkey'],
  ['go-two-signatures.note', 'go.vkey'],
]) {
  test(`signed note: ${noteFile} verifies, and not once it is changed`, () => {
    const verifierKey = text(`signed-note/${keyFile}`).trim();
    const [, name, encoded] = /^([^+]+)\+[^+]+\+(.+)$/.exec(verifierKey);
    const publicKey = bytes(encoded).subarray(1);
    const note = text(`signed-note/${noteFile}`);
    assert.equal(verifierKeyOf(name, publicKey), verifierKey);
    assert.ok(isSignedBy(decodeNote(note).value, name, publicKey));
    assert.ok(!isSignedBy(decodeNote(` ${note}`).value, name, publicKey));
    assert.ok(!isSignedBy(decodeNote(note).value, `${name}x`, publicKey));
  });
}

test('signed note: a cosigned checkpoint is read', () => {
  const { origin, size, note } = decodeCheckpoint(text('signed-note/cosigned-checkpoint.parse-only')).value;
  assert.deepEqual([origin, size, note.signatures.length], ['example.com/behind-the-sofa', 20852163, 2]);
});
