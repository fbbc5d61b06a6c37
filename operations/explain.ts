import { loadRun } from '../evidence/load.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { type StoreLocation, withRuns } from '../store/open.ts';
import { type Doubts, doubtsAbout } from '../verifiers/doubts.ts';
import { profileIfNamed, readIfNamed } from './common/named-files.ts';
import { refuseDamage } from './common/refusals.ts';
import { type Explanation, explainScore } from './explain/explanation.ts';

export interface ExplainOptions extends StoreLocation {
  /** Suppositions, such as `docs=5`, `some-bonus=no` or `verdict=completed`. */
  readonly set?: readonly string[] | undefined;
  /** Paths of the entry and the pinned rubric, for a run that does not hold them, and of a restatement. */
  readonly entry?: string | undefined;
  readonly rubric?: string | undefined;
  readonly restatement?: string | undefined;
  /** The path of a profile, which governs in place of a sealed one. */
  readonly profile?: string | undefined;
}

export interface RunExplanation extends Explanation, Doubts {
  readonly run: string;
}

/** Shows how a run's score is reached. A damaged run is refused. */
export const explain = (reference: string, options: ExplainOptions = {}): Promise<RunExplanation> =>
  withRuns(options, async (runs) => {
    const [entry, rubric, restatement] = [options.entry, options.rubric, options.restatement].map(readIfNamed);
    const profile = profileIfNamed(options.profile);
    const run = await loadRun(await runs.open(reference), { entry, rubric, restatement, profile });
    refuseDamage(run);
    return scrubDeep({ run: run.id, ...explainScore(run, options.set), ...(await doubtsAbout(run)) }, run.scrub);
  });
