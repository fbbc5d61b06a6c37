// Tests of one check, written as a table of runs.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadRun } from '../../evidence/load.ts';
import { deriveRoles } from '../../evidence/roles.ts';
import { runIdOf } from '../../schema/cid.ts';
import { EMPTY_MANIFEST, encodeManifest } from '../../schema/manifest.ts';
import { CHECKS } from '../../verifiers/audit.ts';
import { ENTRY, edit, honest, sha256 } from './runs.ts';

export const inEntry = (from, to, files = honest()) => edit(files, ENTRY, from, to);
export const inTranscript = (from, to, files = honest()) => edit(files, 'transcript.md', from, to);
export const appended = (text, files = honest()) => inTranscript(/$/, `\n${text.replaceAll('$', '$$$$')}\n`, files);

/** A file that the auditor brings. */
export const outside = (content, path = 'outside') => ({
  path,
  bytes: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
});

/** Files as a sealed run, with no search for secrets: that is most of an audit's work. */
export function sourceOf(files, manifest) {
  const candidates = Object.entries(files).map(([path, data]) => ({
    path,
    head: Buffer.from(data),
    size: Buffer.byteLength(data),
  }));
  const { byPath } = deriveRoles(candidates, {});
  const sealed = candidates.map(({ path, head, size }) => ({
    path,
    size,
    role: byPath.get(path),
    sha256: sha256(head),
  }));
  const manifestBytes = encodeManifest({ ...EMPTY_MANIFEST, ...manifest, files: sealed });
  const readUnverified = ({ path }) => [Buffer.from(files[path])];
  return {
    origin: 'bundle',
    id: runIdOf(manifestBytes),
    manifestBytes,
    attachments: { corrections: [] },
    faults: [],
    readUnverified,
  };
}

/** Each case is `[status and finding codes, files, options]`: "fail rung rung" expects exactly those two findings. */
export function testCheck(check, cases) {
  for (const [name, [expected, files, options]] of Object.entries(cases)) {
    test(name, async () => {
      const { status, findings } = await check(
        await loadRun(sourceOf(files, options?.manifest), { ...options, unscanned: true }),
        {},
      );
      assert.equal([status, ...findings.map(({ code }) => code.split('.')[1])].join(' '), expected);
    });
  }
}

/** A check as the full audit runs it. */
export const fullCheck = (id) => new Map(CHECKS).get(id);
