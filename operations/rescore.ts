import { headingOf } from '../evidence/heading.ts';
import { loadRun } from '../evidence/load.ts';
import type { Run } from '../evidence/run.ts';
import { readProfile } from '../rubric/profile/profile.ts';
import { readRubric, rubricFor, titleOf } from '../rubric/read.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { scrubDeep, scrubKeys } from '../secrets/scrub.ts';
import { type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import type { ProgressOption } from '../store/progress.ts';
import { readNamedFile } from '../store/system/disk.ts';
import { type Doubts, doubtsAbout } from '../verifiers/doubts.ts';
import { inParallel } from './bulk/pool.ts';
import type { Task } from './bulk/task.ts';
import { profileIfNamed } from './common/named-files.ts';
import { refuseDamage } from './common/refusals.ts';
import type { Unreadable } from './common/unreadable.ts';
import { type Rescoring, rescoreWith, wholeRubric } from './rescore/rescoring.ts';

export interface RescoreOptions extends StoreLocation, ProgressOption {
  /** The path of the rubric to score by. */
  readonly rubric: string;
  /** Of the stored runs, only each target's latest. */
  readonly latest?: boolean | undefined;
  /** The path of a profile that reads that rubric, in place of each run's own. */
  readonly profile?: string | undefined;
}

export interface RescoredRun extends Rescoring, Doubts {
  readonly run: string;
  readonly started: string | null;
}

export interface RescoreResult {
  readonly rubric: { readonly sha256: string; readonly title: string | null };
  readonly runs: readonly RescoredRun[];
  /** Stored runs that are damaged or cannot be opened. */
  readonly unreadable: readonly Unreadable[];
}

interface Given {
  readonly rubric: OutsideFile;
  readonly profile: OutsideFile | undefined;
}

interface Scored {
  readonly run: RescoredRun;
  /** The rubric's name and version, if this run could read it. */
  readonly title: string | undefined;
}

/** A rubric in the index's own shape is read through the given profile or else, as its pinned one is, through the run's. */
async function rescoreRun(run: Run, given: Given): Promise<Scored> {
  refuseDamage(run);
  const profile = given.profile ? readProfile(given.profile.path, given.profile.bytes) : run.profile;
  const read = rubricFor(readRubric(given.rubric.path, given.rubric.bytes, profile), run.assessment.judgement);
  const rubric = read?.partial ? undefined : read;
  const rescored = { ...headingOf(run), ...rescoreWith(run.assessment, rubric), ...(await doubtsAbout(run)) };
  return {
    run: { ...scrubDeep(rescored, run.scrub), rungs: scrubKeys(rescored.rungs, run.scrub) },
    title: rubric && titleOf(rubric),
  };
}

export const rescoreTask: Task<Given, Scored> = {
  name: 'rescore',
  batch: 8,
  run: async (id, runs, given) =>
    rescoreRun(await loadRun((await runs.store()).source(id), { unscanned: true }), given),
};

/** Keeps only a summary of each run, so that memory stays small. */
async function rescoreStore(opener: RunOpener, given: Given, { latest, onProgress }: RescoreOptions) {
  const store = await opener.store();
  const ids = [...(latest ? store.index.latestOfEach() : store.runIds())];
  const runs: Scored[] = [];
  const unreadable: Unreadable[] = [];
  for await (const attempt of inParallel(rescoreTask, ids, opener, given, onProgress)) {
    if ('result' in attempt) runs.push(attempt.result);
    else unreadable.push({ run: attempt.item, error: attempt.error });
  }
  return { runs, unreadable };
}

/** What another rubric would do to one run or, with no `reference`, to every stored run. Nothing is written. */
export const rescore = (reference: string | undefined, options: RescoreOptions): Promise<RescoreResult> =>
  withRuns(options, async (opener) => {
    const rubric = readNamedFile(options.rubric);
    const profile = profileIfNamed(options.profile);
    const given = { rubric, profile };
    const file = readRubric(rubric.path, rubric.bytes);
    const { runs, unreadable } =
      reference === undefined
        ? await rescoreStore(opener, given, options)
        : { runs: [await rescoreRun(await loadRun(await opener.open(reference)), given)], unreadable: [] };
    const title = runs.find((scored) => scored.title !== undefined)?.title ?? titleOf(wholeRubric(file));
    return { rubric: { sha256: file.sha256, title: title || null }, runs: runs.map(({ run }) => run), unreadable };
  });
