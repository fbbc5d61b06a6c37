import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runIdOf } from '../../schema/cid.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { asBundle, BLOCKED, codesOf, honest, sealFiles, sha256 } from '../../test/support/runs.ts';
import { archived, keyOf, publisherOf, TIME } from '../../test/support/signing.ts';
import { corruptionsOf, flip } from '../../test/support/tree.ts';
import { checkLog } from './log.ts';

const [source, other] = [await sealFiles(honest()), await sealFiles(honest(BLOCKED, 2))];
const filler = (...names) => names.map((name) => archived(runIdOf(Buffer.from(name))));
const entries = [...filler('a', 'b', 'c'), archived(source.id), archived(other.id), ...filler('d', 'e')];
const publisher = publisherOf(entries);
const signed = await publisher.sign(source);
const keys = [keyOf('publisher').publicKey];

const retraction = { kind: 'retract', run: source.id, time: TIME, reason: 'wrong account', supersededBy: other.id };
const purge = { kind: 'purge', run: source.id, time: TIME, reason: 'a key', sha256: sha256('a file') };
const corrected = await publisherOf([...entries, purge, retraction]).sign(source);

function check(bundle, trust = { keys }) {
  const result = checkLog({ id: bundle.id, source: bundle, ...decodeManifest(bundle.manifestBytes) }, trust);
  const report = { checks: [result] };
  return { ...result, errors: codesOf(report), warnings: codesOf(report, 'warning') };
}

const verdictOf = ({ status, required, errors, warnings }) => [status, required, ...errors, ...warnings];

test('a proof passes with the key, is unchecked without, and is not applicable to an unsigned run', () => {
  assert.deepEqual(verdictOf(check(signed)), ['pass', true]);
  assert.deepEqual(verdictOf(check(signed, {})), ['unchecked', false]);
  assert.deepEqual(verdictOf(check(asBundle(source), {})), ['not-applicable', false]);
});

test('the report says what a log cannot show', () => {
  assert.match(check(signed).details.join('\n'), /earlier checkpoint.*\n.*retraction or purge made after/);
});

test('a missing, moved, stale or unreadable proof fails with its own finding, with or without a key', async () => {
  const cases = {
    absent: undefined,
    'other-run': (await publisher.sign(other)).attachments.proof,
    unsigned: (await publisherOf(entries.slice(0, 5)).sign(source)).attachments.proof,
    invalid: Uint8Array.of(0xa0),
  };
  for (const [code, proof] of Object.entries(cases)) {
    for (const trust of [{ keys }, {}])
      assert.deepEqual(check(asBundle(signed, { proof }), trust).errors, [`log.${code}`]);
  }
  assert.deepEqual(check(asBundle(source)).errors, ['log.absent']);
  assert.deepEqual(check(signed, { keys: [keyOf('stranger').publicKey] }).errors, ['log.other-key']);
});

test('no change to any byte of a proof passes', () => {
  const { proof } = corrected.attachments;
  for (let at = 0; at < proof.length; at += 3) {
    assert.equal(check(asBundle(corrected, { proof: flip(proof, at) }), {}).status, 'fail', `byte ${at}`);
  }
});

test('a false path is refused although the publisher signed it', async () => {
  for (const part of ['run', 'consistency']) {
    for (let at = 0; at < 4; at++) {
      const spoil = (path) => corruptionsOf(path).filter((bad) => bad.every((hash) => hash.length === 32))[at];
      const proof = (good) => ({ ...good, [part]: { ...good[part], path: spoil(good[part].path) } });
      const { errors } = check(await publisher.sign(source, { since: 3, proof }));
      assert.deepEqual(errors, [part === 'run' ? 'log.inclusion' : 'log.consistency']);
    }
  }
});

test('--since passes on a proof that reaches it, and is unchecked without one', async () => {
  const since = publisher.checkpoint(3);
  assert.deepEqual(verdictOf(check(await publisher.sign(source, { since: 3 }), { keys, since })), ['pass', true]);
  assert.deepEqual(verdictOf(check(signed, { keys, since: publisher.checkpoint() })), ['pass', true]);
  for (const bundle of [signed, await publisher.sign(source, { since: 2 })]) {
    assert.deepEqual(verdictOf(check(bundle, { keys, since })), ['unchecked', true, 'log.since-unreached']);
  }
});

test('a forked log, a log cut short and another log each fail', async () => {
  const fork = publisherOf(entries.with(1, filler('x')[0]));
  const proven = await publisher.sign(source, { since: 3 });
  const cases = [
    ['forked', fork.checkpoint()],
    ['forked', fork.checkpoint(3)],
    ['cut-short', publisherOf([...entries, ...filler('f')]).checkpoint()],
    ['other-log', publisherOf(entries, keyOf('publisher'), 'probeseal/other').checkpoint()],
  ];
  for (const [code, since] of cases) assert.deepEqual(check(proven, { keys, since }).errors, [`log.${code}`]);
});

test("an imported run's proof may be older than --since", () => {
  const since = publisherOf([...entries, ...filler('f')]).checkpoint();
  const result = check({ ...signed, origin: 'store' }, { keys, since });
  assert.deepEqual(verdictOf(result), ['unchecked', true, 'log.since-unreached']);
});

test('--since counts only if a given key signed it, which may be an earlier key', () => {
  const earlier = keyOf('earlier');
  const since = publisherOf(entries, earlier).checkpoint();
  assert.deepEqual(verdictOf(check(signed, { keys: [...keys, earlier.publicKey], since })), ['pass', true]);
  for (const trust of [{ keys, since }, { keys, since: 'nonsense' }, { since }]) {
    assert.deepEqual(verdictOf(check(signed, trust)), ['unchecked', true, 'log.since-untrusted']);
  }
});

test('a retraction leaves the check unchecked and required, signed or not', () => {
  for (const result of [check(corrected), check(asBundle(source, { corrections: [retraction] }), {})]) {
    assert.deepEqual(verdictOf(result), ['unchecked', true, 'log.retracted']);
    assert.match(result.findings[0].message, new RegExp(`${other.id}: wrong account`));
  }
});

test('a correction added to a signed bundle, or stripped from one, fails', () => {
  assert.deepEqual(check(asBundle(signed, { corrections: [purge] })).errors, ['log.correction-added']);
  const stripped = check(asBundle(corrected, { corrections: [purge] }));
  assert.deepEqual(verdictOf(stripped), ['fail', true, 'log.correction-removed', 'log.retracted']);
  const both = asBundle(corrected, { corrections: [], proof: signed.attachments.proof });
  assert.deepEqual(check(both).errors, ['log.unsigned']);
});

test('a store may correct a run that it imported', () => {
  assert.deepEqual(verdictOf(check({ ...asBundle(signed, { corrections: [purge] }), origin: 'store' })), [
    'pass',
    true,
  ]);
});
