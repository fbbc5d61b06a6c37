// Rebuilds a publisher's own store from its site. Entries are replayed in order, so a restore that is cut off leaves
// the store as it once was, and can be run again.
import type { RunSource } from '../evidence/source.ts';
import { equalBytes, toUtf8 } from '../schema/bytes.ts';
import { readCheckpoint } from '../schema/checkpoint.ts';
import { encodeCosignatures } from '../schema/cosignature.ts';
import { ProbesealError } from '../schema/errors.ts';
import { type Correction, isCorrection, type LoggedEntry, lacking } from '../schema/log-entry.ts';
import type { Attachments } from '../schema/sealed-run.ts';
import { decodeTimestamp, distinctTimestamps } from '../schema/timestamp.ts';
import { plural } from '../schema/words.ts';
import { type RunOpener, withRuns } from '../store/open.ts';
import { CLAIM } from '../store/remote/layout.ts';
import { placeIn } from '../store/remote/remote.ts';
import type { SiteLog } from '../store/remote/site-log.ts';
import { discard, stageRun } from '../store/sqlite/admit.ts';
import { importedAttachments } from '../store/sqlite/attachments.ts';
import { correct } from '../store/sqlite/corrections.ts';
import { earliestEndorsements, keepEndorsement } from '../store/sqlite/endorsements.ts';
import type { Store } from '../store/sqlite/store.ts';
import { auditRun } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { type Admitted, type Intake, type Prepared, takeIn } from './bulk/intake.ts';
import type { Attempt } from './bulk/task.ts';
import { cosignaturesAt } from './common/endorse.ts';
import { asStored, verifyBundle } from './import.ts';
import { openSite, type PullOptions, type Site, visiting, withBundle } from './pull/site.ts';
import { unfinishedLog } from './pull/unfinished.ts';

type RestoredRun = AuditBrief & Admitted;

export interface RestoreResult extends Intake<RestoredRun> {
  readonly source: string;
  readonly origin: string;
  readonly signer: string;
  /** How many entries the site's log has, and how many the store's had and now has. */
  readonly size: number;
  readonly previousSize: number;
  readonly restoredSize: number;
  readonly notes: readonly string[];
}

interface Restore {
  readonly site: Site;
  /** The site's log, or the longer one of a publish that wrote every bundle and was then cut off. */
  readonly log: SiteLog;
  readonly runs: RunOpener;
  readonly store: Store;
  readonly advance: () => void;
}

/** A bundle to fetch, with the entry that adds its run unless the store has that already. */
interface Visit {
  readonly run: string;
  readonly entries: readonly LoggedEntry[];
}

/** The shorter of the two logs must be the start of the longer. */
function refuseDivergence({ log: own, folder }: Store, log: SiteLog, source: string): void {
  const [origin, size] = [own.origin, Math.min(own.size, log.size)];
  if (size === 0 || log.extends(own.stateAt(size))) return;
  const cause =
    origin === log.origin
      ? `has forked from the log at ${source}: they differ within ${plural(size, 'entry', 'entries')}`
      : `has the log ${origin}, and ${source} shows ${log.origin}`;
  throw new ProbesealError('conflict', `the store at ${folder} ${cause}`, {
    file: folder,
    hint: 'Nothing was changed. Restore into a new folder with --store. Then export each run that only this store has, and import it there.',
  });
}

/** What the store holds, with the corrections and timestamps that only the bundle has. Our own signature is not kept. */
function attachmentsFor({ database }: Store, known: readonly Correction[], bundle: RunSource): Attachments {
  const imported = importedAttachments(database, bundle.id);
  const held = imported === 'damaged' ? { corrections: [] } : imported;
  const isKept = (record: Uint8Array) => {
    const decoded = decodeTimestamp(record);
    if ('fault' in decoded) return false;
    const { state, response } = decoded.value;
    const answers = earliestEndorsements(database, 'timestamp', state.size, state.size);
    return answers.some(({ answer }) => equalBytes(answer, response));
  };
  const offered = bundle.attachments.timestamps?.filter((record) => !isKept(record)) ?? [];
  const timestamps = distinctTimestamps([...(held.timestamps ?? []), ...offered]);
  return {
    ...held,
    // A purge is attached before its entry is replayed, or the file would be missing until then.
    corrections: [...held.corrections, ...lacking(bundle.attachments.corrections, known)],
    ...(timestamps.length > 0 && { timestamps }),
  };
}

function prepare({ site, log, store }: Restore, { run: id, entries }: Visit): Promise<Prepared<AuditBrief>> {
  const { remote, keys } = site;
  // An unfinished publish may not have reached a bundle that it meant to replace.
  return withBundle({ remote, log: site.log.runs.has(id) ? site.log : log }, id, store, async (bundle, place) => {
    const run = await verifyBundle(bundle, place, store, { keys });
    const attachments = attachmentsFor(store, store.has(id) ? store.source(id).attachments.corrections : [], bundle);
    const shown = await asStored(store, run, attachments);
    const report = await auditRun(shown);
    const staged = await stageRun(store, 'import', run, report, shown);
    return { staged: { ...staged, attachments, replays: entries }, about: briefOf(report) };
  });
}

/** Drops the runs after the first one that could not be fetched, because the log cannot have a gap. */
async function* upToGap(attempts: AsyncIterable<Attempt<Prepared<AuditBrief>>>, from: number) {
  let next = from;
  for await (const attempt of attempts) {
    if ('error' in attempt) yield attempt;
    else if (attempt.result.staged.replays?.[0]?.position !== next) discard(attempt.result.staged.objects);
    else {
      next++;
      yield attempt;
    }
  }
}

function fetchRuns(job: Restore, visits: readonly Visit[]) {
  const visit = (visited: Visit) => prepare(job, visited).finally(job.advance);
  return visiting(job.site.remote, visits, visit, ({ entries }) => entries.length > 0);
}

function replayCorrection(store: Store, position: number, entry: Correction): Promise<unknown> {
  const holders = (sha256: string) => [...new Set(store.holdersOf(sha256).map(({ run }) => run))];
  const affected = () => (entry.kind === 'purge' ? holders(entry.sha256) : [entry.run]);
  return correct(store, entry, { affected, earlier: () => undefined, position });
}

/** Replays the entries that the store lacks. The additions between two corrections share their commits. */
async function replay(job: Restore): Promise<Intake<RestoredRun>[]> {
  const { log, store, runs } = job;
  const intakes: Intake<RestoredRun>[] = [];
  for (let position = store.log.size; position < log.size; ) {
    const visits: Visit[] = [];
    const from = position;
    let entry = log.entryAt(position);
    for (; entry && !isCorrection(entry); entry = log.entryAt(++position)) {
      visits.push({ run: entry.run, entries: [{ position, entry }] });
    }
    const intake = await takeIn(upToGap(fetchRuns(job, visits), from), runs);
    intakes.push(intake);
    if (intake.refused.length > 0 || !entry) break;
    await replayCorrection(store, position++, entry);
    job.advance();
  }
  return intakes;
}

/**
 * Keeps the cosignatures of the site's checkpoint, so that bundles signed under it carry them without asking the
 * witnesses again.
 */
function keepCosignatures(store: Store, { checkpoint, remote }: Site): void {
  const { note, origin, size } = readCheckpoint({ path: remote.name, bytes: toUtf8(checkpoint) });
  const answer = toUtf8(encodeCosignatures(note.signatures.filter(({ name }) => name !== origin)));
  if (answer.length === 0 || store.log.size < size || cosignaturesAt(store, size).length > 0) return;
  keepEndorsement(store.database, { kind: 'cosignature', size, source: remote.name, answer });
}

/** Makes a new store, or an older backup, into the store that published a site, so that its log can go on. */
export const restore = (source: string, options: PullOptions): Promise<RestoreResult> =>
  withRuns(options, async (runs) => {
    const site = await openSite(source, options);
    const { name } = site.remote;
    const unfinished = await unfinishedLog(site);
    const log = unfinished?.log ?? site.log;
    const store = await runs.store({ create: true });
    store.log.adopt(log.origin);
    refuseDivergence(store, log, name);

    const previousSize = store.log.size;
    const held = options.onlyNew ? [] : [...site.log.runs.keys()].filter((run) => store.has(run));
    let done = 0;
    const advance = () => options.onProgress?.(++done, held.length + Math.max(0, log.size - previousSize));
    const job = { site, log, runs, store, advance };
    // A run of the backup may be damaged, or have been timestamped since.
    const visits = held.map((run) => ({ run, entries: [] }));
    const checked = await takeIn(fetchRuns(job, visits), runs);
    const isOffline = checked.refused.some(({ error }) => error.code === 'network');
    const intakes = [checked, ...(isOffline ? [] : await replay(job))];
    keepCosignatures(store, site);

    const restoredSize = store.log.size;
    const lost = `a publish of ${unfinished?.size} entries was cut off, and the site lacks what it added. Delete ${placeIn(site.remote, CLAIM)}, and publish with --all`;
    return {
      source: name,
      origin: log.origin,
      signer: site.signer,
      size: log.size,
      previousSize,
      restoredSize,
      runs: intakes.flatMap((intake) => intake.runs).filter(({ added, repaired }) => added || repaired > 0),
      refused: intakes.flatMap((intake) => intake.refused),
      notes: unfinished && unfinished.size > Math.max(log.size, restoredSize) ? [lost] : [],
    };
  });
