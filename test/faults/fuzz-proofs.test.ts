// What others sign: a timestamp token, cosignatures and a notary's statement. And the file that says whom to trust.
import assert from 'node:assert/strict';
import { cosignedAt, decodeCosignatures, decodeWitnessKey } from '../../schema/cosignature.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { openCapture } from '../../schema/notary.ts';
import { signInToto } from '../../schema/statement.ts';
import { openToken } from '../../schema/timestamp-token.ts';
import { auditCore } from '../../verifiers/core/audit.ts';
import { loadCoreRun } from '../../verifiers/core/load.ts';
import { withNotaryMasks } from '../../verifiers/core/notary/masks.ts';
import { readCaptures } from '../../verifiers/core/steps/captures.ts';
import { readTrustFile } from '../../verifiers/trust-file.ts';
import { certify, stamp, TIME_STAMPING, usageOf } from '../support/authority.ts';
import { captureFiles } from '../support/captures.ts';
import { NOTARY, notarised } from '../support/notary.ts';
import { asBundle, checkOf, sealFiles } from '../support/runs.ts';
import { cosignerOf } from '../support/witness.ts';
import { fuzz } from './fuzzing.ts';

const CHECKPOINT = `example.test/log\n1\n${Buffer.alloc(32).toString('base64')}\n`;
const TIME = '2021-03-11T08:00:00Z';

const root = await certify('Root');
const signer = await certify('Clock', { issuer: root, extensions: usageOf([TIME_STAMPING]) });

// No signature covers a response's wrapping, so a changed one may still be good.
fuzz(
  'a token is trusted only with its own time and authority',
  [await stamp([signer], CHECKPOINT, TIME)],
  async (bytes) => {
    const token = await openToken(bytes, CHECKPOINT);
    if ('fault' in token || !(await token.chainsTo([root.der]))) return;
    assert.deepEqual([token.time, token.authority], [Date.parse(TIME), 'Clock']);
  },
);

const cosigner = cosignerOf('witness.example');
const [line, witness] = [cosigner.cosign(CHECKPOINT), decodeWitnessKey(cosigner.key)];
const timeIn = (bytes) => cosignedAt(CHECKPOINT, decodeCosignatures(bytes) ?? [], witness);
assert.ok(timeIn(Buffer.from(line)));

fuzz('a cosignature holds only if its line is unchanged', [line], (bytes) => {
  if (timeIn(bytes) !== undefined) assert.ok(bytes.includes(line));
});

const [BODY, STATEMENT] = ['capture/0001.response.body', 'capture/notary-1.sigstore.json'];
const body = '{"pin":0,"live":false}';
const original = { size: body.length + 5 };
const masks = [{ offset: body.indexOf('0'), length: 1, replaces: 6, rule: 'any' }];
const files = {
  'entry.json': JSON.stringify({ slug: 'acme', pass_when: [{ step: '01-get', path: '/live', equals: false }] }),
  ...notarised(captureFiles([{ step: '01-get', body, kept: original }]), {
    annotations: { [BODY]: { masks, original } },
  }),
};
const run = await loadCoreRun(asBundle(await sealFiles(files, { roles: { entry: 'entry.json' } })), {}, String);
const statement = Buffer.from(files[STATEMENT]);

fuzz("a notary's statement opens only if it is unchanged", [statement], (bytes) => {
  assert.equal('value' in openCapture(bytes), bytes.equals(statement));
});

// Anyone can sign a statement, so its signature keeps nothing from the code that reads it.
const payload = Buffer.from(JSON.parse(files[STATEMENT]).dsseEnvelope.payload, 'base64');
const digestsOf = ({ subject }) => subject.map(({ name, digest }) => [name, digest.sha256]);

fuzz('whatever a notary signs gets a report, and passes only with the true digests', [payload], async (mutated) => {
  const bytes = signInToto(mutated, NOTARY);
  const swapped = withNotaryMasks(run.files.map((file) => (file.path === STATEMENT ? { ...file, bytes } : file)));
  readCaptures(swapped);
  const report = await auditCore({ ...run, files: swapped }, { notaries: [NOTARY.publicKey] });
  if (checkOf(report, 'notary').status !== 'pass') return;
  assert.deepEqual(new Map(digestsOf(JSON.parse(mutated))), new Map(digestsOf(JSON.parse(payload))));
});

const trust = { origin: 'example.test/log', witnesses: [cosigner.key], quorum: 1, tsa_roots: [root.pem] };
const yaml = `origin: example.test/log\nwitnesses:\n  - ${cosigner.key}\nrequire: notarised\n`;

fuzz('a trust file is read, or refused with a reason', [JSON.stringify(trust), yaml], (bytes) => {
  try {
    readTrustFile({ path: 'trust.yaml', bytes }, (path) => ({ path, bytes: Buffer.of() }));
  } catch (error) {
    assert.ok(error instanceof ProbesealError, error);
  }
});
