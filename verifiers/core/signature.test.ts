import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadRun } from '../../evidence/load.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import { asBundle, BLOCKED, codesOf, honest, sealFiles, sha256 } from '../../test/support/runs.ts';
import { archived, keyOf, publisherOf } from '../../test/support/signing.ts';
import { checkSignature, signerOf } from './signature.ts';

const [source, other] = [await sealFiles(honest()), await sealFiles(honest(BLOCKED, 2))];
const { sign } = publisherOf([archived(source.id), archived(other.id)]);
const signed = await sign(source);
const [key, stranger] = [keyOf('publisher').publicKey, keyOf('stranger').publicKey];

async function check(bundle, keys = [key], change = (run) => run) {
  const run = change(await loadRun(bundle));
  const result = await checkSignature(run, { keys });
  const report = { checks: [result] };
  return { ...result, signer: signerOf(run), errors: codesOf(report), warnings: codesOf(report, 'warning') };
}

const computing = (assessment) => (run) => ({ ...run, assessment: { ...run.assessment, ...assessment } });

test('a signature by any one of the keys passes, with no warning', async () => {
  const { status, required, findings, signer } = await check(signed, [stranger, key]);
  assert.deepEqual([status, required, findings, signer], ['pass', true, [], fingerprintOf(key)]);
});

test('without a key, a valid signature is unchecked and names its signer', async () => {
  const { status, required, summary, signer } = await check(signed, []);
  assert.deepEqual([status, required, signer], ['unchecked', false, fingerprintOf(key)]);
  assert.ok(summary.includes(signer));
});

test('an unsigned run is not applicable without a key, and fails with one', async () => {
  const { status, findings } = await check(asBundle(source), []);
  assert.deepEqual([status, findings], ['not-applicable', []]);
  assert.deepEqual((await check(asBundle(signed, { signature: undefined }))).errors, ['signature.absent']);
});

test('another key fails, and the signer is still named', async () => {
  const { errors, signer } = await check(signed, [stranger]);
  assert.deepEqual([errors, signer], [['signature.other-key'], fingerprintOf(key)]);
});

test('a signature that is invalid, or moved from another run, fails with or without a key and names no signer', async () => {
  const cases = { 'other-run': (await sign(other)).attachments.signature, invalid: Buffer.from('{}') };
  for (const [code, signature] of Object.entries(cases)) {
    for (const keys of [[], [key]]) {
      const { errors, signer } = await check(asBundle(signed, { signature }), keys);
      assert.deepEqual([errors, signer], [[`signature.${code}`], undefined]);
    }
  }
});

test('the subjects must be the manifest and the transcript', async () => {
  const subjects = [{ name: 'manifest.cbor', digest: { sha256: sha256(source.manifestBytes) } }];
  assert.deepEqual((await check(await sign(source, { subjects }))).errors, ['signature.subject']);
});

test('each signed value is held against the recomputed one', async () => {
  const truth = { target: 'acme', verdict: 'blocked', score: 59, rubric: sha256('a') };
  const lies = { target: 'other', verdict: 'completed', score: 0, rubric: sha256('b') };
  const evidence = computing({
    target: truth.target,
    judgement: { verdict: truth.verdict, rungs: new Map(), bonuses: [], findings: [] },
    scorecard: { total: truth.score },
    rubricPin: truth.rubric,
  });
  assert.equal((await check(await sign(source, { predicate: truth }), [key], evidence)).status, 'pass');
  for (const [field, lie] of Object.entries(lies)) {
    const { findings } = await check(await sign(source, { predicate: { ...truth, [field]: lie } }), [key], evidence);
    assert.deepEqual(
      findings.map(({ code, claimed, computed }) => [code, claimed, computed]),
      [[`signature.${field}`, String(lie), String(truth[field])]],
    );
  }
});

test('a signed score that cannot be recomputed is unchecked; one that only the auditor can compute is no fault', async () => {
  const unscored = computing({ scorecard: undefined });
  const { status, warnings } = await check(await sign(source, { predicate: { score: 59 } }), [key], unscored);
  assert.deepEqual([status, warnings], ['unchecked', ['signature.unconfirmed']]);
  const scored = computing({ scorecard: { total: 59 } });
  assert.equal((await check(await sign(source, { predicate: { score: null } }), [key], scored)).status, 'pass');
});

test('a run that had failed when it was signed says so', async () => {
  const { warnings } = await check(await sign(source, { predicate: { outcome: 'failed' } }));
  assert.deepEqual(warnings, ['signature.not-vouched']);
});

test('a level that is signed too high is false, unless a purge may have lowered it since', async () => {
  const boast = await sign(source, { predicate: { level: 'evidenced' } });
  assert.deepEqual((await check(boast)).errors, ['signature.level']);
  const purged = (run) => ({
    ...run,
    files: run.files.map((file) => (file.role === 'step' ? { ...file, state: 'purged' } : file)),
  });
  const { errors, warnings } = await check(boast, [key], purged);
  assert.deepEqual([errors, warnings], [[], ['signature.unconfirmed']]);
  assert.equal((await check(await sign(source, { predicate: { level: 'stated' } }))).status, 'pass');
});

test('a signed profile that the run does not hold cannot be confirmed', async () => {
  const { status, warnings } = await check(await sign(source, { predicate: { profile: sha256('a') } }));
  assert.deepEqual([status, warnings], ['unchecked', ['signature.unconfirmed']]);
});
