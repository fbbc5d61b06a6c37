import type { Rubric, RubricFile } from '../rubric/read.ts';
import type { Judgement, Scorecard } from '../rubric/scorecard.ts';
import type { EntryFile } from './entry.ts';
import type { Transcript } from './transcript/transcript.ts';

/** What a run claims and what that comes to. Where the entry and the transcript disagree, the entry speaks. */
export interface Assessment {
  /** The target's slug, in lower case. */
  readonly target: string | undefined;
  readonly judgement: Judgement;
  /** The transcript's reason for each rung, bonus and finding, by name. */
  readonly reasons: ReadonlyMap<string, string>;
  /** The sha256 that the run pins, in lower case. */
  readonly rubricPin: string | undefined;
  /** The rubric to score by: the pinned file or a restatement of it. */
  readonly rubric: Rubric | undefined;
  /** Whose word `rubric` rests on. Only `pinned` and `auditor` can confirm a score. */
  readonly basis: 'pinned' | 'auditor' | 'shipped' | 'none';
  readonly scorecard: Scorecard | undefined;
  readonly publishedScore: number | undefined;
}

export interface AssessmentInput {
  readonly transcript: Transcript | undefined;
  readonly entry: EntryFile | undefined;
  readonly rubrics: readonly RubricFile[];
  readonly restatement: RubricFile | undefined;
}

export function assess(_input: AssessmentInput): Assessment {
  const none = undefined;
  const judgement = { verdict: none, blocker: none, rungs: new Map(), bonuses: [], findings: [] };
  return {
    target: none,
    judgement,
    reasons: new Map(),
    rubricPin: none,
    rubric: none,
    basis: 'none',
    scorecard: none,
    publishedScore: none,
  };
}
