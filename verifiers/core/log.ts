import { type Correction, lacking, type Retraction } from '../../schema/log-entry.ts';
import { correctionsOf } from '../../schema/proof.ts';
import { Findings } from './findings.ts';
import { checkProof, type ProofCode } from './log/proof.ts';
import { checkSince, type SinceCode } from './log/since.ts';
import type { CoreCheck, CoreRun } from './run.ts';

type Code = ProofCode | SinceCode | 'retracted';

/** A retraction counts even without a proof, because it can only lower the outcome. */
function checkRetractions(
  run: CoreRun,
  proven: readonly Correction[],
  findings: Findings<Code>,
): Retraction | undefined {
  const carried = run.source.attachments.corrections;
  const retractions = [...carried, ...lacking(proven, carried)].filter(
    (entry): entry is Retraction => entry.kind === 'retract' && entry.run === run.id,
  );
  for (const { time, reason, supersededBy } of retractions) {
    const successor = supersededBy ? `, and superseded by ${supersededBy}` : '';
    findings.warn('retracted', `the run was retracted on ${time}${successor}: ${reason}`, {
      hint: supersededBy ? 'Audit the run that supersedes it.' : 'Do not rely on its verdict. No run supersedes it.',
    });
  }
  return retractions[0];
}

export const checkLog: CoreCheck = (run, trust) => {
  const { keys = [], since } = trust;
  const findings = new Findings<Code>('log', { required: keys.length > 0 || since !== undefined });
  const proof = checkProof(run, keys, findings);
  const extended = proof && since !== undefined ? checkSince(proof, run.source, trust, findings) : undefined;
  const retraction = checkRetractions(run, proof ? correctionsOf(proof) : [], findings);

  if (proof) {
    const { entry } = proof.run;
    findings.detail(`logged in ${proof.state.origin} on ${entry.time}, by the publisher's clock`);
    if (since === undefined) findings.detail('only an earlier checkpoint (--since) can expose a rewritten log');
    findings.detail('a bundle cannot show a retraction or purge made after it was signed');
  }
  if (retraction) {
    findings.required = true;
    return findings.unchecked(`the run was retracted on ${retraction.time}, so its verdict no longer stands`);
  }
  if (!proof) {
    const reason = 'an unsigned run carries no log proof';
    return since === undefined ? findings.notApplicable(reason) : findings.unchecked(reason);
  }
  const place = `at index ${proof.run.index} in a log of ${proof.state.size}`;
  if (keys.length === 0) return findings.unchecked(`${place}; give --key to say whose log you trust`);
  if (since === undefined) return findings.pass(`${place}; no earlier checkpoint compared, later retractions unknown`);
  if (extended === undefined) return findings.unchecked(`${place}, which could not be compared with --since`);
  return findings.pass(`${place} that extends your checkpoint of ${extended}; later retractions unknown`);
};
