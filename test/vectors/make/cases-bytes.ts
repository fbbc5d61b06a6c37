// Sections 2 and 3 of the specification: the container, the manifest and the documents.
import { sha256 } from '../../support/runs.ts';
import { archived, TIME } from '../../support/signing.ts';
import { seal } from './bundle.ts';
import { ENTRY, RUBRIC, run, STEPS } from './runs.ts';

const sealed = seal(run());
const other = seal(run({ entry: { slug: 'other' } }));
const purging = (data, more = {}) => ({
  kind: 'purge',
  run: sealed.id,
  time: TIME,
  sha256: sha256(data),
  reason: 'a "test"',
  ...more,
});
const carrying = (...corrections) => ({ ...sealed, attachments: { corrections } });
const flipped = (data) => Buffer.from(data).map((byte, at) => (at === 2 ? byte ^ 1 : byte));
const inManifest = (manifest) => ({ run: seal(run(), { manifest }) });
const inFirstFile = (changes) =>
  inManifest(({ files: [first, ...rest], ...keys }) => ({ ...keys, files: [{ ...first, ...changes }, ...rest] }));
const withEntry = (entry) => ({ run: seal(run({ entry })) });

const yaml = ({ rubric, transcript }) => `---
slug: Acme
probe: { date: 2026-09-05, id: 007 }
rubric: { sha256: "${rubric.toUpperCase()}" }
transcript: { sha256: "${transcript}" }
order: &order { step: 1 }
verdict: Completed
blocker: none
dimensions: { Access: 10, docs: 10.0 }
bonuses: [Open SDK]
findings:
score: 23
pass_when:
  - { <<: *order, path: /price, equals: 11.080 }
`;

export default {
  'format-2': ['verified stated', { run: sealed }],
  'format-1': ['verified stated', { run: seal(run(), { format: 1 }) }],
  strict: ['verified stated', { run: sealed, trust: { strict: true } }],
  'strict-with-a-warning': [
    'incomplete integrity.unpinned',
    { ...withEntry({ transcript: undefined }), trust: { strict: true } },
  ],

  'no-car': ['refused', { run: sealed, bytes: () => Buffer.from('no bundle\n') }],
  'root-damaged': ['refused', { run: sealed, bytes: (bytes) => bytes.fill(0, 120, 121) }],
  'root-of-format-3': ['refused', { run: sealed, root: (root) => ({ ...root, version: 3 }) }],
  'root-lists-an-addition': ['refused', { run: carrying(archived(sealed.id)) }],
  'manifest-of-format-3': ['refused', inManifest((manifest) => ({ ...manifest, version: 3 }))],
  'manifest-damaged': ['refused', { run: sealed, blocks: ([[cid, data], ...rest]) => [[cid, flipped(data)], ...rest] }],

  'surplus-byte': [
    'failed integrity.container',
    { run: sealed, bytes: (bytes) => Buffer.concat([bytes, Buffer.of(0)]) },
  ],
  'blocks-reordered': ['failed integrity.container', { run: sealed, blocks: (blocks) => blocks.toReversed() }],
  'cut-short': [
    'failed integrity.container integrity.missing',
    { run: sealed, bytes: (bytes) => bytes.subarray(0, -5) },
  ],
  'root-in-another-format': ['failed integrity.container', { run: sealed, root: (root) => ({ ...root, version: 1 }) }],
  'file-left-out-of-root': [
    'failed integrity.container integrity.missing',
    {
      run: sealed,
      root: (root) => ({ ...root, files: root.files.slice(0, -1) }),
      blocks: (blocks) => blocks.slice(0, -1),
    },
  ],
  'file-damaged': [
    'failed integrity.damaged',
    { run: sealed, blocks: (blocks) => blocks.with(2, [blocks[2][0], flipped(blocks[2][1])]) },
  ],
  'file-purged': ['incomplete integrity.purged', { run: carrying(purging(STEPS['02-docs.out'])) }],
  'entry-purged': ['incomplete integrity.purged', { run: carrying(purging(run()[ENTRY])) }],
  'purge-of-a-stranger': ['failed integrity.container', { run: carrying(purging('no file of this run')) }],
  'purge-twice': [
    'failed integrity.container',
    { run: carrying(purging(STEPS['02-docs.out']), purging(STEPS['02-docs.out'])) },
  ],
  'files-share-a-digest': ['verified stated', { run: seal(run({ files: { 'a.txt': 'same', 'b.txt': 'same' } })) }],
  'other-withheld': [
    'verified stated integrity.withheld',
    { run: seal(run({ files: { 'shot.png': 'x' } }), { withheld: ['shot.png'] }) },
  ],
  'step-withheld': ['incomplete integrity.withheld', { run: seal(run(), { withheld: ['02-docs.out'] }) }],
  'expected-run': ['verified stated', { run: sealed, trust: { expect: sealed.id } }],
  'unexpected-run': ['failed integrity.expect', { run: sealed, trust: { expect: other.id } }],
  'transcript-changed': [
    'failed integrity.transcript-pin',
    { run: seal(run({ files: { 'transcript.md': '# Another\n' } })) },
  ],
  'transcript-unpinned': ['verified stated integrity.unpinned', withEntry({ transcript: undefined })],

  'manifest-unknown-key': ['failed schema.manifest', inManifest((manifest) => ({ ...manifest, note: 'x' }))],
  'manifest-out-of-order': [
    'failed schema.manifest',
    inManifest((manifest) => ({ ...manifest, files: manifest.files.toReversed() })),
  ],
  'manifest-with-a-fraction': ['failed schema.manifest', inFirstFile({ size: 1.5 })],
  'manifest-no-secret-rules': ['failed schema.manifest', inManifest(({ secretRules: _, ...manifest }) => manifest)],
  'manifest-path-escapes': ['failed schema.manifest', inFirstFile({ path: '../01-order.headers' })],
  'manifest-paths-collide': ['failed schema.manifest', { run: seal(run({ files: { Notes: 'a', 'notes/b': 'b' } })) }],
  'manifest-masks-misfit': [
    'failed schema.manifest',
    inFirstFile({ original: { size: 1 }, masks: [{ offset: 0, length: 2, replaces: 2, rule: 'x' }] }),
  ],
  'format-1-with-a-profile': [
    'failed schema.manifest',
    { run: seal(run({ files: { 'probeseal.yaml': '{}' } }), { format: 1 }) },
  ],
  'no-transcript': ['incomplete schema.no-transcript', { run: seal(run({ files: { 'transcript.md': undefined } })) }],
  'no-entry': ['incomplete', { run: seal(run({ files: { [ENTRY]: undefined } })) }],

  'entry-in-yaml': ['verified stated', withEntry(yaml)],
  'entry-in-utf-16': [
    'verified stated',
    withEntry((pins) => Buffer.from(`\ufeff${yaml(pins).replaceAll('\n', '\r\n')}`, 'utf16le')),
  ],
  'entry-empty': ['incomplete integrity.unpinned', withEntry(() => '')],
  'entry-is-a-list': ['failed schema.entry-type', withEntry(() => [1])],
  'entry-bad-syntax': ['failed schema.entry-syntax', withEntry((pins) => `${yaml(pins)}note: [open\n`)],
  'entry-two-documents': ['failed schema.entry-syntax', withEntry((pins) => `${yaml(pins)}---\nscore: 30\n`)],
  'entry-repeats-a-key': ['failed schema.entry-duplicate-key', withEntry((pins) => `${yaml(pins)}score: 30\n`)],
  'entry-too-deep': [
    'failed schema.entry-limit',
    withEntry((pins) => `${yaml(pins)}note: ${'['.repeat(80)}${']'.repeat(80)}\n`),
  ],
  'entry-wrong-type': ['failed schema.entry-type', withEntry({ score: 'high' })],
  'entry-quoted-number': ['verified stated schema.quoted-number', withEntry({ score: '23' })],
  'entry-placeholder': ['incomplete score.unpublished', withEntry({ score: 'TODO' })],
  'entry-in-another-shape': [
    'incomplete schema.entry-shape',
    withEntry({ dimensions: [{ id: 'access', points: 10 }] }),
  ],

  'rubric-changed': [
    'failed rubric.mismatch',
    { run: seal(run({ files: { 'rubric.json': JSON.stringify({ ...RUBRIC, max: 99 }) } })) },
  ],
  'rubric-absent': ['incomplete rubric.missing', { run: seal(run({ files: { 'rubric.json': undefined } })) }],
  'rubric-unpinned': ['incomplete', withEntry({ rubric: undefined })],
  'rubric-in-another-shape': ['incomplete score.other-shape', { run: seal(run({ rubric: { criteria: [] } })) }],
  'rubric-names-fold-alike': [
    'incomplete score.other-shape',
    { run: seal(run({ rubric: { ...RUBRIC, bonuses: { ...RUBRIC.bonuses, Open_SDK: { points: 9 } } } })) },
  ],

  'entry-with-a-utf-8-mark': ['verified stated', withEntry((pins) => `\ufeff${yaml(pins)}`)],
  'entry-in-utf-16be': ['verified stated', withEntry((pins) => Buffer.from(`\ufeff${yaml(pins)}`, 'utf16le').swap16())],
  'entry-keys-of-one-number': ['failed schema.entry-duplicate-key', withEntry((pins) => `${yaml(pins)}007: a\n7: b\n`)],
  'entry-stated-too-large': [
    'refused',
    inManifest((manifest) => ({
      ...manifest,
      files: manifest.files.map((file) => (file.role === 'entry' ? { ...file, size: 2 ** 20 + 1 } : file)),
    })),
  ],
  'manifest-with-a-waiver': [
    'verified stated',
    inManifest((manifest) => ({ ...manifest, excludes: ['*.tmp'], waivers: [{ fingerprint: 'ab', reason: 'an id' }] })),
  ],
  'manifest-mask-in-a-member': [
    'verified stated',
    inFirstFile({
      original: { size: 1 },
      masks: [{ offset: 900, length: 2, replaces: 9, rule: 'x', member: ['gzip'] }],
    }),
  ],
  'manifest-masks-out-of-order': [
    'failed schema.manifest',
    inFirstFile({
      original: { size: 1 },
      masks: [5, 0].map((offset) => ({ offset, length: 2, replaces: 2, rule: 'x', member: ['gzip'] })),
    }),
  ],
  'purged-file-still-there': [
    'failed integrity.container integrity.purged',
    { run: sealed, root: (root) => ({ ...root, corrections: [purging(STEPS['02-docs.out'])] }) },
  ],
};
