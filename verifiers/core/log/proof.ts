// Whether a run's log proof is sound, is the one that was signed, and covers every correction beside it.

import { platform } from '#platform';
import { checkpointSigner } from '../../../schema/checkpoint.ts';
import { type Correction, describeEntry, lacking } from '../../../schema/log-entry.ts';
import { verifyConsistency } from '../../../schema/merkle.ts';
import { correctionsOf, type DecodedProof, decodeProof, isIncluded } from '../../../schema/proof.ts';
import { ownSignatureOf } from '../attestation.ts';
import type { Findings } from '../findings.ts';
import type { CoreRun } from '../run.ts';

export type ProofCode =
  | 'absent'
  | 'invalid'
  | 'other-run'
  | 'other-key'
  | 'inclusion'
  | 'consistency'
  | 'unsigned'
  | 'correction-added'
  | 'correction-removed';

const hint = 'Get the signed bundle again from the publisher.';

type Fault = readonly [code: ProofCode, message: string, values?: { claimed: string; computed: string }];

function* faultsOf(run: CoreRun, proof: DecodedProof, keys: readonly Uint8Array[]): Generator<Fault> {
  const { state, consistency } = proof;
  const signature = ownSignatureOf(run);
  const signers = keys.length > 0 ? keys : signature && [signature.publicKey];
  if (signers && !checkpointSigner(state, signers)) {
    const whose = keys.length > 0 ? 'a key that you gave' : 'the key that signed the run';
    yield ['other-key', `the log's checkpoint is not signed by ${whose}`];
  }
  for (const inclusion of [proof.run, ...proof.corrections]) {
    if (isIncluded(inclusion, state)) continue;
    yield ['inclusion', `the proof does not show that ${describeEntry(inclusion.entry)} is in the log`];
  }
  if (consistency && !verifyConsistency(consistency, consistency.path, state)) {
    yield ['consistency', `the proof does not show that the log extends its state at size ${consistency.size}`];
  }
}

/** The signature holds the proof's digest, so that no part of a proof can be dropped or taken from an older export. */
function bindingFault(run: CoreRun, proof: DecodedProof, bytes: Uint8Array): Fault | undefined {
  const logged = proof.run.entry.run;
  if (logged !== run.id)
    return ['other-run', 'the log proof is for another run', { claimed: logged, computed: run.id }];
  const [claimed, computed] = [ownSignatureOf(run)?.statement.predicate.proof, platform.sha256Hex(bytes)];
  if (claimed === undefined) return ['unsigned', 'no valid signature on this run covers the log proof'];
  if (claimed !== computed) return ['unsigned', 'the log proof is not the one that was signed', { claimed, computed }];
  return undefined;
}

/**
 * A store's corrections are not compared with the proof, because a store may purge or retract a run that it imported.
 */
function checkCorrections({ source }: CoreRun, proven: readonly Correction[], findings: Findings<ProofCode>): void {
  if (source.origin === 'store') return;
  const carried = source.attachments.corrections;
  for (const entry of lacking(carried, proven)) {
    findings.error('correction-added', `${describeEntry(entry)} was added to the bundle after signing`, { hint });
  }
  for (const entry of lacking(proven, carried)) {
    findings.error('correction-removed', `${describeEntry(entry)} was removed from the bundle after signing`, { hint });
  }
}

/** Returns the run's proof only if all of it holds. */
export function checkProof(
  run: CoreRun,
  keys: readonly Uint8Array[],
  findings: Findings<ProofCode>,
): DecodedProof | undefined {
  const { proof: bytes, signature } = run.source.attachments;
  if (!bytes) {
    if (signature) findings.error('absent', 'the run is signed, and its log proof has been removed', { hint });
    else if (keys.length > 0) {
      findings.error('absent', "a key was given, and nothing shows that the run is in its publisher's log", {
        hint: 'A signed bundle carries the proof. To compare a store of your own with a checkpoint, use "probeseal fsck --since".',
      });
    }
    return undefined;
  }
  const decoded = decodeProof(bytes);
  if ('fault' in decoded) {
    findings.error('invalid', `the log proof is invalid: ${decoded.fault}`, { hint });
    return undefined;
  }
  const proof = decoded.value;
  const faults = [bindingFault(run, proof, bytes), ...faultsOf(run, proof, keys)].filter(
    (fault) => fault !== undefined,
  );
  for (const [code, message, values] of faults) findings.error(code, message, { ...values, hint });
  if (faults.length > 0) return undefined;
  checkCorrections(run, correctionsOf(proof), findings);
  return proof;
}
