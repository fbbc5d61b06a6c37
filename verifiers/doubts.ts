import type { Run } from '../evidence/run.ts';
import { retractionIn } from '../schema/log-entry.ts';
import { checkClaims } from './claims.ts';
import { checkIntegrity } from './integrity.ts';
import { checkRubric } from './rubric.ts';
import { checkSchema } from './schema.ts';
import { checkScore } from './score.ts';
import { checkVerdict } from './verdict.ts';

/** What whoever shows a run's score must say beside it. */
export interface Doubts {
  /** Those of the checks that a score rests on which fail. */
  readonly failed: readonly string[];
  /** The run's purged files, whose claims can no longer be read. */
  readonly purged: readonly string[];
  readonly retracted: boolean;
}

const UNDER_A_SCORE = {
  integrity: checkIntegrity,
  schema: checkSchema,
  rubric: checkRubric,
  claims: checkClaims,
  score: checkScore,
  verdict: checkVerdict,
};

export async function doubtsAbout(run: Run): Promise<Doubts> {
  const failed: string[] = [];
  for (const [id, check] of Object.entries(UNDER_A_SCORE))
    if ((await check(run, {})).status === 'fail') failed.push(id);
  return {
    failed,
    purged: run.files.filter(({ state }) => state === 'purged').map(({ path }) => path),
    retracted: retractionIn(run.source.attachments.corrections) !== undefined,
  };
}
