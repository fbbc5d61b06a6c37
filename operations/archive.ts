import { ProbesealError } from '../schema/errors.ts';
import type { AuditReport, MaskingReport } from '../schema/report.ts';
import { recordedCost } from '../secrets/masking/cost.ts';
import { requireSecretNames } from '../store/folder/named-secrets.ts';
import { type FolderOptions, sealFolder } from '../store/folder/seal.ts';
import { parseSlug } from '../store/folder/slug.ts';
import { kindOfPath, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { stageRun } from '../store/sqlite/admit.ts';
import { auditRun } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { type Admitted, type Intake, type Prepared, takeIn } from './bulk/intake.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';
import { runsCorrectedBy } from './common/corrected.ts';
import { findInFormat1 } from './common/format-1.ts';
import { checkReason } from './common/reason.ts';
import { loadOrRefuse } from './common/refusals.ts';

export interface ArchiveOptions extends FolderOptions, StoreLocation, ProgressOption {}

export interface ArchivedRun extends AuditBrief, Admitted {
  /** How many files were stored. */
  readonly files: number;
  /** Files that were stored with secrets masked, and files that could not be. The originals still hold their secrets. */
  readonly masked: readonly string[];
  readonly withheld: readonly string[];
  /** How many values were masked in each of them, and why. */
  readonly masking: MaskingReport;
  /** What lay in the folder and is no part of the run, such as a link. */
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
  /** Stored runs of the same target and step files that are not verified, and count as probes until they are retracted. */
  readonly corrects: readonly string[];
  readonly notes: readonly string[];
}

export type ArchiveResult = Intake<ArchivedRun>;

/** Says why the index's entry or rubric could not be read. Every later run would have the same trouble. */
function adviceIn({ checks }: AuditReport): string[] {
  const findings = checks.flatMap((check) => check.findings);
  const misfits = findings.filter(({ code }) => code === 'schema.profile').map(({ message }) => message);
  const foreign = findings.some(({ code }) => code === 'score.other-shape' || code === 'schema.entry-shape');
  return misfits.length === 0 && foreign
    ? ['the entry or rubric is in a shape of its own: run "probeseal init" in the repository']
    : misfits.slice(0, 5);
}

const UNDATED =
  "it has no date, so its target's runs may be compared in the wrong order: give the entry or the profile a `probe.date`";

function targetNotes(given: string | undefined, filed: string | null): string[] {
  if (!filed)
    return ['it names no target, so it is found only by its id: give it an entry, or archive it with --target SLUG'];
  return given && given !== filed ? [`its entry names ${filed}, so it is not filed under ${given}`] : [];
}

export const archiveTask: Task<FolderOptions, Prepared<ArchivedRun>> = {
  name: 'archive',
  batch: 3,
  async run(path, runs, options) {
    if (kindOfPath(path) === 'bundle') {
      throw new ProbesealError('usage', `${path} is a bundle`, { file: path, hint: 'Add it with "probeseal import".' });
    }
    const { source, skipped, notes, transcriptAdvice } = await sealFolder(path, options);
    const store = await runs.storeIfAny();
    const earlier = store && (await findInFormat1(store, source));
    const run = earlier ?? (await loadOrRefuse(store?.corrected(source) ?? source, path));
    const report = await auditRun(run);
    const pathsIn = (state: string) => run.files.filter((file) => file.state === state).map((file) => file.path);
    return {
      staged: await stageRun(await runs.store({ create: true }), 'archive', run, report),
      about: {
        ...briefOf(report),
        files: run.manifest.files.length,
        masked: run.files.filter(({ masks }) => masks.length > 0).map((file) => file.path),
        withheld: pathsIn('withheld'),
        masking: run.source.folder?.masking ?? recordedCost(run.manifest),
        skipped,
        corrects: store ? runsCorrectedBy(store, run) : [],
        notes: [
          ...notes,
          ...transcriptAdvice(),
          ...adviceIn(report),
          ...(run.entry && run.timeline.start === undefined ? [UNDATED] : []),
          ...targetNotes(run.manifest.target, report.target),
          ...pathsIn('purged').map((file) => `${file} was purged from this store, so its bytes were left out`),
        ],
      },
    };
  },
};

/** Seals each folder or lone transcript as a run, with its secrets masked, and stores it. Archiving again changes nothing. */
export async function archive(paths: readonly string[], options: ArchiveOptions = {}): Promise<ArchiveResult> {
  const { transcript, entry, rubric, profile, target, exclude, secretEnv, waivers, onProgress } = options;
  requireSecretNames(secretEnv);
  if (target !== undefined) parseSlug(target);
  for (const { reason } of waivers ?? []) checkReason(reason);
  if (paths.length > 1 && transcript && /[\\/]/.test(transcript)) {
    throw new ProbesealError('usage', `${transcript} cannot be the transcript of ${paths.length} runs`, {
      hint: "Archive them one by one, or give --transcript a name that each run's folder holds.",
    });
  }
  const folderOptions = { transcript, entry, rubric, profile, target, exclude, secretEnv, waivers };
  return withRuns(options, (runs) => takeIn(inParallel(archiveTask, paths, runs, folderOptions, onProgress), runs));
}
