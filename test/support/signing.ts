// Keys, and a publisher whose log is held in memory and who will sign anything.
import { createHash } from 'node:crypto';
import { loadRun } from '../../evidence/load.ts';
import { signCheckpoint } from '../../schema/checkpoint.ts';
import { signingKeyOf } from '../../schema/keys.ts';
import { encodeLeaf, isCorrection } from '../../schema/log-entry.ts';
import { proveConsistency, proveInclusion } from '../../schema/merkle.ts';
import { encodeProof } from '../../schema/proof.ts';
import { signStatement } from '../../schema/statement.ts';
import { attestedOf, subjectsOf } from '../../verifiers/core/attestation.ts';
import { asBundle, sha256 } from './runs.ts';
import { treeOf } from './tree.ts';

export const TIME = '2026-09-05T12:00:00Z';

export const seedOf = (name) => createHash('sha256').update(name).digest();

export const keyOf = (name) => signingKeyOf(seedOf(name));

export const archived = (run) => ({ kind: 'archive', run, time: TIME });

export function publisherOf(entries, key = keyOf('publisher'), origin = 'probeseal/test') {
  const { read, at } = treeOf(entries.map(encodeLeaf));
  const checkpoint = (size = entries.length) => signCheckpoint({ origin, ...at(size) }, key);
  const inclusions = entries.map((entry, index) => ({
    entry,
    index,
    path: proveInclusion(index, entries.length, read),
  }));

  /** `since` is a size. `proof` rewrites the proof before it is signed; `predicate` and `subjects` override the statement's. */
  async function sign(source, { since, proof: rewrite = (proof) => proof, predicate, subjects } = {}) {
    const own = inclusions.filter(({ entry }) => entry.run === source.id);
    const corrections = own.filter(({ entry }) => isCorrection(entry));
    const consistency = since && { ...at(since), path: proveConsistency(since, entries.length, read) };
    const proof = encodeProof(
      rewrite({ checkpoint: checkpoint(), run: own[0], corrections, relayed: [], consistency }),
    );
    const run = await loadRun(source);
    const claims = { run: run.id, ...attestedOf(run), outcome: 'verified', proof: sha256(proof), ...predicate };
    const signature = signStatement(subjects ?? subjectsOf(run), claims, key);
    return asBundle(source, { signature, proof, corrections: corrections.map(({ entry }) => entry) });
  }
  return { checkpoint, sign };
}
