// Runs held in memory, for tests that need no disk.
import assert from 'node:assert/strict';
import { loadRun } from '../../evidence/load.ts';
import { deriveRoles } from '../../evidence/roles.ts';
import { sealRun } from '../../evidence/seal.ts';
import { BLOCKED, buildRun, sha256 } from '../../examples/synthetic-run.mjs';
import { contentOf } from '../../schema/bytes.ts';
import { runIdOf } from '../../schema/cid.ts';
import { decodeManifest, encodeManifest } from '../../schema/manifest.ts';
import { auditRun } from '../../verifiers/audit.ts';

export { createRandom } from '../../examples/random.mjs';
export { BLOCKED, buildRun, COMPLETED, RUBRIC, sha256, writeRun } from '../../examples/synthetic-run.mjs';

export const ENTRY = `entries/${BLOCKED.slug}.yaml`;

/** The files (path to text) of an honest run. */
export const honest = (facts = BLOCKED, seed = 1) => buildRun(seed, facts).files;

/** A copy of `files` in which the entry pins the transcript as it now is. */
export function repin(files) {
  const path = Object.keys(files).find((name) => name.startsWith('entries/'));
  if (!path || !files['transcript.md']) return files;
  const pin = `transcript: { sha256: "${sha256(files['transcript.md'])}" }`;
  return { ...files, [path]: files[path].replace(/^transcript: .*$/m, pin) };
}

/** A copy of `files` with one replacement made in one file, and the transcript pinned again as a careful liar would. */
export function edit(files, path, from, to) {
  const text = files[path].replace(from, to);
  assert.notEqual(text, files[path], `${from} is not in ${path}`);
  const edited = { ...files, [path]: text };
  return path === 'transcript.md' ? repin(edited) : edited;
}

export const without = (files, ...paths) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !paths.includes(path)));

/** Seals `files` as `archive` would a folder. */
export function sealFiles(files, options = {}) {
  const candidates = Object.entries(files).map(([path, data]) => ({
    path,
    head: Buffer.from(data),
    size: Buffer.byteLength(data),
  }));
  const { byPath } = deriveRoles(candidates, options.roles ?? {});
  return sealRun(
    candidates.map(({ path, head }) => ({ path, role: byPath.get(path), content: contentOf(head) })),
    options,
  );
}

/** The source as an auditor gets it: sealed, with nothing remembered from the folder. */
export const asBundle = (source, attachments = {}) => ({
  ...source,
  origin: 'bundle',
  folder: undefined,
  attachments: { ...source.attachments, ...attachments },
});

/** The same files under a manifest with these keys changed. */
export function withManifest(source, changes) {
  const manifestBytes = encodeManifest({ ...decodeManifest(source.manifestBytes).manifest, ...changes });
  return { ...source, manifestBytes, id: runIdOf(manifestBytes) };
}

/** `options.manifest` changes keys of the manifest: `FORMAT_1` gives a run of format 1. */
export const loadFiles = async (files, options = {}) =>
  loadRun(asBundle(withManifest(await sealFiles(files, options), options.manifest), options.attachments), options);

export const FORMAT_1 = { version: 1, secretRules: undefined };

/** `options` may hold anything that sealing, loading or auditing takes. */
export const auditFiles = async (files, options = {}) => auditRun(await loadFiles(files, options), options);

export const checkOf = (report, id) => report.checks.find((check) => check.id === id);

/** The codes of a report's findings of one severity. */
export const codesOf = (report, severity = 'error') =>
  report.checks.flatMap((check) =>
    check.findings.filter((finding) => finding.severity === severity).map(({ code }) => code),
  );

/** Asserts that a finding with this code is reported, and returns it. */
export function findingOf(report, code) {
  const findings = report.checks.flatMap((check) => check.findings);
  const finding = findings.find((candidate) => candidate.code === code);
  assert.ok(finding, `expected ${code}, found: ${findings.map((other) => other.code).join(', ') || 'nothing'}`);
  return finding;
}
