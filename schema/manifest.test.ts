import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { sha256 } from '../test/support/runs.ts';
import { encodeCbor } from './cbor.ts';
import { parseRunId, runIdOf } from './cid.ts';
import { decodeManifest, EMPTY_MANIFEST, encodeManifest } from './manifest.ts';
import { compareText } from './paths.ts';

const file = (path, extra = {}) => ({ path, role: 'other', size: 9, sha256: sha256(path), ...extra });
const faultsOf = (parts) => decodeManifest(encodeCbor({ ...EMPTY_MANIFEST, ...parts })).faults.join('; ');

test('the same files in any order give the same bytes, which decode to them', () => {
  const paths = fc.uniqueArray(fc.string({ unit: fc.constantFrom('a', '0', ' ', 'é', '\uffee', '😀'), minLength: 1 }));
  const property = fc.property(paths, (names) => {
    const files = names.map((name) => file(name));
    const bytes = encodeManifest({ ...EMPTY_MANIFEST, files });
    assert.deepEqual(encodeManifest({ ...EMPTY_MANIFEST, files: files.toReversed() }), bytes);
    const byBytes = files.toSorted((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)));
    assert.deepEqual(decodeManifest(bytes), { manifest: { ...EMPTY_MANIFEST, files: byBytes }, faults: [] });
  });
  fc.assert(property, { seed: 2 });
});

test('a path that could leave a folder, or be another file elsewhere, is refused', () => {
  for (const path of [
    '../x',
    'a/../../x',
    '/etc/x',
    'C:/x',
    'a\\b',
    'a//b',
    './a',
    '',
    'a/',
    'a\nb',
    '.git/config',
    'e\u0301',
  ]) {
    assert.match(faultsOf({ files: [file(path)] }), /^the path /, JSON.stringify(path));
  }
  for (const pair of [
    ['A', 'a'],
    ['a', 'a'],
    ['a', 'a/b'],
    ['STRASSE', 'straße'],
  ]) {
    assert.match(faultsOf({ files: pair.sort(compareText).map((path) => file(path)) }), /collide/);
  }
});

test('each other fault is named', () => {
  assert.match(faultsOf({ clock: 1 }), /unknown key `clock`/);
  assert.match(faultsOf({ files: [file('a', { size: '9' })] }), /`files.0.size` must be a whole number/);
  assert.match(faultsOf({ files: [file('a', { size: 1.5 })] }), /not a safe integer/);
  assert.match(faultsOf({ files: [file('b'), file('a')] }), /`files` is not in order/);
  assert.match(faultsOf({ files: [file('a'), file('b', { sha256: sha256('a'), size: 1 })] }), /shares a digest/);
  const masks = [{ offset: 5, length: 5, replaces: 5, rule: 'r' }];
  assert.match(faultsOf({ files: [file('a', { masks, original: { size: 9 } })] }), /masks of a do not fit/);
  assert.match(decodeManifest(Buffer.from('a2616201616102', 'hex')).faults[0], /canonical/);
});

test('a later version says to upgrade', () => {
  assert.throws(() => faultsOf({ version: 3 }), { code: 'unsupported-version', hint: 'Upgrade probeseal.' });
});

test('every spelling of a run id is the same run', () => {
  const id = runIdOf(encodeManifest(EMPTY_MANIFEST));
  for (const spelling of [id, id.toUpperCase(), `${id}======`]) assert.equal(parseRunId(spelling), id);
  assert.equal(parseRunId(id.slice(0, -1)), undefined);
});

test('format 2 records the secret rules, and format 1 refuses what format 2 added', () => {
  const profile = { path: 'probeseal.yaml', role: 'profile', size: 0, sha256: '0'.repeat(64) };
  assert.equal(faultsOf({ version: 2, secretRules: 2, target: 'acme', files: [profile] }), '');
  assert.equal(faultsOf({ version: 2 }), 'it lacks the key `secretRules`');
  assert.equal(faultsOf({ secretRules: 1 }), 'format 1 has no `secretRules`');
  assert.equal(faultsOf({ target: 'acme' }), 'format 1 has no `target`');
  assert.equal(faultsOf({ files: [profile] }), 'format 1 has no role "profile"');
});
