import { platform } from '#platform';
import type { Run } from '../../evidence/run.ts';
import type { RunSource } from '../../evidence/source.ts';
import { toUtf8 } from '../../schema/bytes.ts';
import { type Checkpoint, checkpointText, type LogState, signCheckpoint } from '../../schema/checkpoint.ts';
import { encodeCosignatures } from '../../schema/cosignature.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { SigningKey } from '../../schema/keys.ts';
import { enforceSize } from '../../schema/limits.ts';
import { type Correction, type LogEntry, type LoggedEntry, lacking, purgedDigests } from '../../schema/log-entry.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { proveConsistency, proveInclusion, treeRoot, verifyConsistency } from '../../schema/merkle.ts';
import { verifierKeyOf } from '../../schema/note.ts';
import { type Consistency, encodeProof, type Inclusion, isIncluded } from '../../schema/proof.ts';
import type { AuditReport } from '../../schema/report.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import { signStatement } from '../../schema/statement.ts';
import { distinctTimestamps, encodeTimestamp, MOST_TIMESTAMPS } from '../../schema/timestamp.ts';
import { listOf, shortId } from '../../schema/words.ts';
import { divergence } from '../../store/divergence.ts';
import { earliestEndorsements } from '../../store/sqlite/endorsements.ts';
import { damagedLog } from '../../store/sqlite/log.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { attestedOf, subjectsOf } from '../../verifiers/core/attestation.ts';
import { cosignaturesAt } from './endorse.ts';
import { loadOrRefuse } from './refusals.ts';

interface SignOptions {
  /** Signs a run whose audit fails. The statement then says that it failed. */
  readonly force?: boolean | undefined;
  /** An auditor's earlier checkpoint of this log, which the proof is to reach. */
  readonly since?: Checkpoint | undefined;
}

interface SignedRun {
  /** Ready for `writeBundle`. */
  readonly source: RunSource;
  /** The run and its audit just before signing. */
  readonly run: Run;
  readonly report: AuditReport;
}

/** A run as the reader of its bundle will see it: with no earlier signature, and no bytes that have a tombstone. */
function unsigned(source: RunSource): RunSource {
  const { corrections } = source.attachments;
  const purged = purgedDigests(corrections);
  return {
    ...source,
    attachments: { corrections },
    readUnverified: (file) => (purged.has(file.sha256) ? undefined : source.readUnverified(file)),
  };
}

function refuseFailure({ run, checks }: AuditReport): void {
  const failed = checks.filter(({ status }) => status === 'fail');
  if (failed.length === 0) return;
  const errors = failed.flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error'));
  const names = listOf(failed.map(({ id }) => id));
  throw new ProbesealError('audit-failed', `run ${shortId(run)} fails its audit (${names}), so it was not signed`, {
    details: errors.slice(0, 10).map(({ code, message }) => `${code}: ${message}`),
    hint: 'Correct the run and archive it again. With --force it is signed as it is, and the signature records that it failed.',
  });
}

/** Signs one checkpoint of a store's log, and any number of its runs under that checkpoint. */
export class Signer {
  readonly #store: Store;
  readonly #key: SigningKey;
  readonly state: LogState;
  /** A signed note. */
  readonly checkpoint: string;
  /** The public key as tools for signed notes take it. */
  readonly verifierKey: string;

  constructor(store: Store, key: SigningKey) {
    this.#store = store;
    this.#key = key;
    this.state = store.log.durableState();
    this.checkpoint = signCheckpoint(this.state, key);
    this.verifierKey = verifierKeyOf(this.state.origin, key.publicKey);
  }

  /** Refuses a run that is damaged or holds a secret, even with `force`. The same inputs give the same bytes. */
  async sign(id: string, { force, since }: SignOptions = {}): Promise<SignedRun> {
    const consistency = since && this.#reach(since);
    const stored = this.#store.source(id);
    const source = unsigned(stored);
    const run = await loadOrRefuse(source);
    const report = await auditRun(run);
    if (!force) refuseFailure(report);

    const { corrections } = source.attachments;
    const proof = this.#prove(id, corrections, consistency);
    enforceSize(
      'recordBytes',
      proof.length,
      `the proof of run ${shortId(id)}`,
      'It has too many corrections to be signed.',
    );
    const predicate = {
      run: id,
      ...attestedOf(run),
      outcome: report.outcome,
      ...(run.manifest.version > 1 && { level: report.level }),
      proof: platform.sha256Hex(proof),
    };
    const signature = signStatement(subjectsOf(run), predicate, this.#key);
    const attachments = { signature, proof, corrections, ...this.endorsementsOf(stored) };
    return { source: { ...source, attachments }, run, report };
  }

  /** The endorsements of a stored run: each authority's earliest timestamp, and this checkpoint's cosignatures. */
  endorsementsOf({ id, manifestBytes, attachments }: RunSource): Pick<Attachments, 'timestamps' | 'cosignatures'> {
    const { log, database } = this.#store;
    const addition = log.additionOf(id);
    if (!addition || decodeManifest(manifestBytes).manifest.version === 1) return {};
    const { position: index, entry } = addition;
    const own = earliestEndorsements(database, 'timestamp', index + 1, this.state.size).map(({ size, answer }) =>
      encodeTimestamp({
        checkpoint: checkpointText({ origin: this.state.origin, size, root: treeRoot(size, log.node) }),
        run: { entry, index, path: proveInclusion(index, size, log.node) },
        response: answer,
      }),
    );
    // Timestamps that came with an imported run are older and go first, but they must leave room for this store's own.
    const imported = attachments.timestamps?.slice(0, Math.max(1, MOST_TIMESTAMPS - own.length)) ?? [];
    const timestamps = distinctTimestamps([...imported, ...own]);
    const lines = encodeCosignatures(cosignaturesAt(this.#store, this.state.size));
    return { ...(timestamps.length > 0 && { timestamps }), ...(lines && { cosignatures: toUtf8(lines) }) };
  }

  #prove(id: string, carried: readonly Correction[], consistency: Consistency | undefined): Uint8Array {
    const { log } = this.#store;
    const addition = log.additionOf(id);
    if (!addition) throw damagedLog(`it has no entry for run ${shortId(id)}`);
    if (addition.position >= this.state.size) {
      throw new ProbesealError('changed', `run ${shortId(id)} was stored after the checkpoint was signed`, {
        hint: 'Run the command again.',
      });
    }
    const logged = log.find(carried).filter(({ position }) => position < this.state.size);
    return encodeProof({
      checkpoint: this.checkpoint,
      run: this.#include(addition),
      corrections: logged.map((correction) => this.#include(correction)),
      relayed: lacking(
        carried,
        logged.map(({ entry }) => entry),
      ),
      consistency,
    });
  }

  #include<Entry extends LogEntry>({ position, entry }: LoggedEntry<Entry>): Inclusion<Entry> {
    const inclusion = { entry, index: position, path: proveInclusion(position, this.state.size, this.#store.log.node) };
    if (!isIncluded(inclusion, this.state)) throw damagedLog(`entry ${position} does not match its hashes`);
    return inclusion;
  }

  #reach(since: Checkpoint): Consistency {
    const { size, root } = since;
    const path = size <= this.state.size ? proveConsistency(size, this.state.size, this.#store.log.node) : [];
    const fault = divergence(this.state, since, verifyConsistency(since, path, this.state));
    if (!fault) return { size, root, path };
    throw new ProbesealError('untrusted', `${fault.message}, so nothing was signed`, { hint: fault.hint });
  }
}
