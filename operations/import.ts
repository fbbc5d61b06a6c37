import { loadRun } from '../evidence/load.ts';
import type { Run } from '../evidence/run.ts';
import type { RunSource } from '../evidence/source.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { decodeCosignatures, encodeCosignatures, MOST_COSIGNATURES } from '../schema/cosignature.ts';
import { ProbesealError } from '../schema/errors.ts';
import { lacking, purgedDigests } from '../schema/log-entry.ts';
import { proofIfAny } from '../schema/proof.ts';
import type { Attachments } from '../schema/sealed-run.ts';
import { distinctTimestamps } from '../schema/timestamp.ts';
import { openBundleFile } from '../store/bundle/file.ts';
import { kindOfPath, type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { stageRun } from '../store/sqlite/admit.ts';
import { importedAttachments } from '../store/sqlite/attachments.ts';
import { indexedRunOf } from '../store/sqlite/run-index.ts';
import type { Store } from '../store/sqlite/store.ts';
import { auditRun } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { signerOf } from '../verifiers/core/signature.ts';
import type { Trusted } from '../verifiers/trust-file.ts';
import { type Admitted, type Intake, type Prepared, takeIn } from './bulk/intake.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';
import { loadOrRefuse, refuseForgery } from './common/refusals.ts';
import { loadTrust, type TrustOptions } from './common/trust.ts';

/** A bundle is refused unless it fits the keys, origin and witnesses. Its outcome and level take all that is trusted. */
export interface ImportOptions extends StoreLocation, ProgressOption, Pick<TrustOptions, 'trust' | 'keys'> {}

export interface ImportedRun extends AuditBrief, Admitted {
  /** The fingerprint of the key that signed the bundle. Unless keys were given, nobody has said that it is to be trusted. */
  readonly signer: string | null;
  readonly notes: readonly string[];
}

export type ImportResult = Intake<ImportedRun>;

/**
 * Anyone can make a bundle of a run. So a later one may add to what the store holds but never take from it, and only
 * a key that the user trusts may replace a signer or correct a run that was archived here.
 */
function findObjection(store: Store, run: Run, offered: Attachments, trusted: boolean) {
  const held = importedAttachments(store.database, run.id);
  if (held === 'damaged') return undefined;
  const signerWith = (attachments: Attachments) => signerOf({ ...run, source: { ...run.source, attachments } });
  const isOurs = store.log.about(run.id).some(({ entry }) => entry.kind === 'archive');
  if (lacking(held.corrections, offered.corrections).length > 0)
    return { held, why: 'it lacks a correction that the store has' };
  if (trusted) return undefined;
  if (held.signature && signerWith(held) !== signerWith(offered)) {
    return { held, why: offered.signature ? 'another key signed it' : 'it is unsigned' };
  }
  if (held.cosignatures && !offered.cosignatures && lacking(offered.corrections, held.corrections).length === 0) {
    return { held, why: 'no witness cosigned it' };
  }
  if (isOurs && lacking(offered.corrections, store.source(run.id).attachments.corrections).length > 0) {
    return { held, why: 'it corrects a run that was archived here' };
  }
  return undefined;
}

/** The same files under other attachments. They are read again only if a purge changes which of them are at hand. */
async function withSource(run: Run, source: RunSource): Promise<Run> {
  const purged = ({ attachments }: RunSource) => [...purgedDigests(attachments.corrections)].sort().join();
  return purged(source) === purged(run.source) ? { ...run, source } : loadRun(source);
}

/** A timestamp holds whoever signs the run, and a cosignature for as long as the checkpoint is the same. */
function withHeldEndorsements(store: Store, { id, attachments: offered }: RunSource): Attachments {
  const held = importedAttachments(store.database, id);
  if (held === 'damaged') return offered;
  const textOf = ({ proof }: Attachments) => proofIfAny(proof)?.state.note.text;
  const timestamps = distinctTimestamps([held, offered].flatMap((side) => side.timestamps ?? []));
  const lines = (textOf(held) === textOf(offered) ? [held, offered] : [offered])
    .flatMap(({ cosignatures }) => (cosignatures && decodeCosignatures(cosignatures)) ?? [])
    .map((line) => encodeCosignatures([line]));
  // No key is at hand to tell a false line from the true one, so both are kept.
  const cosignatures = [...new Set(lines)].slice(0, MOST_COSIGNATURES).join('');
  return {
    ...offered,
    ...(timestamps.length > 0 && { timestamps }),
    ...(cosignatures && { cosignatures: toUtf8(cosignatures) }),
  };
}

/**
 * The run as the store will show it, where that is not as its bundle does: the store may keep its own attachments,
 * and it keeps bytes that someone else has purged.
 */
async function asStored(store: Store, run: Run, kept: Attachments | undefined): Promise<Run | undefined> {
  const { source, files } = run;
  const readUnverified: RunSource['readUnverified'] = (file) =>
    source.readUnverified(file) ?? store.objects.readUnverified(file)?.chunks;
  const stored = () => store.corrected({ ...source, attachments: kept ?? source.attachments, readUnverified });
  if (files.some((file) => file.state === 'purged' && file.sha256 && store.objects.holds(file.sha256)))
    return loadRun(stored());
  return kept && withSource(run, stored());
}

/** Readies a bundle for `takeIn`, unless it is damaged or forged, holds a secret, or does not fit `demanded`. */
export async function prepareBundle(
  source: RunSource,
  name: string,
  runs: RunOpener,
  trust: Trusted,
  demanded: Trusted,
): Promise<Prepared<ImportedRun>> {
  const existing = await runs.storeIfAny();
  // The store's purges decide what is scanned and kept, but the signature is of the bundle as it came.
  const run = await loadOrRefuse(existing?.corrected(source) ?? source, name);
  await refuseForgery(await withSource(run, source), name, demanded);
  // The index must not depend on which third parties one command trusted.
  const { keys, ...others } = trust;
  const report = await auditRun(run, { keys });
  const shownReport = Object.values(others).some(Boolean) ? await auditRun(run, trust) : report;

  const objection = existing && findObjection(existing, run, source.attachments, keys !== undefined);
  const store = await runs.store({ create: true });
  const shown = await asStored(store, run, objection?.held);
  const staged = await stageRun(store, 'import', run, report);
  return {
    staged: {
      ...staged,
      ...(shown && { indexed: indexedRunOf(shown, await auditRun(shown)) }),
      ...(!objection && { attachments: withHeldEndorsements(store, source) }),
    },
    about: {
      ...briefOf(shownReport),
      signer: report.signer,
      notes: objection
        ? [`kept the signature and corrections that the store had, and not this bundle's: ${objection.why}`]
        : [],
    },
  };
}

export const importTask: Task<Trusted, Prepared<ImportedRun>> = {
  name: 'import',
  batch: 3,
  async run(path, runs, trust) {
    if (kindOfPath(path) === 'folder') {
      throw new ProbesealError('usage', `${path} is not a bundle`, {
        file: path,
        hint: 'Name a .car file. To store a folder or a transcript, use "probeseal archive".',
      });
    }
    const { keys, origin, witnesses, quorum } = trust;
    return prepareBundle(openBundleFile(path), path, runs, trust, { keys, origin, witnesses, quorum });
  },
};

/** Verifies each bundle and stores its run, with the publisher's signature. A good bundle repairs a damaged run. */
export const importBundles = (paths: readonly string[], options: ImportOptions = {}): Promise<ImportResult> =>
  withRuns(options, (runs) =>
    takeIn(inParallel(importTask, paths, runs, loadTrust(options), options.onProgress), runs),
  );
