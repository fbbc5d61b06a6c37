import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadRun } from '../evidence/load.ts';
import { runIdOf } from '../schema/cid.ts';
import { decodeManifest, encodeManifest } from '../schema/manifest.ts';
import {
  asBundle,
  auditFiles,
  COMPLETED,
  checkOf,
  codesOf,
  ENTRY,
  edit,
  findingOf,
  honest,
  sealFiles,
  without,
} from '../test/support/runs.ts';
import { auditRun } from './audit.ts';

const files = honest();
const source = asBundle(await sealFiles(files));
const auditSource = async (changes, rules) => auditRun(await loadRun({ ...source, ...changes }), rules);
const reading = (path, chunks) => ({
  readUnverified: (file) => (file.path === path ? chunks : source.readUnverified(file)),
});

/** The source, with a manifest that a dishonest publisher rewrote. */
function rewritten(from, change) {
  const manifestBytes = encodeManifest(change(decodeManifest(from.manifestBytes).manifest));
  return { ...from, manifestBytes, id: runIdOf(manifestBytes) };
}

test('honest runs are verified even under --strict, with every check listed', async () => {
  for (const run of [files, honest(COMPLETED)]) {
    const report = await auditFiles(run, { strict: true });
    assert.deepEqual([report.outcome, report.checks.length, codesOf(report, 'warning')], ['verified', 18, []]);
    assert.match(report.summary, /unsigned/);
  }
});

test('each way of failing integrity has its finding', async () => {
  const longer = [Buffer.from(files['03-check.json']), Buffer.from(' ')];
  assert.deepEqual(codesOf(await auditSource(reading('03-check.json', longer))), ['integrity.damaged']);
  assert.deepEqual(codesOf(await auditSource(reading('03-check.json', undefined))), ['integrity.missing']);
  assert.deepEqual(codesOf(await auditSource({ faults: ['cut short'] })), ['integrity.container']);
  assert.deepEqual(codesOf(await auditSource({ id: runIdOf(Buffer.of(0)) })), ['integrity.run-id']);
  assert.deepEqual(codesOf(await auditSource({}, { expect: runIdOf(Buffer.of(0)) })), ['integrity.expect']);
  assert.deepEqual(codesOf(await auditSource({}, { expect: source.id })), []);
  assert.deepEqual(codesOf(await auditFiles({ ...files, 'transcript.md': `${files['transcript.md']}More.\n` })), [
    'integrity.transcript-pin',
  ]);
});

test('a pin that fails only through line ends says so', async () => {
  const report = await auditFiles({ ...files, 'transcript.md': files['transcript.md'].replaceAll('\n', '\r\n') });
  assert.match(findingOf(report, 'integrity.transcript-pin').message, /line ends were converted to CRLF/);
});

test('leaving something out never buys a pass, and the closing line names the gap', async () => {
  for (const path of [ENTRY, 'rubric/v1.0.json']) {
    const report = await auditFiles(without(files, path));
    assert.equal(report.outcome, 'incomplete');
    assert.match(report.summary, /Not checked: .*(claims|rubric)/);
  }
  assert.notEqual((await auditFiles(without(files, 'transcript.md'))).outcome, 'verified');
});

test('a withheld log or step file leaves the audit incomplete, whatever the manifest calls it', async () => {
  for (const [path, role] of [
    ['egress.log', 'proxy-log'],
    ['egress.log', 'other'],
    ['03-check.json', 'step'],
    ['03-check.json', 'other'],
  ]) {
    const withheld = [{ path, role, reason: 'secret', original: { size: 1 } }];
    const report = await auditSource(
      rewritten(source, (manifest) => ({
        ...manifest,
        withheld,
        files: manifest.files.filter((file) => file.path !== path),
      })),
    );
    assert.deepEqual([report.outcome, checkOf(report, 'integrity').status], ['incomplete', 'unchecked']);
  }
});

test('a role in the manifest hides no file from a check', async () => {
  const lie = edit(
    edit(
      files,
      'egress.log',
      /Proxying refused on filtered domain ("\S+")/,
      'Established connection to host $1 using file descriptor 6.',
    ),
    ENTRY,
    'score: 59',
    'score: 61',
  );
  const hidden = rewritten(asBundle(await sealFiles(lie)), (manifest) => ({
    ...manifest,
    files: manifest.files.map((file) => ({ ...file, role: 'other' })),
  }));
  const report = await auditSource(hidden);
  assert.deepEqual([checkOf(report, 'egress').status, checkOf(report, 'score').status], ['fail', 'fail']);
});

test('--strict makes a warning incomplete', async () => {
  const unpinned = edit(files, ENTRY, /^transcript: .*\n/m, '');
  assert.deepEqual(
    [(await auditFiles(unpinned)).outcome, (await auditFiles(unpinned, { strict: true })).outcome],
    ['verified', 'incomplete'],
  );
});
