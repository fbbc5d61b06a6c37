import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { contentOf } from '../../schema/bytes.ts';
import { decodeManifest, encodeManifest } from '../../schema/manifest.ts';
import { tarOf, zipOf } from '../../test/support/packed.ts';
import { auditFiles, checkOf, codesOf, honest, sealFiles } from '../../test/support/runs.ts';
import { redactAll } from '../../test/support/secrets.ts';
import { maskingOf } from './replacements.ts';

// Too short to pin by digest, so only the members can show a difference.
const login = 'password: Winter2031!x\nsandbox: true\n';
const packed = (inner = {}, outer = {}, level: 0 | 6 = 6) =>
  zipOf(
    { 'logs.tgz': gzipSync(tarOf(Object.entries({ login, other: 'plain', ...inner }))), note: 'a note', ...outer },
    level,
  );
const kept = (files) =>
  new Map(Object.entries(files).map(([path, data]) => [path, contentOf(Buffer.from(data as string))]));

test('the original of a packed file is proved, and a changed one fails', async () => {
  const raw = { ...honest(), 'trace.zip': packed() };
  assert.equal(checkOf(await auditFiles(raw, { originals: kept(raw) }), 'redaction').status, 'pass');
  const changed = kept({ ...raw, 'trace.zip': packed({}, { note: 'a vote' }) });
  assert.deepEqual(codesOf(await auditFiles(raw, { originals: changed })), ['redaction.original-differs']);
});

test('members are compared by name and by their bytes outside the masks, however they were compressed', async () => {
  const [{ masking, bytes }] = await redactAll({ a: packed() });
  const explains = async (original, masks = masking.masks) =>
    (await maskingOf({ masks, size: bytes.length } as never, [bytes])).explains(contentOf(original));
  assert.equal(await explains(packed({}, {}, 0)), true);
  for (const other of [
    packed({ login: login.replace('true', 'null') }),
    packed({ other: 'Plain' }),
    packed({ more: '' }),
    packed({}, { more: '' }),
    Buffer.from(login),
  ]) {
    assert.equal(await explains(other), false);
  }
  const forged = { offset: 0, length: 5, replaces: 5, rule: 'password', member: ['logs.tgz', 'gzip', 'other'] };
  assert.equal(await explains(packed({ other: 'Plain' }), [...masking.masks, forged]), false);
  assert.equal(await explains(packed(), [...masking.masks, { ...forged, member: ['absent'] }]), false);
});

test('a body in base64 that was packed again is compared by what it holds, in a member too', async () => {
  const cassette = (text) => `body: !!binary |\n  ${gzipSync(text, { level: 0 }).toString('base64')}\nstatus: 200\n`;
  for (const pack of [(text) => Buffer.from(text), (text) => zipOf({ 'a.yaml': text })]) {
    const [{ masking, bytes, sha256 }] = await redactAll({ 'a.yaml': pack(cassette(login)) });
    assert.deepEqual(masking.masks[0].inside, [
      { offset: 10, length: 13, replaces: 12, rule: 'password', member: ['gzip'] },
    ]);
    const { forged, explains } = await maskingOf({ ...masking, sha256, size: bytes.length }, [bytes]);
    const given = [cassette(login), cassette(login.replace('true', 'null')), cassette(login).replace('200', '404')];
    const results = await Promise.all(given.map((text) => explains(contentOf(pack(text)))));
    assert.deepEqual([forged, ...results], [undefined, true, false, false]);
  }
});

test('format 1 has no masks in members', async () => {
  const { manifest } = decodeManifest((await sealFiles({ 'a.zip': packed() })).manifestBytes);
  const { faults } = decodeManifest(encodeManifest({ ...manifest, version: 1, secretRules: undefined }));
  assert.deepEqual(faults, ['format 1 has no mask in packed data']);
});
