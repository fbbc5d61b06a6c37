// The one way into a store, for `archive`, `import` and `pull`: stage a run with no lock held, then commit.

import { rmSync } from 'node:fs';
import type { Run } from '../../evidence/run.ts';
import { collect, equalBytes } from '../../schema/bytes.ts';
import { type Addition, type LoggedEntry, lacking } from '../../schema/log-entry.ts';
import type { AuditReport } from '../../schema/report.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import { formatTime } from '../../schema/words.ts';
import { explainError } from '../system/errors.ts';
import { readVerified } from '../verified.ts';
import { attach, dropsCorrection, importedAttachments } from './attachments.ts';
import { INLINE_BYTES, type StagedObject } from './objects.ts';
import { namesakeOf } from './run-grounds.ts';
import { type IndexRow, indexedRunOf } from './run-index.ts';
import type { Store } from './store.ts';

/** A run that is ready to commit. It is plain data, so a worker thread can prepare it. */
export interface StagedRun {
  readonly kind: Addition['kind'];
  readonly manifestBytes: Uint8Array;
  readonly objects: readonly StagedObject[];
  readonly indexed: IndexRow;
  /** To replace those in force. */
  readonly attachments?: Attachments | undefined;
  /** When a log is being restored: the entries to log as they were, in place of a new one. */
  readonly replays?: readonly LoggedEntry[];
}

export interface Admission {
  /** False if the run was stored already. */
  readonly added: boolean;
  /** How many damaged or missing objects and records were put right. */
  readonly repaired: number;
  /** Another stored run that holds the same transcript. */
  readonly twin: string | undefined;
  /** If there is one, which run of that transcript counts for `SLUG@latest`. None does if all are retracted. */
  readonly counted: string | undefined;
  /** A stored run whose rubric has the name and version of this run's, but other bytes. */
  readonly namesake: string | undefined;
}

/** Removes the temporary files of runs that will not be committed. */
export function discard(objects: readonly StagedObject[]): void {
  for (const object of objects) if ('file' in object) rmSync(object.file, { force: true });
}

/**
 * The caller has refused secrets and damage: only masked, verified bytes may reach a temporary file.
 * `report` is of `shown`, the run as the store will show it.
 */
export async function stageRun(
  store: Store,
  kind: StagedRun['kind'],
  run: Run,
  report: AuditReport,
  shown = run,
): Promise<StagedRun> {
  const objects = new Map<string, StagedObject>();
  try {
    for (const [index, file] of run.manifest.files.entries()) {
      const { sha256, size } = file;
      const { state, bytes } = run.files[index] ?? {};
      if (state !== 'intact' || objects.has(sha256)) continue;
      if (bytes && size <= INLINE_BYTES) {
        objects.set(sha256, store.objects.stageRow(file, bytes));
        continue;
      }
      const held = store.objects.check(file).state;
      if (held === 'intact') continue;
      // The damage may lie in the object's row, which a file would not replace.
      if (held === 'damaged' && size <= INLINE_BYTES) {
        objects.set(sha256, store.objects.stageRow(file, await collect(readVerified(run.source, file))));
        continue;
      }
      const chunks = bytes ? [bytes] : readVerified(run.source, file);
      objects.set(sha256, await store.objects.stageFile(file, chunks, held === 'damaged'));
    }
  } catch (error) {
    discard([...objects.values()]);
    throw explainError(error, store.folder);
  }
  return {
    kind,
    manifestBytes: run.source.manifestBytes,
    objects: [...objects.values()],
    indexed: indexedRunOf(shown, report),
  };
}

/**
 * Whether a bundle brings a new correction of a stored run. The run is then logged again: otherwise no checkpoint would
 * change, and those who pull from this store would never get the correction.
 */
function bringsCorrection(store: Store, { attachments, indexed }: StagedRun): boolean {
  const offered = attachments?.corrections ?? [];
  return offered.length > 0 && lacking(offered, store.source(indexed.run).attachments.corrections).length > 0;
}

/** Another bundle of the run may have brought a correction since this one was staged, even in the same command. */
const isOvertaken = ({ database, log }: Store, { attachments, indexed }: StagedRun): boolean =>
  attachments !== undefined && dropsCorrection(log, importedAttachments(database, indexed.run), attachments);

function admit(store: Store, staged: StagedRun, purged: ReadonlySet<string>): Admission {
  const { database } = store;
  const { run } = staged.indexed;
  const held = database.get<{ manifest: Uint8Array }>('SELECT manifest FROM runs WHERE run = ?', run);
  const isStale = held !== undefined && isOvertaken(store, staged);
  let repaired = 0;
  if (!held) {
    database.run('INSERT INTO runs (run, manifest) VALUES (?, ?)', run, staged.manifestBytes);
  } else if (!equalBytes(held.manifest, staged.manifestBytes)) {
    repaired += database.run('UPDATE runs SET manifest = ? WHERE run = ?', staged.manifestBytes, run);
  }
  for (const { entry, position } of staged.replays ?? []) store.log.append(entry, position);
  if (!staged.replays && (!held || (!isStale && bringsCorrection(store, staged))))
    store.log.append({ kind: staged.kind, run, time: formatTime(Date.now()) });
  for (const object of staged.objects) {
    // A purge may have been logged since the run was staged.
    const result = purged.has(object.sha256) ? 'held' : store.objects.put(object);
    if (result === 'repaired' || (held && result === 'added')) repaired++;
  }
  const attached = !isStale && staged.attachments !== undefined && attach(database, run, staged.attachments);
  if (!held || attached || repaired > 0) store.index.put(staged.indexed);
  const { twin, counted } = store.index.twinOf(staged.indexed) ?? {};
  return {
    added: !held,
    repaired,
    twin,
    counted,
    namesake: namesakeOf(database, staged.indexed),
  };
}

/** Stores and logs runs in one durable transaction: all of them, or none. */
export function commitRuns(store: Store, runs: readonly StagedRun[]): Admission[] {
  const objects = runs.flatMap((run) => run.objects);
  const commit = () =>
    store.database.write(() => {
      const purged = new Set(store.log.purges().map(({ entry }) => entry.sha256));
      return runs.map((run) => admit(store, run, purged));
    });
  try {
    const large = objects.flatMap((object) => ('file' in object ? object.sha256 : []));
    return store.objects.changingFiles(large, commit);
  } catch (error) {
    throw explainError(error, store.folder);
  } finally {
    discard(objects);
  }
}
