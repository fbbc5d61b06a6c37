import type { RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import { isCorrection, lacking } from '../schema/log-entry.ts';
import { decodeManifest } from '../schema/manifest.ts';
import { type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { withDownload } from '../store/remote/download.ts';
import { fetchLog, TELL_PUBLISHER } from '../store/remote/fetch-log.ts';
import { bundlePath } from '../store/remote/layout.ts';
import { openSource } from '../store/remote/open.ts';
import { overlapping } from '../store/remote/overlap.ts';
import { otherOrigin, pullsSoFar, remember } from '../store/remote/remembered.ts';
import { placeIn, type Remote } from '../store/remote/remote.ts';
import type { SiteLog } from '../store/remote/site-log.ts';
import type { Store, StoredRunFile } from '../store/sqlite/store.ts';
import { explainError } from '../store/system/errors.ts';
import type { Trusted } from '../verifiers/trust-file.ts';
import { type Intake, type Prepared, takeIn } from './bulk/intake.ts';
import type { Attempt } from './bulk/task.ts';
import { loadTrust } from './common/trust.ts';
import { type ImportedRun, prepareBundle } from './import.ts';

export interface PullOptions extends StoreLocation, ProgressOption {
  /** Paths of public keys. The checkpoint and each bundle must be signed by one of them. */
  readonly keys?: readonly string[] | undefined;
  /** A trust file. Its keys, origin and witnesses apply to the site's checkpoint; each run's outcome and level take all of it. */
  readonly trust?: string | undefined;
  /** The name that the log must have. It overrides the name that this source had at an earlier pull. */
  readonly origin?: string | undefined;
  /** Does not check that the site still has the runs that the store holds. */
  readonly onlyNew?: boolean | undefined;
}

export interface PullResult extends Intake<ImportedRun> {
  readonly source: string;
  readonly origin: string;
  readonly signer: string;
  /** How many entries the log has, and had at the last pull. */
  readonly size: number;
  readonly previousSize: number;
  /** How many of its runs needed no fetching. */
  readonly unchanged: number;
  /** Files that a publisher has purged, and whose bytes this store still holds. */
  readonly unpurged: readonly StoredRunFile[];
}

interface Pull {
  readonly remote: Remote;
  readonly log: SiteLog;
  readonly runs: RunOpener;
  readonly store: Store;
  readonly trusted: Trusted;
}

/** Whether the store knows all that the log says of a run. It may have the run from elsewhere, under another proof. */
function isCurrent(held: RunSource, log: SiteLog): boolean {
  if (held.faults.length > 0) return false;
  // What follows a run's own entry is a correction, or an import that stands for one which only the bundle shows.
  const later = log.about(held).slice(1);
  const isKnown = later.every(({ entry }) => isCorrection(entry) && !lacking([entry], held.attachments.corrections)[0]);
  return isKnown || log.objectionTo(held.id, held) === undefined;
}

const vanished = (place: string): ProbesealError =>
  new ProbesealError('untrusted', `${place} is gone, though the log holds its run`, { hint: TELL_PUBLISHER });

/** Gives nothing for a run that needs no fetching. */
async function visit(pull: Pull, run: string, onlyNew = false): Promise<Prepared<ImportedRun> | undefined> {
  const { remote, log, runs, store, trusted } = pull;
  const place = placeIn(remote, bundlePath(run));
  if (store.has(run) && isCurrent(store.source(run), log)) {
    if (onlyNew || (await remote.has(bundlePath(run)))) return undefined;
    throw vanished(place);
  }
  return withDownload(remote, run, store.folder, async (download) => {
    if (!download) throw vanished(place);
    const bundle = download.open();
    const objection = log.objectionTo(run, bundle);
    if (!objection) return prepareBundle(bundle, place, runs, trusted, { keys: trusted.keys });
    throw new ProbesealError('untrusted', `${place} is not the bundle that the log calls for: ${objection}`, {
      hint: TELL_PUBLISHER,
    });
  });
}

function unpurgedIn({ store, log }: Pull): StoredRunFile[] {
  const found = new Map<string, StoredRunFile>();
  for (const run of log.runs.keys()) {
    if (!store.has(run)) continue;
    const { attachments, manifestBytes } = store.source(run);
    for (const entry of attachments.corrections) {
      if (entry.kind !== 'purge' || found.has(entry.sha256) || !store.objects.holds(entry.sha256)) continue;
      const file = decodeManifest(manifestBytes).manifest.files.find(({ sha256 }) => sha256 === entry.sha256);
      if (file) found.set(entry.sha256, { run, path: file.path });
    }
  }
  return [...found.values()];
}

/** One bad run does not stop the others. A network that has failed every try for one of them does. */
async function takeRuns(pull: Pull, { onlyNew, onProgress }: PullOptions) {
  const { remote, log } = pull;
  let [done, unchanged, offline] = [0, 0, false];
  async function attempt(run: string): Promise<Attempt<Prepared<ImportedRun>>[]> {
    if (offline) return [];
    const item = placeIn(remote, bundlePath(run));
    try {
      const result = await visit(pull, run, onlyNew);
      if (!result) unchanged++;
      return result ? [{ item, result }] : [];
    } catch (thrown) {
      const error = explainError(thrown);
      if (!(error instanceof ProbesealError)) throw error;
      if (offline && error.code === 'network') return [];
      offline ||= error.code === 'network';
      return [{ item, error: error.toJSON() }];
    } finally {
      onProgress?.(++done, log.runs.size);
    }
  }
  async function* attempts() {
    for await (const some of overlapping(log.runs.keys(), attempt)) yield* some;
  }
  return { ...(await takeIn(attempts(), pull.runs)), unchanged };
}

/** Verifies a site's log against the keys and against every earlier pull, then stores the runs that are new or corrected. */
export const pull = (source: string, options: PullOptions): Promise<PullResult> =>
  withRuns(options, async (runs) => {
    const trusted = loadTrust(options);
    const { keys } = trusted;
    if (!keys) {
      throw new ProbesealError('usage', "pull needs the publisher's key", {
        hint: 'Give --key, or --trust with a file that has `keys`.',
      });
    }
    const remote = openSource(source);
    const mark = pullsSoFar(await runs.storeIfAny());
    const fetched = await fetchLog(remote, { ...trusted, keys });
    const { log, signer } = fetched;
    const { origin = log.origin } = trusted;
    if (origin !== log.origin) throw otherOrigin(remote.name, log.origin, origin);

    const store = await runs.store({ create: true });
    const previousSize = remember(store, remote.name, fetched, mark, trusted.origin !== undefined);
    const job = { remote, log, runs, store, trusted };
    const taken = await takeRuns(job, options);
    return { source: remote.name, origin, signer, size: log.size, previousSize, ...taken, unpurged: unpurgedIn(job) };
  });
