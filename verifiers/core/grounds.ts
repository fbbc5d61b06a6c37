// What each judgement of a run cites, and whether that holds.

import { readConditions } from '../../rubric/conditions/condition.ts';
import { BEYOND_THE_CORE, type Evaluated, evaluator } from '../../rubric/conditions/evaluate.ts';
import type { Citation } from '../../rubric/conditions/outcome.ts';
import type { Keys } from '../../rubric/document/document.ts';
import type { Topic } from '../../rubric/misfits.ts';
import { foldName, lookUp, spell } from '../../rubric/names.ts';
import { isCapturePath } from '../../schema/capture-files.ts';
import { isRecord } from '../../schema/plain-data.ts';
import type { Place } from '../../schema/text.ts';
import { excerpt } from '../../schema/words.ts';
import { pinnedIn } from './assessment.ts';
import type { CoreRun } from './run.ts';
import { lostRecords } from './steps/captures.ts';

/** A condition's outcome, with all its text safe to show. */
export interface Tested extends Evaluated {
  readonly source: 'pass_when' | 'because' | 'requires';
  /** Such as `05-get /sandbox equals false`. */
  readonly text: string;
  readonly place: Place;
}

export interface Ground {
  /** `unknown` is a key of `because` that names nothing in the rubric. */
  readonly topic: Exclude<Topic, 'verdict'> | 'unknown';
  readonly name: string;
  /** False for a bonus that is withheld, and the like: it may cite evidence, and need not. */
  readonly counts: boolean;
  readonly conditions: readonly Tested[];
}

interface Grounds {
  readonly passWhen: readonly Tested[];
  /** Empty in format 1. */
  readonly judgements: readonly Ground[];
}

const SHOWN_AROUND = 160;

function shown(evaluated: Evaluated, source: Tested['source'], { scrub }: CoreRun): Tested {
  const { condition, found, cited } = evaluated;
  const safe = ({ before, text, after, ...place }: Citation): Citation => ({
    ...place,
    before: scrub(before).slice(-SHOWN_AROUND),
    text: excerpt(scrub(text), 400),
    after: scrub(after).slice(0, SHOWN_AROUND),
  });
  return {
    ...evaluated,
    source,
    text: excerpt(scrub(condition.text), 200),
    place: condition.place,
    found: excerpt(scrub(found.slice(0, 4096)), 120),
    cited: cited && safe(cited),
  };
}

function gather(run: CoreRun): Grounds {
  const { rubric, rubricPin, judgement, basis, restatement } = run.assessment;
  const format = run.manifest.version;
  const lacksCaptures = format > 1 && lostRecords(run.captures).length > 0;
  const evaluate = evaluator({ ...run, format, partial: !run.fromTranscript && mayHoldMore(run), lacksCaptures });
  const test = (source: Tested['source'], ...where: Parameters<typeof readConditions>) =>
    readConditions(...where).map((condition) => shown(evaluate(condition), source, run));
  const documents = [run.entry, run.conditions].flatMap((file) => file ?? []);
  const passWhen = documents.flatMap(({ value, document }) =>
    value.pass_when ? test('pass_when', document, ['pass_when']) : [],
  );
  if (format === 1) return { passWhen, judgements: [] };

  const cited = new Map<string, Tested[]>();
  for (const {
    value: { because },
    document,
  } of documents) {
    // Conditions with no judgement to belong to are still tested, under no name.
    const places = isRecord(because)
      ? Object.keys(because).map((key): [string, Keys] => [key, ['because', key]])
      : [['', ['because']] as const];
    for (const [key, keys] of places)
      cited.set(foldName(key), [...(cited.get(foldName(key)) ?? []), ...test('because', document, keys)]);
  }
  const rules = (basis === 'auditor' ? restatement : pinnedIn(run.rubrics, rubricPin))?.document;
  const judgements: Ground[] = [];
  const add = (topic: Ground['topic'], name: string, key: string, rule: Keys | undefined) => {
    const conditions = [
      ...(cited.get(foldName(key)) ?? []),
      ...(rule ? test('requires', rules, [...rule, 'requires']) : []),
    ];
    if (rule || conditions.length > 0) judgements.push({ topic, name, counts: rule !== undefined, conditions });
  };

  const { blocker = '', verdict } = judgement;
  const isStopped = !lookUp(rubric?.verdicts, verdict)?.task_passed || blocker !== '';
  add('blocker', blocker, 'blocker', isStopped ? ['blockers', spell(rubric?.blockers, blocker)] : undefined);
  for (const [name, points] of judgement.rungs) {
    const rung = lookUp(rubric?.dimensions, name)?.rungs.findIndex((each) => each.points === points) ?? -1;
    add('rung', name, name, ['dimensions', spell(rubric?.dimensions, name), 'rungs', rung]);
  }
  for (const [topic, list] of [
    ['bonus', 'bonuses'],
    ['finding', 'findings'],
  ] as const) {
    const counted = judgement[list].map((name) => spell(rubric?.[list], name));
    for (const name of new Set([...counted, ...Object.keys(rubric?.[list] ?? {})]))
      add(topic, name, name, counted.includes(name) ? [list, name] : undefined);
  }
  const known = new Set([
    'blocker',
    ...judgements.filter(({ topic }) => topic !== 'blocker').map(({ name }) => foldName(name)),
  ]);
  for (const key of cited.keys()) if (!known.has(key)) add('unknown', key, key, undefined);
  return { passWhen, judgements };
}

/** Whether a file that the core does not read could describe an exchange. */
const mayHoldMore = ({ steps, files }: CoreRun): boolean =>
  steps.some(({ response }) => !response) ||
  files.some(({ role, path }) => role === 'other' && !isCapturePath(path) && path !== 'recording.json');

const gathered = new WeakMap<CoreRun, Grounds>();

/** Each condition is tested once, however many checks and views ask. */
export function groundsOf(run: CoreRun): Grounds {
  const grounds = gathered.get(run) ?? gather(run);
  gathered.set(run, grounds);
  return grounds;
}

export function describe({ text, result, found }: Tested): string {
  if (result === 'true') return `true: ${text}`;
  return `${result}: ${text} (${result === 'false' ? 'stored: ' : ''}${found})`;
}

export const whatIsStored = ({ found, condition }: Tested): string =>
  found !== 'absent'
    ? `the stored value is ${found}`
    : condition.quote === undefined && (condition.path || condition.header)
      ? 'nothing is stored there'
      : 'the stored body does not say so';

export const allHold = (count: number): string =>
  count === 1 ? 'the one condition holds' : `${count === 2 ? 'both' : `all ${count}`} conditions hold`;

export function hintFor({ profile }: CoreRun, { condition, found, source }: Tested): string {
  if (condition.fault || condition.keyFault) {
    const correct = 'Correct the condition. docs/conditions.md gives its keys.';
    return profile?.value.entries?.some((layout) => source in layout)
      ? `${correct} A profile cannot rename them: to leave the entry as it is, take \`${source}\` out of the profile and write a file of conditions.`
      : correct;
  }
  return found.startsWith(BEYOND_THE_CORE)
    ? 'Audit the run without --core.'
    : "Seal the step's raw response with the run, and test a value in it that is not masked.";
}
