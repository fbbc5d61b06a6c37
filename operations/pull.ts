import type { RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import { isCorrection, lacking } from '../schema/log-entry.ts';
import { decodeManifest } from '../schema/manifest.ts';
import { plural } from '../schema/words.ts';
import { type RunOpener, withRuns } from '../store/open.ts';
import { bundlePath } from '../store/remote/layout.ts';
import { pullsSoFar, remember } from '../store/remote/remembered.ts';
import { placeIn } from '../store/remote/remote.ts';
import type { SiteLog } from '../store/remote/site-log.ts';
import { getBookmark, setBookmark } from '../store/sqlite/bookmarks.ts';
import type { Store, StoredRunFile } from '../store/sqlite/store.ts';
import { type Intake, type Prepared, takeIn } from './bulk/intake.ts';
import { type ImportedRun, prepareBundle } from './import.ts';
import { fetchSignature, wantsSignature } from './pull/resign.ts';
import { bookmarkOf, resumedLog } from './pull/resume.ts';
import { openSite, type PullOptions, type Site, vanished, visiting, withBundle } from './pull/site.ts';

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

interface Pull extends Site {
  readonly runs: RunOpener;
  readonly store: Store;
}

/** Whether the store knows all that the log says of a run. It may have the run from elsewhere, under another proof. */
function isCurrent(held: RunSource, log: SiteLog): boolean {
  if (held.faults.length > 0) return false;
  // After a run's first entry comes either a correction, or an import that brought a correction which only the bundle
  // shows.
  const later = log.about(held).slice(1);
  const isKnown = later.every(({ entry }) => isCorrection(entry) && !lacking([entry], held.attachments.corrections)[0]);
  return isKnown || log.objectionTo(held.id, held) === undefined;
}

/** Gives nothing for a run that stays as it is. */
async function visit(pull: Pull, run: string, onlyNew = false): Promise<Prepared<ImportedRun> | undefined> {
  const { remote, log, runs, store, keys, trust } = pull;
  const held = store.has(run) ? store.source(run) : undefined;
  if (!held || !isCurrent(held, log)) {
    return withBundle(pull, run, store, (bundle, place) =>
      prepareBundle(bundle, place, runs, { trust, demanded: { keys }, warrant: 'log' }),
    );
  }
  if (wantsSignature(held, store, pull, onlyNew)) return fetchSignature(held, runs, pull);
  if (onlyNew || (await remote.has(bundlePath(run)))) return undefined;
  throw vanished(placeIn(remote, bundlePath(run)));
}

function unpurgedIn({ store, log }: Pull): StoredRunFile[] {
  const found = new Map<string, StoredRunFile>();
  const earlier = log.start.size > 0 ? (getBookmark(store.database, log.origin)?.unpurged ?? []) : [];
  for (const run of [...earlier, ...log.runs.keys()]) {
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

async function takeRuns(pull: Pull, { onlyNew, onProgress }: PullOptions) {
  const { remote, log, runs } = pull;
  let [done, unchanged] = [0, log.start.runs];
  const counted = async ({ run }: { run: string }) => {
    const result = await visit(pull, run, onlyNew).finally(() => onProgress?.(++done, log.runs.size));
    if (!result) unchanged++;
    return result;
  };
  const items = Array.from(log.runs.keys(), (run) => ({ run }));
  return { ...(await takeIn(visiting(remote, items, counted), runs)), unchanged };
}

/** If an older backup pulled from its own site, it would log the newer runs as imports, and so fork the site's log. */
function refuseFork({ log: own }: Store, { log, remote }: Site): void {
  if (own.origin !== log.origin || own.size >= log.size || !log.extends(own.state())) return;
  const ahead = plural(log.size - own.size, 'entry', 'entries');
  throw new ProbesealError('conflict', `${remote.name} shows this store's own log, with ${ahead} more`, {
    hint: 'A plain pull would fork that log. Add --restore, or name another store with --store.',
  });
}

/** Verifies a site's log against the keys and against every earlier pull, then stores the runs that are new or corrected. */
export const pull = (source: string, options: PullOptions): Promise<PullResult> =>
  withRuns(options, async (runs) => {
    const existing = await runs.storeIfAny();
    const pullsBefore = pullsSoFar(existing);
    const shortcut = options.onlyNew && existing ? resumedLog.bind(undefined, existing) : undefined;
    const site = await openSite(source, options, shortcut);
    const { remote, log, signer } = site;
    const store = await runs.store({ create: true });
    refuseFork(store, site);
    const previousSize = remember(store, remote.name, site, pullsBefore, site.trust.origin !== undefined);
    const job = { ...site, runs, store };
    const taken = await takeRuns(job, options);
    const { origin, size } = log;
    const unpurged = unpurgedIn(job);
    // A run that was refused must be asked for again.
    if (taken.refused.length === 0) setBookmark(store.database, origin, bookmarkOf(log, site.keys, unpurged));
    return { source: remote.name, origin, signer, size, previousSize, ...taken, unpurged };
  });
