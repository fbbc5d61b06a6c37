import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadRun } from '../../evidence/load.ts';
import { decodeProof } from '../../schema/proof.ts';
import { openStatement } from '../../schema/statement.ts';
import { openBundleFile } from '../../store/bundle/file.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { asBundle, BLOCKED, checkOf, codesOf, findingOf, honest, sha256 } from '../../test/support/runs.ts';
import { keyOf, TIME } from '../../test/support/signing.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { audit } from '../audit.ts';
import { exportBundle } from '../export.ts';
import { importBundles } from '../import.ts';
import { purgeFile } from '../purge.ts';
import { retractRun } from '../retract.ts';
import { Signer } from './signer.ts';

const base = await createPublisher(1, 2);
const [run, other] = base.runs;
const key = keyOf('publisher');

/** Exports `id` from a publisher's store, signed unless `options` says otherwise. */
async function exported({ path, store, sign }, id, options = {}) {
  const file = path(`${sha256(JSON.stringify([id, options]))}.car`);
  return exportBundle(id, file, { store, sign, ...options });
}

const statusesOf = (report) => ['signature', 'log'].map((id) => checkOf(report, id).status);
const predicateOf = (file) => openStatement(openBundleFile(file).attachments.signature).value.statement.predicate;

test('a signed bundle passes with the key, states what the audit found, and is the same each time', async () => {
  const { file, signer } = await exported(base, run);
  const first = readFileSync(file);
  const report = await audit(file, { keys: base.keys, strict: true });
  assert.deepEqual(
    [...statusesOf(report), report.signer, signer],
    ['pass', 'pass', base.fingerprint, base.fingerprint],
  );
  const { target, verdict, score, rubric, outcome } = predicateOf(file);
  assert.deepEqual([target, verdict, score, rubric, outcome], ['quillbase', 'blocked', 59, report.rubric, 'verified']);
  assert.deepEqual([predicateOf(file).level, predicateOf(file).profile], ['stated', null]);
  assert.equal(report.outcome, 'verified');
  assert.deepEqual(readFileSync((await exported(base, run)).file), first);
});

test('a run that fails its audit is signed only with force, and the statement says that it failed', async () => {
  const files = honest(BLOCKED, 3);
  const publisher = await createPublisher({
    ...files,
    'transcript.md': `${files['transcript.md']}\nAn afterthought.\n`,
  });
  const { store, sign, path, runs } = publisher;
  await assert.rejects(exportBundle(runs[0], path('out.car'), { store, sign }), { code: 'audit-failed' });
  assert.ok(!existsSync(path('out.car')));
  const { file } = await exported(publisher, runs[0], { force: true });
  assert.equal(predicateOf(file).outcome, 'failed');
  findingOf(await audit(file, { keys: publisher.keys }), 'signature.not-vouched');
});

test('damage to a run or to the log is never signed, even with force', async () => {
  const cases = [
    "UPDATE objects SET bytes = x'00' WHERE seq = 1",
    'UPDATE log_nodes SET hash = zeroblob(32) WHERE level = 1',
    'UPDATE log_nodes SET hash = zeroblob(32) WHERE level = 0 AND position = 1',
    "UPDATE log SET leaf = replace(leaf, 'time 2', 'time 1') WHERE position = 0",
  ];
  for (const sql of cases) {
    const publisher = base.fork();
    publisher.tamper(sql);
    await assert.rejects(exported(publisher, run, { force: true }), { code: 'damaged' }, sql);
  }
});

test('an entry that is not committed cannot be signed', async () => {
  await base.fork().open((store) => {
    const early = () => {
      store.log.append({ kind: 'retract', run, time: TIME, reason: 'pending' });
      return new Signer(store, key);
    };
    assert.throws(() => store.database.write(early), /inside a transaction/);
    assert.equal(new Signer(store, key).state.size, 2);
  });
});

test('many runs are signed under one checkpoint, whatever is logged meanwhile', async () => {
  const publisher = base.fork();
  await publisher.open(async (store) => {
    const signer = new Signer(store, key);
    const late = await publisher.add(3);
    await retractRun(other, { store: publisher.store, reason: 'late' });
    await assert.rejects(signer.sign(late), { code: 'changed' });
    for (const [id, log] of [
      [run, 'pass'],
      [other, 'unchecked'],
    ]) {
      const { source } = await signer.sign(id);
      assert.equal(decodeProof(source.attachments.proof).value.checkpoint, signer.checkpoint);
      const report = await auditRun(await loadRun(asBundle(source)), { keys: [key.publicKey] });
      assert.deepEqual(statusesOf(report), ['pass', log]);
    }
  });
});

test('--since: a grown log proves itself; a fork or an old copy cannot, and is caught if it does not try', async () => {
  const [grown, fork, stale] = [base.fork(), base.fork(), base.fork()];
  await grown.add(3);
  await fork.add(4);
  const since = await grown.checkpoint();
  await grown.add(5);
  const trust = { keys: base.keys, since };
  assert.deepEqual(statusesOf(await audit((await exported(grown, run, { since })).file, trust)), ['pass', 'pass']);
  for (const [publisher, code, message] of [
    [fork, 'log.forked', /rewritten/],
    [stale, 'log.cut-short', /cut short/],
  ]) {
    await assert.rejects(exported(publisher, run, { since }), { code: 'untrusted', message });
    assert.deepEqual(codesOf(await audit((await exported(publisher, run)).file, trust)), [code]);
  }
});

test("an imported run keeps its publisher's signature, byte for byte, until the importer signs or corrects it", async () => {
  const [publisher, mirror] = [base.fork(), await createPublisher()];
  await purgeFile(run, '02-ping.err', { store: publisher.store, reason: 'a cookie' });
  const original = await exported(publisher, run);
  await importBundles([original.file], { store: mirror.store });
  assert.deepEqual(statusesOf(await audit(run, { store: mirror.store, keys: base.keys })), ['pass', 'pass']);

  const relayed = await exported(mirror, run, { sign: false });
  assert.deepEqual([relayed.signer, readFileSync(relayed.file)], [base.fingerprint, readFileSync(original.file)]);

  const resigned = await audit((await exported(mirror, run)).file, { keys: mirror.keys });
  assert.deepEqual([...statusesOf(resigned), resigned.signer], ['pass', 'pass', mirror.fingerprint]);
  findingOf(resigned, 'integrity.purged');

  await retractRun(run, { store: mirror.store, reason: 'we disagree' });
  const corrected = await exported(mirror, run, { sign: false });
  assert.match(corrected.notes[0], /signature was left out/);
  const report = await audit(corrected.file);
  assert.deepEqual([report.signer, codesOf(report)], [null, []]);
  findingOf(report, 'log.retracted');
});
