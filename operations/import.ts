import { loadRun } from '../evidence/load.ts';
import type { Run } from '../evidence/run.ts';
import type { RunSource } from '../evidence/source.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { decodeCosignatures, encodeCosignatures, MOST_COSIGNATURES } from '../schema/cosignature.ts';
import { ProbesealError } from '../schema/errors.ts';
import { purgedDigests } from '../schema/log-entry.ts';
import { proofIfAny } from '../schema/proof.ts';
import { type Attachments, REORDERED } from '../schema/sealed-run.ts';
import { distinctTimestamps } from '../schema/timestamp.ts';
import { openBundleFile } from '../store/bundle/file.ts';
import { kindOfPath, type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { stageRun } from '../store/sqlite/admit.ts';
import { importedAttachments } from '../store/sqlite/attachments.ts';
import type { Store } from '../store/sqlite/store.ts';
import { auditRun } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import type { Trusted } from '../verifiers/trust-file.ts';
import { type Admitted, type Intake, type Prepared, takeIn } from './bulk/intake.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';
import { loadOrRefuse, refuseForgery } from './common/refusals.ts';
import { loadTrust, type TrustOptions } from './common/trust.ts';
import { precedenceOf, type Warrant } from './import/precedence.ts';

/**
 * A bundle is refused unless it matches the trusted keys, origin and witnesses. The rest of a trust file affects only
 * the outcome and level that are reported.
 */
export interface ImportOptions extends StoreLocation, ProgressOption, Pick<TrustOptions, 'trust' | 'keys'> {}

export interface ImportedRun extends AuditBrief, Admitted {
  /** The fingerprint of the key that signed the bundle. Unless keys were given, nobody has said that it is to be trusted. */
  readonly signer: string | null;
  readonly notes: readonly string[];
}

export type ImportResult = Intake<ImportedRun>;

/** The same files under other attachments. They are read again only if a purge changes which of them are at hand. */
async function withSource(run: Run, source: RunSource): Promise<Run> {
  const purged = ({ attachments }: RunSource) => [...purgedDigests(attachments.corrections)].sort().join();
  return purged(source) === purged(run.source) ? { ...run, source } : loadRun(source);
}

/**
 * Adds the endorsements that the store already holds. A timestamp stays valid whoever signs the run. A cosignature
 * stays valid only while the checkpoint is the same.
 */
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

/** The run as the store will show it: under these attachments, and with any bytes that only someone else has purged. */
export function asStored(store: Store, run: Run, attachments: Attachments): Promise<Run> {
  const { source, files } = run;
  const readUnverified: RunSource['readUnverified'] = (file) =>
    source.readUnverified(file) ?? store.objects.readUnverified(file)?.chunks;
  const stored = store.corrected({ ...source, origin: 'store', attachments, readUnverified });
  const regainsBytes = files.some(({ state, sha256 }) => state === 'purged' && sha256 && store.objects.holds(sha256));
  return regainsBytes ? loadRun(stored) : withSource(run, stored);
}

/** Loads a bundle, unless it is damaged or forged, or holds a secret. The order of its blocks is not stored, so any will do. */
export async function verifyBundle(
  bundle: RunSource,
  name: string,
  store: Store | undefined,
  trust: Trusted,
): Promise<Run> {
  const source = { ...bundle, faults: bundle.faults.filter((fault) => fault !== REORDERED) };
  // The store's purges decide what is scanned and kept, but the signature is of the bundle as it came.
  const run = await loadOrRefuse(store?.corrected(source) ?? source, name);
  await refuseForgery(await withSource(run, source), name, trust);
  return run;
}

interface Terms {
  /** What the run's outcome and level are reported under. */
  readonly trust: Trusted;
  /** The part of `trust` that the bundle must match, or else be refused. */
  readonly demanded: Trusted;
  readonly warrant: Warrant;
}

/** Verifies, audits and stages a bundle, for `takeIn` to commit. */
export async function prepareBundle(
  source: RunSource,
  name: string,
  runs: RunOpener,
  { trust, demanded, warrant }: Terms,
): Promise<Prepared<ImportedRun>> {
  const existing = await runs.storeIfAny();
  const run = await verifyBundle(source, name, existing, demanded);
  // Only in a store may a run have corrections that its signature does not cover.
  const admitted: Run = { ...run, source: { ...run.source, origin: 'store' } };
  // The index must not depend on which third parties one command trusted.
  const { keys, ...others } = trust;
  const report = await auditRun(admitted, { keys });
  const shownReport = Object.values(others).some(Boolean) ? await auditRun(admitted, trust) : report;

  const { held, objection, replaces } = (existing && precedenceOf(existing, run, source.attachments, warrant)) ?? {};
  const store = await runs.store({ create: true });
  const kept = objection ? held : undefined;
  const mayDiffer = kept !== undefined || run.files.some(({ state }) => state === 'purged');
  const shown = mayDiffer ? await asStored(store, run, kept ?? source.attachments) : run;
  const staged = await stageRun(store, 'import', run, mayDiffer ? await auditRun(shown) : report, shown);
  const notes = [
    objection && `kept the signature and corrections that the store had, and not this bundle's: ${objection}`,
    replaces && `its signature takes the place of the one by ${replaces}`,
    source.faults.includes(REORDERED) &&
      'its blocks were in another order; "probeseal export" writes them in the usual one',
  ];
  return {
    staged: { ...staged, ...(!objection && { attachments: withHeldEndorsements(store, source) }) },
    about: { ...briefOf(shownReport), signer: report.signer, notes: notes.filter((note) => typeof note === 'string') },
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
    const terms: Terms = { trust, demanded: { keys, origin, witnesses, quorum }, warrant: keys ? 'key' : 'none' };
    return prepareBundle(openBundleFile(path), path, runs, terms);
  },
};

/** Verifies each bundle and stores its run, with the publisher's signature. A good bundle repairs a damaged run. */
export const importBundles = (paths: readonly string[], options: ImportOptions = {}): Promise<ImportResult> =>
  withRuns(options, (runs) =>
    takeIn(inParallel(importTask, paths, runs, loadTrust(options), options.onProgress), runs),
  );
