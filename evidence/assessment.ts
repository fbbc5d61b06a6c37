import { type EntryFile, isWholeEntry } from '../rubric/entry.ts';
import { boundsOf } from '../rubric/misfits.ts';
import { lookUp, spell } from '../rubric/names.ts';
import type { Rubric, RubricFile } from '../rubric/read.ts';
import { restates, shippedRestatement } from '../rubric/restatements.ts';
import { score } from '../rubric/score.ts';
import type { Judgement, Scorecard } from '../rubric/scorecard.ts';
import { slugOf } from './target.ts';
import { leading, type Statement, type Subject } from './transcript/statement.ts';
import { readStatements } from './transcript/statements.ts';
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
  /** Every place where the transcript gives part of the judgement. */
  readonly statements: readonly Statement[];
  /** The parts of the judgement that only the transcript could give, and that it leaves open, as a draft does. */
  readonly open: readonly Statement[];
  /** The auditor's restatement, whether or not it could be used. */
  readonly restatement: RubricFile | undefined;
}

interface AssessmentInput {
  readonly transcript: Transcript | undefined;
  readonly entry: EntryFile | undefined;
  readonly rubrics: readonly RubricFile[];
  readonly restatement: RubricFile | undefined;
  /** The manifest's `target`. */
  readonly filedAs?: string | undefined;
}

function chooseRubric({ rubrics, restatement }: AssessmentInput, pin?: string): Pick<Assessment, 'rubric' | 'basis'> {
  const pinned = rubrics.find(({ sha256 }) => sha256 === pin)?.rubric;
  if (pinned) return { rubric: pinned, basis: 'pinned' };
  if (restates(restatement?.rubric, pin)) return { rubric: restatement?.rubric, basis: 'auditor' };
  const shipped = shippedRestatement(pin);
  return { rubric: shipped, basis: shipped ? 'shipped' : 'none' };
}

/**
 * The parts of the judgement that an entry gives. A whole entry gives them all, if only by leaving a list out.
 * One in another shape may use our keys for other things, so a part of it counts only if it is in the rubric's words.
 */
export function judgementIn(
  entry: EntryFile | undefined,
  rubric: Rubric | undefined,
): Partial<Judgement> & { readonly score?: number } {
  const { verdict, blocker, dimensions, bonuses, findings, score } = entry?.value ?? {};
  const counts = (table: Record<string, unknown> | undefined, names: readonly string[]) =>
    !entry?.lacks.length || names.length === 0 || names.some((name) => lookUp(table, name));
  const listed = (table: Rubric['bonuses'], names: readonly string[]) => names.map((name) => spell(table, name));
  const rungs = Object.entries(dimensions ?? {}).map(
    ([name, points]) => [spell(rubric?.dimensions, name), points] as const,
  );
  const judged = {
    ...(verdict !== undefined && counts(rubric?.verdicts, [verdict]) && { verdict: spell(rubric?.verdicts, verdict) }),
    ...(dimensions && counts(rubric?.dimensions, Object.keys(dimensions)) && { rungs: new Map(rungs) }),
  };
  const kind = blocker?.kind;
  return {
    ...(entry && isWholeEntry(entry) && { blocker: undefined, bonuses: [], findings: [] }),
    ...judged,
    ...(kind !== undefined && counts(rubric?.blockers, [kind]) && { blocker: spell(rubric?.blockers, kind) }),
    ...(bonuses && counts(rubric?.bonuses, bonuses) && { bonuses: listed(rubric?.bonuses, bonuses) }),
    ...(findings && counts(rubric?.findings, findings) && { findings: listed(rubric?.findings, findings) }),
    ...(score !== undefined && Object.keys(judged).length > 0 && { score }),
  };
}

/** Then a blocker inferred from prose was only a mention. */
const rulesOutBlocker = (rubric: Rubric, judgement: Judgement): boolean =>
  lookUp(rubric.verdicts, judgement.verdict)?.task_passed === true ||
  [...boundsOf(rubric, judgement)].some(({ topic, holds }) => topic === 'blocker' && holds === false);

function judgementOf(statements: readonly Statement[], rubric: Rubric | undefined): Judgement {
  const granted = (topic: 'bonus' | 'finding') =>
    [...leading(statements, topic).values()].filter(({ value }) => value).map(({ name }) => name);
  const rungs = [...leading(statements, 'rung').values()];
  const verdict = leading(statements, 'verdict').get('')?.value;
  const blocker = leading(statements, 'blocker').get('');
  const judgement: Judgement = {
    verdict,
    blocker: blocker?.value ?? undefined,
    rungs: new Map(rungs.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]))),
    bonuses: granted('bonus'),
    findings: granted('finding'),
  };
  return rubric && blocker?.inferred && rulesOutBlocker(rubric, judgement)
    ? { ...judgement, blocker: undefined }
    : judgement;
}

const PARTS = { verdict: 'verdict', blocker: 'blocker', rung: 'rungs', bonus: 'bonuses', finding: 'findings' } as const;

/** The statements that leave a topic open, with no other statement to settle it. */
export const gapsIn = (statements: readonly Statement[]): Statement[] =>
  (['verdict', 'blocker', 'rung', 'bonus', 'finding'] satisfies Subject[]).flatMap((topic) =>
    [...leading(statements, topic).values()].filter(({ value }) => value === undefined),
  );

/** A blocker adds no points, so a score can do without it. */
export const isFinished = (open: readonly Statement[]): boolean => open.every(({ topic }) => topic === 'blocker');

export function assess(input: AssessmentInput): Assessment {
  const { transcript, entry, restatement } = input;
  const rubricPin = entry?.value.rubric?.sha256?.toLowerCase() ?? transcript?.rubricPins[0]?.value;
  const { rubric, basis } = chooseRubric(input, rubricPin);
  const statements = transcript ? readStatements(transcript, rubric) : [];
  const { score: enteredScore, ...entered } = judgementIn(entry, rubric);
  const judgement = { ...judgementOf(statements, rubric), ...entered };
  const open = gapsIn(statements).filter(({ topic }) => topic !== 'score' && !(PARTS[topic] in entered));
  const slug = entry?.value.slug?.trim().toLowerCase();
  return {
    target: slug || input.filedAs || (transcript && slugOf(transcript)),
    judgement,
    reasons: new Map(statements.toReversed().flatMap(({ name, reason }) => (reason ? [[name, reason]] : []))),
    rubricPin,
    rubric,
    basis,
    scorecard: rubric && score(rubric, judgement, isFinished(open)),
    publishedScore: enteredScore ?? leading(statements, 'score').get('')?.value,
    statements,
    open,
    restatement,
  };
}
