// The test vectors, and the product's result for a bundle in their form. docs/spec.md describes that form.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';
import { readBundle, slicesOf } from '../../store/bundle/read.ts';
import { auditCore } from '../../verifiers/core/audit.ts';
import { loadCoreRun } from '../../verifiers/core/load.ts';
import { PROJECT } from './cli.ts';

export const INDEX = join(PROJECT, 'test/vectors/vectors.jsonl');
export const pathOf = (name) => join(PROJECT, `test/vectors/bundles/${name}.car`);

export const readVectors = () =>
  readFileSync(INDEX, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const decode = (list) => list?.map((item) => Buffer.from(item, 'base64'));

export async function resultOf(bytes, { keys, notaries, witnesses, tsa_roots, ...rest }) {
  const trust = {
    ...{ keys: decode(keys), notaries: decode(notaries), tsaRoots: decode(tsa_roots), ...rest },
    witnesses: decode(witnesses)?.map((publicKey) => ({ name: 'a witness', publicKey })),
  };
  try {
    const run = await loadCoreRun(readBundle(slicesOf(bytes), 'vector.car'), {}, String);
    const { outcome, level, score, checks } = await auditCore(run, trust);
    const findings = checks.flatMap((check) => check.findings);
    const codes = (wanted) =>
      [...new Set(findings.filter(({ severity }) => severity === wanted).map(({ code }) => code))].sort();
    const statuses = Object.fromEntries(checks.map(({ id, status }) => [id, status]));
    return { outcome, level, total: score.total, checks: statuses, errors: codes('error'), warnings: codes('warning') };
  } catch (error) {
    if (error instanceof ProbesealError) return { outcome: 'refused' };
    throw error;
  }
}
