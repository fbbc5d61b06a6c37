import { statSync } from 'node:fs';
import type { RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import { fingerprintOf, type SigningKey } from '../schema/keys.ts';
import { lacking } from '../schema/log-entry.ts';
import { correctionsOf, proofIfAny } from '../schema/proof.ts';
import { shortId } from '../schema/words.ts';
import { writeBundle } from '../store/bundle/write.ts';
import { findSigningKey, requireSigningKey } from '../store/keys.ts';
import { type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import { writeAtomically } from '../store/system/disk.ts';
import { signerOf } from '../verifiers/core/signature.ts';
import { asksForEndorsement, countEndorsements, type EndorseOptions, endorse } from './common/endorse.ts';
import { checkpointIfNamed } from './common/named-files.ts';
import { loadOrRefuse } from './common/refusals.ts';

export interface ExportOptions extends StoreLocation, EndorseOptions {
  /** The path of a private key. The default is $PROBESEAL_SIGNING_KEY, and `false` signs nothing even so. */
  readonly sign?: string | false | undefined;
  /** The path of an auditor's earlier checkpoint, which the bundle is to prove that the log extends. */
  readonly since?: string | undefined;
  /** Signs a run whose audit fails. */
  readonly force?: boolean | undefined;
}

export interface ExportResult {
  readonly run: string;
  readonly file: string;
  readonly size: number;
  /** The fingerprint of the key that signed the bundle: the one given, or that of an imported run's publisher. */
  readonly signer: string | null;
  /** How many of each the bundle carries. */
  readonly timestamps: number;
  readonly cosignatures: number;
  readonly notes: readonly string[];
}

type Outgoing = Pick<ExportResult, 'signer' | 'notes'> & { readonly source: RunSource };

/** Whether the store has corrected an imported run, so that its publisher's signature no longer covers all that it carries. */
function outgrewSignature({ origin, attachments: { proof, corrections } }: RunSource): boolean {
  const signed = origin === 'store' ? proofIfAny(proof) : undefined;
  return signed !== undefined && lacking(corrections, correctionsOf(signed)).length > 0;
}

/** Exports without signing. The run keeps the signature that it came with, unless this store has corrected it since. */
export async function withoutSigning(source: RunSource): Promise<Outgoing> {
  const run = await loadOrRefuse(source);
  if (!outgrewSignature(source)) return { source, signer: signerOf(run) ?? null, notes: [] };
  const { corrections, timestamps } = source.attachments;
  return {
    source: { ...source, attachments: { corrections, timestamps } },
    signer: null,
    notes: ["the publisher's signature was left out, since it does not cover this store's retraction or purge"],
  };
}

async function signAnew(
  source: RunSource,
  runs: RunOpener,
  key: SigningKey,
  options: ExportOptions,
): Promise<Outgoing> {
  const since = checkpointIfNamed(options.since);
  const store = await runs.storeIfAny();
  if (!store?.has(source.id)) {
    const message = `run ${shortId(source.id)} is not in the store, and a signed bundle proves its place in the store's log`;
    throw new ProbesealError('not-found', message, {
      hint: 'Archive or import it first, or export it with --no-sign.',
    });
  }
  const { Signer } = await import('./common/signer.ts');
  const signer = new Signer(store, key);
  // Sign first, so that no witness is contacted for a run that is refused.
  const { source: signed, run, report } = await signer.sign(source.id, { since, force: options.force });
  const unanswered = await endorse(store, signer, options);
  const bundle = {
    ...signed,
    attachments: { ...signed.attachments, ...signer.endorsementsOf(store.source(source.id)) },
  };
  const notes = [
    ...unanswered,
    run.manifest.version === 1 &&
      asksForEndorsement(options) &&
      'a format 1 bundle cannot carry a timestamp or a cosignature',
    report.outcome === 'failed' && 'its audit fails, and the signature says so',
    report.outcome === 'incomplete' && 'its audit is incomplete, and the signature says so',
    store.source(source.id).attachments.signature &&
      'your signature takes the place of the one that it was imported with',
  ];
  return {
    source: bundle,
    signer: fingerprintOf(key.publicKey),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** Writes a run as one bundle, whole or not at all. The run is rehashed and scanned for secrets first. */
export const exportBundle = (reference: string, file: string, options: ExportOptions = {}): Promise<ExportResult> =>
  withRuns(options, async (runs) => {
    const purpose = options.since !== undefined ? '--since' : asksForEndorsement(options) && '--tsa or --witness';
    const key = purpose ? requireSigningKey(options.sign, purpose) : findSigningKey(options.sign);
    const opened = await runs.open(reference);
    const { source, ...about } = await (key ? signAnew(opened, runs, key, options) : withoutSigning(opened));
    await writeAtomically(file, writeBundle(source), { replace: true });
    return { run: source.id, file, size: statSync(file).size, ...countEndorsements(source.attachments), ...about };
  });
