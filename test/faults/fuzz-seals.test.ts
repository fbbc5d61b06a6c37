import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadRun } from '../../evidence/load.ts';
import { exportBundle } from '../../operations/export.ts';
import { checkpointSigner, decodeCheckpoint } from '../../schema/checkpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { decodeManifest, encodeManifest } from '../../schema/manifest.ts';
import { readBundle, slicesOf } from '../../store/bundle/read.ts';
import { loadPublicKey } from '../../store/keys.ts';
import { checkIntegrity } from '../../verifiers/core/integrity.ts';
import { checkLog } from '../../verifiers/core/log.ts';
import { checkSignature } from '../../verifiers/core/signature.ts';
import { createPublisher } from '../support/publisher.ts';
import { fuzz } from './fuzzing.ts';

// Tiny files, so that most mutations land in the frames and records.
const publisher = await createPublisher(1, { 'a.txt': 'alpha', 'b.txt': 'beta' });
const { store, sign } = publisher;
const bundle = readFileSync(
  (await exportBundle(publisher.runs[1], publisher.path('run.car'), { store, sign, force: true })).file,
);
const keys = publisher.keys.map(loadPublicKey);
const loadBundle = async (bytes) => loadRun(readBundle(slicesOf(bytes), 'run.car'), { unscanned: true });
const run = await loadBundle(bundle);

const refusing = (answer) => (error) => {
  if (error instanceof ProbesealError) return answer;
  throw error;
};

fuzz('a bundle passes only if it is unchanged', [bundle], async (bytes) => {
  const status = await loadBundle(bytes).then((loaded) => checkIntegrity(loaded, {}).status, refusing('fail'));
  assert.equal(status, bytes.equals(bundle) ? 'pass' : 'fail');
});

const RECORDS = ['signature', 'proof'];
const { attachments, manifestBytes } = run.source;

fuzz(
  'a signature or proof holds only if it is unchanged',
  RECORDS.map((name) => attachments[name]),
  async (bytes, index) => {
    const changed = { ...run, source: { ...run.source, attachments: { ...attachments, [RECORDS[index]]: bytes } } };
    const { status } = await [checkSignature, checkLog][index](changed, { keys });
    assert.equal(status === 'fail', !bytes.equals(attachments[RECORDS[index]]));
  },
);

fuzz('whatever reads as a manifest has one encoding', [manifestBytes], async (bytes) => {
  const { manifest, faults } = await (async () => decodeManifest(bytes))().catch(refusing({ faults: ['refused'] }));
  if (faults.length === 0) assert.ok(bytes.equals(encodeManifest(manifest)));
});

const note = readFileSync(await publisher.checkpoint(), 'utf8');

fuzz('a note is accepted only with the text that was signed', [note], (bytes) => {
  const { value } = decodeCheckpoint(String(bytes));
  if (value && checkpointSigner(value, keys)) assert.equal(value.note.text, note.slice(0, note.indexOf('\n\n') + 1));
});
