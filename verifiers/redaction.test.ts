import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadRun } from '../evidence/load.ts';
import { contentOf } from '../schema/bytes.ts';
import { fingerprintOf } from '../secrets/fingerprint.ts';
import {
  asBundle,
  auditFiles,
  buildRun,
  checkOf,
  codesOf,
  createRandom,
  edit,
  FORMAT_1,
  findingOf,
  loadFiles,
  sealFiles,
  without,
} from '../test/support/runs.ts';
import { errorsOf } from '../test/support/secrets.ts';
import { auditRun } from './audit.ts';

const { files, secrets } = buildRun(1);
const MINTED = '01-apikey-request.json';
const leaking = edit(files, 'transcript.md', '## 0.', `Authorization: Bearer ${secrets.key}\n\n## 0.`);
const kept = (texts) => new Map(Object.entries(texts).map(([path, data]) => [path, contentOf(Buffer.from(data))]));

test('a sealed run passes with no warning, and its folder warns of what it still holds', async () => {
  const { status, summary, findings } = checkOf(await auditFiles(files), 'redaction');
  assert.deepEqual([status, summary, findings], ['pass', 'no secret detected by rules version 2', []]);
  const folder = await auditRun(await loadRun(await sealFiles(files)));
  assert.match(findingOf(folder, 'redaction.live-secrets').message, /01-apikey-request\.json/);
});

test('a secret in a pinned file fails, and the report does not hold it', async () => {
  const report = await auditFiles(leaking);
  assert.deepEqual(codesOf(report), ['redaction.secret']);
  assert.equal(
    findingOf(report, 'redaction.secret').offset,
    Buffer.from(leaking['transcript.md']).indexOf(secrets.key),
  );
  assert.ok(!JSON.stringify(report).includes(secrets.key.slice(-10)));
  assert.deepEqual(errorsOf(JSON.stringify(report, null, 2)), []);
});

test('under newer rules than a run was sealed with, a likely secret warns and a certain one fails', async () => {
  const guessed = edit(files, 'transcript.md', '## 0.', `X-Api-Key: ${createRandom(1).alnum(32)}\n\n## 0.`);
  assert.equal(findingOf(await auditFiles(guessed), 'redaction.secret').tier, 'likely');
  for (const manifest of [FORMAT_1, { secretRules: 1 }]) {
    const { status, summary, findings } = checkOf(await auditFiles(guessed, { manifest }), 'redaction');
    assert.deepEqual(
      [status, summary, findings.map(({ code, severity, tier }) => [code, severity, tier])],
      ['pass', 'no certain secret detected by rules version 2', [['redaction.newer-rules', 'warning', 'likely']]],
    );
    assert.equal(findingOf(await auditFiles(leaking, { manifest }), 'redaction.secret').tier, 'certain');
  }
});

test('a waiver and an unscanned file warn, and a run that was not scanned is unchecked', async () => {
  const [{ fingerprint }] = errorsOf(leaking['transcript.md'], { path: 'transcript.md' });
  const image = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0', 'latin1');
  const report = await auditFiles({ ...leaking, 'a.png': image }, { waivers: [{ fingerprint, reason: 'revoked' }] });
  assert.deepEqual([codesOf(report), codesOf(report, 'warning')], [[], ['redaction.unscanned', 'redaction.waived']]);
  assert.equal(checkOf(await auditFiles(files, { unscanned: true }), 'redaction').status, 'unchecked');
});

test('a waiver holds when newer rules name, place or count its finding otherwise, and covers no other secret', async () => {
  const g = createRandom('waiver');
  const [example, live] = [`tgp_v1${'_'}${g.alnum(43)}`, `tgp_v1${'_'}${g.alnum(43)}`];
  const docs = `As in ${example} above.\n\n7 the sample api_key: ${example}\n`;
  for (const [context, count] of [
    ['the sample api_key', 0],
    ['the sample api_key', 2],
    ['api_key', 0],
  ]) {
    const waivers = [
      { fingerprint: fingerprintOf('named-value', 'transcript.md', context, count), reason: 'a sample' },
    ];
    const audited = (text, manifest) =>
      auditFiles(edit(files, 'transcript.md', '## 0.', `${text}\n## 0.`), { manifest: { ...manifest, waivers } });
    const report = await audited(docs, FORMAT_1);
    assert.deepEqual([codesOf(report), [...new Set(codesOf(report, 'warning'))]], [[], ['redaction.waived']]);
    assert.deepEqual(codesOf(await audited(`${docs}\n7 the sample api_key: ${live}\n`, FORMAT_1)), [
      'redaction.secret',
    ]);
    assert.ok(codesOf(await audited(docs, {})).includes('redaction.secret'));
  }
});

test('originals are proved, masked names and withheld files too', async () => {
  const raw = { ...files, [`${secrets.claim}.txt`]: `saw ${secrets.key}`, 'a.gz': gzipSync(secrets.key) };
  const { status, findings, details } = checkOf(await auditFiles(raw, { originals: kept(raw) }), 'redaction');
  assert.deepEqual([status, findings], ['pass', []]);
  assert.equal(details.at(-1), `${Object.keys(raw).length} originals compared: masking is the only change`);
});

test('a changed original fails, with or without a digest, and a missing one is unchecked', async () => {
  const raw = { ...files, 'login.txt': 'password: Winter2031!x\nsandbox: true\n' };
  const audit = (originals) => auditFiles(raw, { originals: kept(originals) });
  for (const changed of [
    edit(raw, MINTED, secrets.key.slice(-4), 'zzzz'),
    edit(raw, 'login.txt', 'true', 'null'),
    edit(raw, '03-check.json', '11.08', '11.09'),
  ]) {
    assert.deepEqual(codesOf(await audit(changed)), ['redaction.original-differs']);
  }
  const report = await audit(without(raw, MINTED));
  assert.deepEqual([report.outcome, codesOf(report, 'warning')], ['incomplete', ['redaction.original-missing']]);
});

test('an edit that the manifest passes off as a mask fails', async () => {
  const run = await loadFiles(edit(files, '03-check.json', '11.08', '99.99'));
  const forge = (file) => ({
    ...file,
    original: { size: file.size },
    masks: [{ offset: files[file.path].indexOf('11.08'), length: 5, replaces: 5, rule: 'password' }],
  });
  const forgeIn = (list) => list.map((file) => (file.path === '03-check.json' ? forge(file) : file));
  const forged = {
    ...run,
    source: asBundle(run.source),
    manifest: { ...run.manifest, files: forgeIn(run.manifest.files) },
    files: forgeIn(run.files),
  };
  assert.deepEqual(
    codesOf(await auditRun(forged, { originals: kept(files) })).filter((code) => code.startsWith('redaction')),
    ['redaction.not-a-mask'],
  );
});
