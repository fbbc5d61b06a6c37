import type { Run } from '../evidence/run.ts';
import { retractionIn } from '../schema/log-entry.ts';
import type { CheckId } from '../schema/report.ts';
import { CHECKS } from './audit.ts';

/** The caveats that must be shown wherever a run's score is shown. */
export interface Doubts {
  /** Those of the checks that a score rests on which fail. */
  readonly failed: readonly string[];
  /** The run's purged files, whose claims can no longer be read. */
  readonly purged: readonly string[];
  readonly retracted: boolean;
}

const UNDER_A_SCORE: readonly CheckId[] = ['integrity', 'schema', 'rubric', 'claims', 'score', 'verdict', 'basis'];

export async function doubtsAbout(run: Run): Promise<Doubts> {
  const failed: string[] = [];
  for (const [id, check] of CHECKS)
    if (UNDER_A_SCORE.includes(id) && (await check(run, {})).status === 'fail') failed.push(id);
  return {
    failed,
    purged: run.files.filter(({ state }) => state === 'purged').map(({ path }) => path),
    retracted: retractionIn(run.source.attachments.corrections) !== undefined,
  };
}
