import type { Claim } from '../../rubric/claim.ts';
import type { EntryFile } from '../../rubric/entry.ts';
import { judgementIn, type Part, placesIn, type Subject } from '../../rubric/entry-judgement.ts';
import type { Rubric, RubricFile } from '../../rubric/read.ts';
import { rubricFor } from '../../rubric/read.ts';
import { restates, shippedRestatement } from '../../rubric/restatements.ts';
import { score } from '../../rubric/score.ts';
import type { Judgement, Scorecard } from '../../rubric/scorecard.ts';
import type { Place } from '../../schema/text.ts';

/** What a run claims, and the score that follows from it. */
export interface Assessment {
  /** The target's slug, in lower case. */
  readonly target: string | undefined;
  readonly judgement: Judgement;
  /** The parts of the judgement that nothing gives. */
  readonly open: readonly Part[];
  /** The sha256 that the run pins, in lower case, and the claim that it is taken from. */
  readonly rubricPin: string | undefined;
  readonly pin: (Claim<string> & { readonly by: string }) | undefined;
  /** The rubric to score by: the pinned file or a restatement of it. */
  readonly rubric: Rubric | undefined;
  /** Where `rubric` came from. Only `pinned` and `auditor` can confirm a score. */
  readonly basis: 'pinned' | 'auditor' | 'shipped' | 'none';
  readonly scorecard: Scorecard | undefined;
  readonly publishedScore: number | undefined;
  /** The auditor's restatement, whether or not it could be used. */
  readonly restatement: RubricFile | undefined;
  /** Where a part of the judgement is written. */
  locate(topic: Subject, name?: string): Place | undefined;
}

export interface Documents {
  readonly entry: EntryFile | undefined;
  readonly rubrics: readonly RubricFile[];
  readonly restatement: RubricFile | undefined;
}

/** What stands in for the parts that an entry does not give. The full audit reads it from the transcript. */
export type Fallback = Pick<Assessment, 'target' | 'judgement' | 'open' | 'publishedScore' | 'locate'>;

const PARTS = { verdict: 'verdict', blocker: 'blocker', rung: 'rungs', bonus: 'bonuses', finding: 'findings' } as const;

const NOTHING: Fallback = {
  target: undefined,
  judgement: { verdict: undefined, blocker: undefined, rungs: new Map(), bonuses: [], findings: [] },
  open: (['verdict', 'blocker', 'rung', 'bonus', 'finding'] as const).map((topic) => ({ topic, name: '' })),
  publishedScore: undefined,
  locate: () => undefined,
};

export const pinnedIn = (rubrics: readonly RubricFile[], pin: string | undefined): RubricFile | undefined =>
  rubrics.find(({ sha256 }) => sha256 === pin);

type Chosen = Pick<Assessment, 'pin' | 'rubricPin' | 'rubric' | 'basis'>;

/** The rubric that the entry pins or, if it pins none, that `otherPin` does. */
export function chooseRubric({ entry, rubrics, restatement }: Documents, otherPin?: Assessment['pin']): Chosen {
  const value = entry?.value.rubric?.sha256?.toLowerCase();
  const pin = entry && value ? { value, place: entry.place('rubric', 'sha256'), by: 'the entry' } : otherPin;
  const rubricPin = pin?.value;
  const { verdict, blocker } = entry?.value ?? {};
  const pinned = rubricFor(pinnedIn(rubrics, rubricPin), { verdict, blocker: blocker?.kind });
  if (pinned) return { pin, rubricPin, rubric: pinned, basis: 'pinned' };
  if (restates(restatement?.rubric, rubricPin))
    return { pin, rubricPin, rubric: restatement?.rubric, basis: 'auditor' };
  const shipped = shippedRestatement(rubricPin);
  return { pin, rubricPin, rubric: shipped, basis: shipped ? 'shipped' : 'none' };
}

/** A blocker adds no points, so a score can do without it. */
export const isFinished = (open: readonly Part[]): boolean => open.every(({ topic }) => topic === 'blocker');

/** Where the entry and the fallback disagree, the entry wins. */
export function assessEntry(documents: Documents, chosen = chooseRubric(documents), fallback = NOTHING): Assessment {
  const { entry, rubrics, restatement } = documents;
  const { score: enteredScore, ...entered } = judgementIn(entry, chosen.rubric);
  const judgement = { ...fallback.judgement, ...entered };
  const rubric = rubricFor(pinnedIn(rubrics, chosen.rubricPin), judgement) ?? chosen.rubric;
  const open = fallback.open.filter(({ topic }) => topic !== 'score' && !(PARTS[topic] in entered));
  const inEntry = placesIn(entry);
  return {
    ...chosen,
    rubric,
    target: entry?.value.slug?.trim().toLowerCase() || fallback.target,
    judgement,
    open,
    scorecard: rubric && score(rubric, judgement, isFinished(open)),
    publishedScore: enteredScore ?? fallback.publishedScore,
    restatement,
    locate: (topic, name = '') => inEntry(topic, name) ?? fallback.locate(topic, name),
  };
}
