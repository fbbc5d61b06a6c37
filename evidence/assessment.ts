// Reads from the transcript the parts of a judgement that the entry does not give.
import type { Part } from '../rubric/entry-judgement.ts';
import { boundsOf } from '../rubric/misfits.ts';
import { lookUp } from '../rubric/names.ts';
import type { Rubric } from '../rubric/read.ts';
import type { Judgement } from '../rubric/scorecard.ts';
import {
  assessEntry,
  type Assessment as CoreAssessment,
  chooseRubric,
  type Documents,
  type Fallback,
} from '../verifiers/core/assessment.ts';
import { slugOf } from './target.ts';
import { about, leading, type Statement, type Subject } from './transcript/statement.ts';
import { readStatements } from './transcript/statements.ts';
import type { Transcript } from './transcript/transcript.ts';

export interface Assessment extends CoreAssessment {
  /** The transcript's reason for each rung, bonus and finding, by name. */
  readonly reasons: ReadonlyMap<string, string>;
  /** Every place where the transcript gives part of the judgement. */
  readonly statements: readonly Statement[];
}

interface AssessmentInput extends Documents {
  readonly transcript: Transcript | undefined;
  /** The manifest's `target`. */
  readonly filedAs?: string | undefined;
}

/**
 * Whether the judgement leaves no room for a blocker. If so, a blocker that was inferred from prose was only a mention.
 */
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

/** The statements that leave a topic open, with no other statement to settle it. */
export const gapsIn = (statements: readonly Statement[]): Statement[] =>
  (['verdict', 'blocker', 'rung', 'bonus', 'finding'] satisfies Subject[]).flatMap((topic) =>
    [...leading(statements, topic).values()].filter(({ value }) => value === undefined),
  );

/** The dimensions of which nothing can be read. A transcript may still give them, so they are open and not missing. */
function unstated(statements: readonly Statement[], rubric: Rubric | undefined): Part[] {
  const stated = leading(statements, 'rung');
  return Object.keys(rubric?.dimensions ?? {}).flatMap((name) => (stated.has(name) ? [] : [{ topic: 'rung', name }]));
}

function locator(transcript: Transcript | undefined, statements: readonly Statement[]): Fallback['locate'] {
  const leaders = new Map<Subject, Map<string, Statement>>();
  return (topic, name = '') => {
    if (!leaders.has(topic)) leaders.set(topic, leading(statements, topic));
    const at = leaders.get(topic)?.get(name)?.at;
    return at === undefined ? undefined : transcript?.file.place(at);
  };
}

export function assess(input: AssessmentInput): Assessment {
  const { transcript, filedAs } = input;
  const [pin] = transcript?.rubricPins ?? [];
  const chosen = chooseRubric(input, pin && { ...pin, by: 'the transcript' });
  const statements = transcript ? readStatements(transcript, chosen.rubric) : [];
  return {
    ...assessEntry(input, chosen, {
      target: filedAs ?? (transcript && slugOf(transcript)),
      judgement: judgementOf(statements, chosen.rubric),
      open: [...gapsIn(statements), ...(transcript ? unstated(statements, chosen.rubric) : [])],
      publishedScore: about(statements, 'score').find(({ inferred }) => !inferred)?.value,
      locate: locator(transcript, statements),
    }),
    reasons: new Map(statements.toReversed().flatMap(({ name, reason }) => (reason ? [[name, reason]] : []))),
    statements,
  };
}
