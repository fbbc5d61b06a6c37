import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { decodeCosignatures, encodeCosignatures } from '../../schema/cosignature.ts';
import { decodeProof } from '../../schema/proof.ts';
import { decodeTimestamp, encodeTimestamp } from '../../schema/timestamp.ts';
import { certify, stamp, TIME_STAMPING, usageOf } from '../../test/support/authority.ts';
import { asBundle, ENTRY, edit, FORMAT_1, honest, sealFiles, withManifest } from '../../test/support/runs.ts';
import { archived, keyOf, publisherOf } from '../../test/support/signing.ts';
import { cosignerOf } from '../../test/support/witness.ts';
import { loadCoreRun } from './load.ts';
import { checkTime } from './time.ts';

async function signedRun(date, seed = 1) {
  const sealed = await sealFiles(edit(honest(undefined, seed), ENTRY, /date: [\d-]+/, `date: ${date}`));
  const earlier = (await sealFiles(honest(undefined, 9))).id;
  const source = await publisherOf([archived(earlier), archived(sealed.id)]).sign(sealed);
  const { state, run } = decodeProof(source.attachments.proof).value;
  return { source, checkpoint: state.note.text, run };
}

const { source, checkpoint, run } = await signedRun('2021-03-10');
const root = await certify('Root');
const forStamping = { issuer: root, extensions: usageOf([TIME_STAMPING]) };
const signer = await certify('Clock', forStamping);
const SOON = '2021-03-11T08:00:00Z';
const tsaRoots = [root.der];

const recordOf = async (chain = [signer], time = SOON, text = checkpoint) =>
  encodeTimestamp({ checkpoint, run, response: await stamp(chain, text, time) });

async function check(attachments, trust, { from = source, captured } = {}) {
  const result = await checkTime(await loadCoreRun(asBundle(from, attachments), {}, String), trust, captured);
  return { ...result, brief: [result.status, ...result.findings.map(({ code }) => code)].join(' ') };
}
const briefOf = async (record, trust = { tsaRoots }) => (await check({ timestamps: [await record] }, trust)).brief;

test('a trusted token bounds the run, and one that nobody asked for is unchecked', async () => {
  const timestamps = [await recordOf()];
  assert.equal(
    (await check({ timestamps }, { tsaRoots })).summary,
    `dated 2021-03-10; sealed no later than ${SOON}, says Clock`,
  );
  const unasked = await check({ timestamps }, {});
  assert.deepEqual([unasked.brief, unasked.required], ['unchecked', false]);
  assert.equal((await check({}, {})).brief, 'not-applicable');
  assert.equal((await check({}, { tsaRoots })).brief, 'fail time.no-timestamp');
});

test('each fault of a token has its own finding', async () => {
  assert.equal(await briefOf(recordOf([signer], SOON, 'another text')), 'fail time.imprint');
  assert.equal(await briefOf(recordOf(), { tsaRoots: [(await certify('Root')).der] }), 'fail time.untrusted');
  for (const extensions of [[], usageOf([TIME_STAMPING], false), usageOf([TIME_STAMPING, '1.3.6.1.5.5.7.3.1'])]) {
    assert.equal(await briefOf(recordOf([await certify('Server', { issuer: root, extensions })])), 'fail time.usage');
  }
  const impostor = { ...signer, keys: root.keys };
  assert.equal(await briefOf(recordOf([impostor])), 'fail time.invalid');
  const refusal = Buffer.from('30053003020102', 'hex');
  assert.equal(await briefOf(encodeTimestamp({ checkpoint, run, response: refusal })), 'fail time.invalid');
});

test("a token counts only for a run that is under the token's checkpoint", async () => {
  const other = await signedRun('2021-03-10', 2);
  const response = await stamp([signer], other.checkpoint, SOON);
  for (const inclusion of [other.run, run]) {
    assert.equal(
      await briefOf(encodeTimestamp({ checkpoint: other.checkpoint, run: inclusion, response })),
      'fail time.inclusion',
    );
  }
});

test("a certificate must be valid at the token's time, and need not be today", async () => {
  const expired = await certify('Old Clock', { ...forStamping, until: '2021-03-12' });
  assert.equal(await briefOf(recordOf([expired])), 'pass');
  assert.equal(await briefOf(recordOf([expired], '2021-03-13T00:00:00Z')), 'fail time.untrusted');
});

test('a chain may pass through a CA, and beside a cross-signed root, but not through a leaf or round a circle', async () => {
  const middle = await certify('Middle', { issuer: root });
  const leaf = await certify('Leaf', { ...forStamping, issuer: middle });
  const elder = await certify('Elder');
  const crossSigned = await certify('Root', { issuer: elder, keys: root.keys });
  assert.equal(await briefOf(recordOf([leaf, middle, crossSigned])), 'pass');
  assert.equal(await briefOf(recordOf([leaf, middle, crossSigned]), { tsaRoots: [elder.der] }), 'pass');
  assert.equal(
    await briefOf(recordOf([await certify('Sub', { ...forStamping, issuer: signer }), signer])),
    'fail time.untrusted',
  );

  const circle = [leaf, middle, crossSigned, await certify('Elder', { issuer: root, keys: elder.keys })];
  assert.equal(await briefOf(recordOf(circle), { tsaRoots: [(await certify('Other')).der] }), 'fail time.untrusted');
});

test('a self-signed signer gains nothing from a trusted certificate that it carries', async () => {
  const loner = await certify('Loner', { extensions: forStamping.extensions });
  assert.equal(
    await briefOf(recordOf([loner, loner, await certify('Middle', { issuer: root })])),
    'fail time.untrusted',
  );
  assert.equal(await briefOf(recordOf([loner]), { tsaRoots: [loner.der] }), 'pass');
});

test('a date fails only if it is after the token in every zone, and warns if it is over a week before', async () => {
  const at = (time) => briefOf(recordOf([signer], time));
  assert.equal(await at('2021-03-09T09:59:59Z'), 'fail time.postdated');
  assert.equal(await at('2021-03-09T10:00:00Z'), 'pass');
  assert.equal(await at('2021-03-18T00:00:00Z'), 'pass');
  assert.equal(await at('2021-03-18T00:00:01Z'), 'pass time.sealed-late');
});

test("the earliest trusted token stands, and a stranger's cannot fail an honest run", async () => {
  const stranger = await certify('Stranger', { extensions: forStamping.extensions });
  const timestamps = [
    await recordOf([stranger], '2001-01-01'),
    await recordOf([signer], '2022-01-01'),
    await recordOf(),
  ];
  const { brief, summary } = await check({ timestamps }, { tsaRoots });
  assert.equal(brief, 'pass');
  assert.match(summary, new RegExp(SOON));
});

test("a date must be within a day of a notary's times", async () => {
  const at = async (time, from) =>
    (await check({}, {}, { from, captured: [{ start: Date.parse(time), end: Date.parse(time) }] })).brief;
  assert.equal(await at('2021-03-09T00:00:00Z'), 'pass');
  assert.equal(await at('2021-03-12T00:00:00Z'), 'pass');
  assert.equal(await at('2021-03-08T23:59:59Z'), 'fail time.notary-date');
  assert.equal(await at('2021-03-12T00:00:01Z'), 'fail time.notary-date');
  assert.match(await at(SOON, (await signedRun('last Tuesday')).source), /time\.undated$/);
});

test('a fresh session does not hide the age of an earlier one', async () => {
  const captured = ['2020-01-01', SOON].map(Date.parse).map((start) => ({ start, end: start }));
  const { brief, summary } = await check({}, {}, { captured });
  assert.equal(brief, 'pass time.notary-spread');
  assert.match(summary, /captured on 2020-01-01/);
});

const [first, second] = [cosignerOf('first.example'), cosignerOf('second.example')];
const cosignedBy = (...lines) => ({ cosignatures: Buffer.from(lines.join('')) });

test('every witness must have cosigned, unless a quorum is enough', async () => {
  const one = cosignedBy(first.cosign(checkpoint));
  assert.equal((await check(one, {})).brief, 'unchecked');
  assert.equal((await check(one, { witnesses: [first] })).brief, 'pass');
  assert.equal((await check(one, { witnesses: [first, second] })).brief, 'fail time.quorum');
  assert.equal(
    (await check(one, { witnesses: [first, second], quorum: 1 })).summary,
    'cosigned by 1 of your 2 witnesses',
  );
  const twice = cosignedBy(first.cosign(checkpoint, 1), first.cosign(checkpoint, 2));
  assert.equal((await check(twice, { witnesses: [first, second], quorum: 2 })).brief, 'fail time.quorum');
});

test('a cosignature must be of the signed checkpoint', async () => {
  const trust = { witnesses: [first] };
  const short = `— first.example ${Buffer.from(first.cosign(checkpoint).split(' ')[2], 'base64').toString('base64', 0, 9)}\n`;
  for (const line of [first.cosign('another\n'), short, 'no line\n']) {
    assert.equal((await check(cosignedBy(line), trust)).brief, 'fail time.cosignature time.quorum');
  }
  const unsigned = { ...cosignedBy(first.cosign(checkpoint)), signature: undefined };
  assert.equal((await check(unsigned, trust)).brief, 'fail time.no-checkpoint');
});

test('an origin pins the log, given a key or a witness', async () => {
  const keys = [keyOf('publisher').publicKey];
  assert.equal((await check({}, { keys, origin: 'probeseal/test' })).brief, 'pass');
  assert.equal((await check({}, { keys, origin: 'probeseal/first' })).brief, 'fail time.other-log');
  assert.equal((await check({}, { origin: 'probeseal/test' })).brief, 'unchecked');
});

test('a format 1 run is incomplete, and not failed, for lack of what it cannot carry', async () => {
  const { brief, required } = await check(
    {},
    { tsaRoots, witnesses: [first] },
    { from: withManifest(source, FORMAT_1) },
  );
  assert.deepEqual([brief, required], ['unchecked', true]);
});

test('no damage to a record throws, or moves its time', async () => {
  const record = await recordOf();
  const loaded = await loadCoreRun(source, {}, String);
  const damage = fc.asyncProperty(fc.nat(record.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
    const damaged = record.map((byte, index) => (index === at ? byte ^ bits : byte));
    const decoded = decodeTimestamp(damaged);
    if ('value' in decoded) assert.deepEqual(Buffer.from(encodeTimestamp(decoded.value)), Buffer.from(damaged));
    const { status, summary } = await checkTime(
      { ...loaded, source: asBundle(source, { timestamps: [damaged] }) },
      { tsaRoots },
    );
    assert.ok(status === 'fail' || summary.endsWith(`${SOON}, says Clock`), summary);
  });
  await fc.assert(damage, { seed: 1, numRuns: 100 });
});

test('whatever reads as cosignatures is written back the same', () => {
  const pieces = fc.constantFrom(first.cosign(checkpoint), second.cosign(checkpoint), '\n', '— ', 'x', '\r');
  const property = fc.property(fc.array(pieces, { maxLength: 4 }), (parts) => {
    const lines = decodeCosignatures(Buffer.from(parts.join('')));
    if (lines) assert.equal(encodeCosignatures(lines), parts.join(''));
  });
  fc.assert(property, { seed: 1 });
});
