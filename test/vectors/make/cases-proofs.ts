// Section 8: the signature, the log, trusted time, witnesses and notaries.
import { digestOfTask } from '../../../schema/notary.ts';
import { decodeProof } from '../../../schema/proof.ts';
import { encodeTimestamp } from '../../../schema/timestamp.ts';
import { certify, stamp, TIME_STAMPING, usageOf } from '../../support/authority.ts';
import { captureFiles } from '../../support/captures.ts';
import { NOTARY, notarised } from '../../support/notary.ts';
import { asBundle, sha256 } from '../../support/runs.ts';
import { archived, keyOf, publisherOf, TIME } from '../../support/signing.ts';
import { cosignerOf } from '../../support/witness.ts';
import { describe, seal } from './bundle.ts';
import { ACTIVE, BECAUSE, CAPTURES, ORDER, RUBRIC, run, STEPS } from './runs.ts';

const [key, stranger] = [keyOf('publisher'), keyOf('stranger')];
const keys = [key.publicKey];
const [sealed, other, third] = ['acme', 'other', 'third'].map((slug) => seal(run({ entry: { slug } })));
const LOG = [other, sealed, third].map(({ id }) => archived(id));
const publisher = publisherOf(LOG);
const [signed, signedOther] = [await publisher.sign(sealed), await publisher.sign(other)];
const alone = (source, options) => publisherOf([archived(source.id)]).sign(source, options);

const trusted = (source, trust = {}) => ({ run: source, trust: { keys, ...trust } });
const signing = async (options, trust) => trusted(await publisher.sign(sealed, options), trust);
const stating = (predicate) => signing({ predicate });
const retraction = { kind: 'retract', run: sealed.id, time: TIME, reason: 'a stale cache', supersededBy: third.id };
const purge = { kind: 'purge', run: sealed.id, time: TIME, sha256: sha256(STEPS['02-docs.out']), reason: 'a cookie' };
const [retracted, purged] = await Promise.all(
  [retraction, purge].map((entry) => publisherOf([...LOG, entry]).sign(sealed)),
);
const respelt = (change) =>
  asBundle(signed, { signature: Buffer.from(change(Buffer.from(signed.attachments.signature).toString())) });

const root = await certify('Root');
const forStamping = { issuer: root, extensions: usageOf([TIME_STAMPING]) };
const clock = await certify('Clock', forStamping);
const [SOON, tsa_roots] = ['2026-09-06T08:00:00Z', [root.der]];

async function stamped(
  { source = signed, of = source, chain = [clock], time = SOON, text, response } = {},
  trust = { tsa_roots },
) {
  const { state, run: inclusion } = decodeProof(of.attachments.proof).value;
  const checkpoint = state.note.text;
  const record = { checkpoint, run: inclusion, response: response ?? (await stamp(chain, text ?? checkpoint, time)) };
  return trusted(asBundle(source, { timestamps: [encodeTimestamp(record)] }), trust);
}

const [first, second] = ['first.test/w', 'second.test/w'].map(cosignerOf);
const checkpoint = decodeProof(signed.attachments.proof).value.state.note.text;
const cosigned = (lines, trust) => trusted(asBundle(signed, { cosignatures: Buffer.from(lines) }), trust);
const byFirst = first.cosign(checkpoint, 1788700000);
const witnesses = [first.publicKey, second.publicKey];

const notaries = [NOTARY.publicKey];
const PLAN = { target: 'acme', rubric: sha256(JSON.stringify(RUBRIC)), task: digestOfTask([ACTIVE]) };
const [BODY, STATEMENT] = ['capture/0001.response.body', 'capture/notary-1.sigstore.json'];

/** A run whose captures a notary signed. `files` are changed afterwards; other keys go to the notary. */
function witnessed({ captures = CAPTURES, entry, files, sealing, plan, ...options } = {}, trust = { notaries }) {
  const steps = notarised(captures, { plan: { ...PLAN, ...plan }, ...options });
  return { run: seal(run({ entry: { because: BECAUSE, ...entry }, steps, files }), sealing), trust };
}
const PRICED = { step: 1, path: '/price', equals: 11.08 };
const hidden = describe(ORDER.body, ['active']);
const SESSION_2 = {
  'capture/session-2.json': captureFiles([{}])['capture/session-1.json'],
  'capture/0003.json': captureFiles([{ session: 2 }])['capture/0001.json'],
};

export default {
  signed: ['verified stated', trusted(signed, { strict: true })],
  'signed-in-format-1': ['verified stated', trusted(await alone(seal(run(), { format: 1 })))],
  'signed-with-no-key-given': ['verified stated', { run: signed }],
  'signed-with-no-key-under-strict': ['incomplete', { run: signed, trust: { strict: true } }],
  'signed-by-one-of-two-keys': ['verified stated', trusted(signed, { keys: [stranger.publicKey, ...keys] })],
  'signed-by-another-key': [
    'failed signature.other-key log.other-key',
    trusted(signed, { keys: [stranger.publicKey] }),
  ],
  unsigned: ['failed signature.absent log.absent', trusted(sealed)],
  'signature-respelt': ['failed signature.invalid log.unsigned', trusted(respelt((text) => ` ${text}`))],
  'signature-forged': [
    'failed signature.invalid',
    trusted(respelt((text) => text.replace(/"sig":".{8}/, '"sig":"AAAAAAAA'))),
  ],
  'signature-of-another-run': [
    'failed signature.other-run',
    trusted(asBundle(signed, { signature: signedOther.attachments.signature })),
  ],
  'signed-subject': [
    'failed signature.subject',
    await signing({ subjects: [{ name: 'manifest.cbor', digest: { sha256: sha256(sealed.manifestBytes) } }] }),
  ],
  'signed-target': ['failed signature.target', await stating({ target: 'other' })],
  'signed-verdict': ['failed signature.verdict', await stating({ verdict: 'blocked' })],
  'signed-score': ['failed signature.score', await stating({ score: 30 })],
  'signed-rubric': ['failed signature.rubric', await stating({ rubric: sha256('another') })],
  'signed-profile': [
    'failed signature.profile',
    trusted(
      await alone(seal(run({ files: { 'probeseal.yaml': '{}' } })), { predicate: { profile: sha256('another') } }),
    ),
  ],
  'signed-level': ['verified stated', await stating({ level: 'stated' })],
  'signed-level-too-high': ['incomplete signature.unconfirmed', await stating({ level: 'recorded' })],
  'signed-nothing': ['verified stated', await stating({ target: null, verdict: null, score: null, rubric: null })],
  'signed-as-failed': ['verified stated signature.not-vouched', await stating({ outcome: 'failed' })],

  'proof-removed': ['failed log.absent', { run: asBundle(signed, { proof: undefined }) }],
  'proof-is-no-record': ['failed log.invalid', trusted(asBundle(signed, { proof: Buffer.of(0xa0) }))],
  'proof-of-another-run': ['failed log.other-run', trusted(asBundle(signed, { proof: signedOther.attachments.proof }))],
  'proof-not-the-signed-one': ['failed log.unsigned', await stating({ proof: sha256('another') })],
  'proof-wrong-index': [
    'failed log.inclusion',
    await signing({ proof: (proof) => ({ ...proof, run: { ...proof.run, index: 0 } }) }),
  ],
  'proof-wrong-consistency': [
    'failed log.consistency',
    await signing({ since: 1, proof: (proof) => ({ ...proof, consistency: { ...proof.consistency, size: 2 } }) }),
  ],
  'checkpoint-by-another-key': [
    'failed log.other-key',
    {
      run: await publisher.sign(sealed, {
        proof: (proof) => ({ ...proof, checkpoint: publisherOf(LOG, stranger).checkpoint() }),
      }),
    },
  ],
  retracted: ['incomplete log.retracted', trusted(retracted)],
  'retracted-and-unsigned': ['incomplete log.retracted', { run: asBundle(sealed, { corrections: [retraction] }) }],
  'retraction-removed': [
    'failed log.correction-removed log.retracted',
    trusted(asBundle(retracted, { corrections: [] })),
  ],
  'purged-and-signed': ['incomplete integrity.purged', trusted(purged)],
  'purge-added': ['failed log.correction-added', trusted(asBundle(signed, { corrections: [purge] }))],
  'since-the-same-size': ['verified stated', trusted(signed, { since: publisher.checkpoint() })],
  'since-an-earlier-size': ['verified stated', await signing({ since: 1 }, { since: publisher.checkpoint(1) })],
  'since-unreached': ['incomplete log.since-unreached', trusted(signed, { since: publisher.checkpoint(1) })],
  'since-untrusted': [
    'incomplete log.since-untrusted',
    trusted(signed, { since: publisherOf(LOG, stranger).checkpoint() }),
  ],
  'since-another-log': [
    'failed log.other-log',
    trusted(signed, { since: publisherOf(LOG, key, 'probeseal/other').checkpoint() }),
  ],
  'since-a-fork': ['failed log.forked', trusted(signed, { since: publisherOf(LOG.toReversed()).checkpoint() })],
  'since-a-longer-log': ['failed log.cut-short', trusted(signed, { since: publisherOf([...LOG, purge]).checkpoint() })],

  timestamp: ['verified stated', await stamped()],
  'timestamp-unasked': ['verified stated', await stamped({}, {})],
  'timestamp-absent': ['failed time.no-timestamp', trusted(signed, { tsa_roots })],
  'timestamp-in-format-1': ['incomplete', trusted(await alone(seal(run(), { format: 1 })), { tsa_roots })],
  'timestamp-is-no-record': ['failed time.invalid', trusted(asBundle(signed, { timestamps: [Buffer.of(0xa0)] }))],
  'timestamp-refused': ['failed time.invalid', await stamped({ response: Buffer.from('30053003020102', 'hex') })],
  'timestamp-forged': ['failed time.invalid', await stamped({ chain: [{ ...clock, keys: root.keys }] })],
  'timestamp-of-another-run': ['failed time.inclusion', await stamped({ of: signedOther })],
  'timestamp-wrong-imprint': ['failed time.imprint', await stamped({ text: 'another text' })],
  'timestamp-wrong-usage': [
    'failed time.usage',
    await stamped({ chain: [await certify('Server', { issuer: root, extensions: [] })] }),
  ],
  'timestamp-untrusted': ['failed time.untrusted', await stamped({}, { tsa_roots: [(await certify('Root')).der] })],
  'timestamp-since-expired': [
    'verified stated',
    await stamped({ chain: [await certify('Old', { ...forStamping, until: '2026-09-07' })] }),
  ],
  'timestamp-after-expiry': [
    'failed time.untrusted',
    await stamped({ chain: [await certify('Old', { ...forStamping, until: '2026-09-01' })] }),
  ],
  'timestamp-as-the-day-begins': ['verified stated', await stamped({ time: '2026-09-04T10:00:00Z' })],
  'timestamp-before-the-day': ['failed time.postdated', await stamped({ time: '2026-09-04T09:59:59Z' })],
  'timestamp-late': ['verified stated time.sealed-late', await stamped({ time: '2026-09-13T00:00:01Z' })],
  'timestamp-of-an-undated-run': [
    'verified stated time.undated',
    await stamped({ source: await alone(seal(run({ entry: { probe: { date: '2026-02-30' } } }))) }),
  ],
  origin: ['verified stated', trusted(signed, { origin: 'probeseal/test' })],
  'origin-with-no-key': ['incomplete', { run: signed, trust: { origin: 'probeseal/test' } }],
  'origin-differs': ['failed time.other-log', trusted(signed, { origin: 'probeseal/other' })],
  cosigned: ['verified stated', cosigned(byFirst + second.cosign(checkpoint, 1788700001), { witnesses })],
  'cosigned-unasked': ['verified stated', cosigned(byFirst, {})],
  'cosigned-by-a-quorum': ['verified stated', cosigned(byFirst, { witnesses, quorum: 1 })],
  'cosigned-by-too-few': ['failed time.quorum', cosigned(byFirst, { witnesses })],
  'cosigned-another-text': [
    'failed time.cosignature time.quorum',
    cosigned(first.cosign('another\n', 1788700000), { witnesses: [first.publicKey] }),
  ],
  'cosignatures-malformed': ['failed time.cosignature', cosigned('no line of a note\n', {})],
  'witness-of-an-unsigned-run': ['failed time.no-checkpoint', { run: sealed, trust: { witnesses } }],

  notarised: ['verified notarised', witnessed({}, { notaries, require: 'notarised', strict: true })],
  'notarised-with-an-open-plan': [
    'verified notarised notary.not-fixed',
    witnessed({ plan: { target: null, rubric: null, task: null } }),
  ],
  'notary-not-trusted': ['verified recorded', witnessed({}, {})],
  'notary-absent': ['incomplete', witnessed({ files: { [STATEMENT]: undefined } })],
  'notary-another-key': ['failed notary.other-key', witnessed({ key: stranger })],
  'notary-invalid': ['failed notary.invalid', witnessed({ files: { [STATEMENT]: '{}' } })],
  'notary-stopped': ['verified notarised notary.stopped', witnessed({ stopped: 'it passed its limit on bytes' })],
  'notary-capture-changed': [
    'failed notary.changed',
    witnessed({ files: { [BODY]: ORDER.body.replace('11.08', '10.00') } }),
  ],
  'notary-capture-dropped': ['failed notary.dropped', witnessed({ files: { 'capture/0002.json': undefined } })],
  'notary-capture-added': [
    'failed notary.added',
    witnessed({ files: { 'capture/0003.json': captureFiles([{}])['capture/0001.json'] } }),
  ],
  'notary-capture-withheld': [
    'incomplete notary.not-at-hand',
    witnessed({ sealing: { withheld: ['capture/0002.response.body'] } }),
  ],
  'notary-session-unsigned': ['incomplete notary.unsigned', witnessed({ files: SESSION_2 })],
  'notary-mask-counts': [
    'incomplete task.condition-unchecked',
    witnessed({
      captures: {
        ...CAPTURES,
        ...captureFiles([{ step: '01-order', ...ORDER, kept: { size: hidden.original.size } }]),
      },
      annotations: { [BODY]: hidden },
    }),
  ],
  'notary-another-rubric': ['failed notary.rubric', witnessed({ plan: { rubric: sha256('another') } })],
  'notary-another-profile': ['failed notary.profile', witnessed({ plan: { profile: sha256('another') } })],
  'notary-another-task': ['failed notary.task', witnessed({ entry: { pass_when: [{ step: 1, status: 200 }] } })],
  'notary-another-slug': ['failed notary.other-target', witnessed({ plan: { target: 'other' } })],
  'notary-another-host': [
    'failed notary.other-target',
    witnessed({ plan: { target: null, allowlist: ['other.test'] } }),
  ],
  'notary-another-day': ['failed time.notary-date', witnessed({ entry: { probe: { date: '2026-09-01' } } })],
  'notary-over-several-days': [
    'verified notarised time.notary-spread',
    witnessed({
      files: notarised(SESSION_2, {
        session: 2,
        plan: PLAN,
        started: '2026-09-09T00:00:00.000Z',
        ended: '2026-09-09T00:01:00.000Z',
      }),
    }),
  ],
  'notary-record-unreadable': [
    'incomplete notary.unread',
    witnessed({ captures: { ...CAPTURES, 'capture/0003.json': '{}' } }),
  ],

  'proof-with-a-malformed-checkpoint': [
    'failed log.invalid',
    await signing({ proof: (proof) => ({ ...proof, checkpoint: proof.checkpoint.replace('\n3\n', '\n03\n') }) }),
  ],
  'proof-of-a-correction': [
    'failed log.invalid',
    await signing({ proof: (proof) => ({ ...proof, run: { ...proof.run, entry: purge } }) }),
  ],
  'notary-task-with-a-fraction': [
    'verified notarised',
    witnessed({ entry: { pass_when: [PRICED] }, plan: { task: digestOfTask([PRICED]) } }),
  ],
};
