// Judges a new probe by an earlier run: each judgement is carried over if its conditions hold on the new evidence.
import { stepsAskedBy } from '../../evidence/load.ts';
import type { Run } from '../../evidence/run.ts';
import { readTraffic } from '../../evidence/steps/steps.ts';
import { isPlaceholder } from '../../rubric/claim.ts';
import { foldName, lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { listOf } from '../../schema/words.ts';
import { describe, type Ground, groundsOf, type Tested } from '../../verifiers/core/grounds.ts';
import type { CoreRun } from '../../verifiers/core/run.ts';
import { checkTask } from '../../verifiers/core/task.ts';
import { asksForBlocker, type Scorable } from './rubric.ts';
import type { Subject } from './subject.ts';

/** What becomes of one judgement of the earlier run. */
export interface Carried {
  readonly topic: 'verdict' | 'blocker' | 'rung' | 'bonus' | 'finding';
  /** A dimension, bonus or finding; otherwise the topic. */
  readonly name: string;
  /** The earlier judgement as a transcript gives it, such as `25` or `awarded`. */
  readonly was: string | null;
  /** `untested` is a bonus or finding that stays off: it claims nothing, and so cites nothing. */
  readonly state: 'carried' | 'untested' | 'open';
  /** The earlier reason if it is carried, and what changed if it is open. */
  readonly note: string | null;
}

const ANSWERS = { bonus: ['withheld', 'awarded'], finding: ['not found', 'recorded'] } as const;
const LISTS = { bonus: 'bonuses', finding: 'findings' } as const;
const UNCITED = 'it cited no evidence';

const allTrue = (conditions: readonly Tested[]): boolean =>
  conditions.length > 0 && conditions.every(({ result }) => result === 'true');

/** Why a judgement cannot be carried over: it has no conditions, or one of them does not hold. */
function objectionTo(conditions: readonly Tested[]): string | undefined {
  if (conditions.length === 0) return UNCITED;
  const broken = conditions.filter(({ result }) => result !== 'true');
  return broken.length > 0 ? `now ${listOf(broken.map(describe), 3)}` : undefined;
}

/** The earlier run's judgement and conditions, with the new probe's evidence and rubric. */
function trialOf(earlier: Run, { run, probe }: Subject, rubric: Scorable): CoreRun {
  return {
    ...run,
    // A bare body with no number is a step only once a condition names it.
    ...readTraffic(undefined, run.files, stepsAskedBy(earlier.entry, earlier.conditions)),
    entry: earlier.entry,
    conditions: earlier.conditions,
    rubrics: [rubric],
    assessment: { ...earlier.assessment, rubric: rubric.rubric, rubricPin: rubric.sha256, basis: 'pinned' },
    fromTranscript: { interventions: undefined, mode: probe.mode },
  };
}

function conditionsOf(run: CoreRun, topic: Ground['topic'], name?: string): readonly Tested[] {
  const isIt = (ground: Ground) => ground.topic === topic && (!name || foldName(ground.name) === foldName(name));
  return groundsOf(run).judgements.find(isIt)?.conditions ?? [];
}

/**
 * A judgement carries over to another rubric only if that rubric offers it in the same words. Returns the reason if
 * not.
 */
function reworded(earlier: Run, trial: CoreRun, find: (rubric?: Rubric) => { label?: string } | undefined) {
  const [before, now] = [find(earlier.assessment.rubric), find(trial.assessment.rubric)];
  if (!now) return 'this rubric does not offer that';
  return before?.label === now.label ? undefined : "the rubric's wording differs";
}

function objectionToVerdict(earlier: Run, trial: CoreRun): string | undefined {
  const { verdict, blocker } = earlier.assessment.judgement;
  const { passWhen } = groundsOf(trial);
  const unfit =
    reworded(earlier, trial, (rubric) => lookUp(rubric?.verdicts, verdict)) ??
    (blocker && reworded(earlier, trial, (rubric) => lookUp(rubric?.blockers, blocker)));
  if (unfit) return unfit;
  const stopped = objectionTo(conditionsOf(trial, 'blocker'));
  if (!lookUp(trial.assessment.rubric?.verdicts, verdict)?.task_passed) {
    const passesNow = allTrue(passWhen) && !allTrue(groundsOf(earlier).passWhen);
    return passesNow ? 'now every condition of pass_when holds' : stopped;
  }
  const { status, summary } = checkTask(trial, {});
  return objectionTo(passWhen) ?? (status === 'pass' ? undefined : summary) ?? (blocker ? stopped : undefined);
}

/** One item for the verdict, the blocker, and each dimension, bonus and finding of `rubric`. */
export function carryOver(earlier: Run, subject: Subject, file: Scorable): Carried[] {
  const { rubric } = file;
  const trial = trialOf(earlier, subject, file);
  const { judgement, reasons, rubric: before } = earlier.assessment;
  const item = (topic: Carried['topic'], name: string, was: string | undefined, objection?: string): Carried => {
    if (was === undefined) return { topic, name, was: null, state: 'open', note: 'it was not judged' };
    if (objection) return { topic, name, was, state: 'open', note: objection };
    const reason = topic === 'verdict' || topic === 'blocker' ? undefined : reasons.get(name);
    return { topic, name, was, state: 'carried', note: reason && !isPlaceholder(reason) ? reason : null };
  };

  const ofVerdict = objectionToVerdict(earlier, trial);
  const verdict = [
    item('verdict', 'verdict', judgement.verdict, ofVerdict),
    ...(asksForBlocker(file, subject.run.profile)
      ? [item('blocker', 'blocker', judgement.verdict && (judgement.blocker ?? 'none'), ofVerdict)]
      : []),
  ];
  const rungs = Object.keys(rubric.dimensions).map((name) => {
    const points = judgement.rungs.get(spell(before?.dimensions, name));
    const rung = (of?: Rubric) => lookUp(of?.dimensions, name)?.rungs.find((each) => each.points === points);
    const objection = reworded(earlier, trial, rung) ?? objectionTo(conditionsOf(trial, 'rung', name));
    return item('rung', name, points?.toString(), objection);
  });
  const adjustments = (['bonus', 'finding'] as const).flatMap((topic) =>
    Object.keys(rubric[LISTS[topic]] ?? {}).map((name) => {
      const rule = (of?: Rubric) => lookUp(of?.[LISTS[topic]], name);
      const counted = judgement[LISTS[topic]].some((other) => foldName(other) === foldName(name));
      const objection = reworded(earlier, trial, rule) ?? objectionTo(conditionsOf(trial, topic, name));
      const made = item(topic, name, rule(before) && ANSWERS[topic][counted ? 1 : 0], objection);
      return { made, claimsNothing: !counted && made.note === UNCITED };
    }),
  );

  // If no other judgement carries over, the bonuses and findings that the earlier run left off do not carry over
  // either.
  const anyCarried = [...verdict, ...rungs, ...adjustments.map(({ made }) => made)].some(
    ({ state }) => state === 'carried',
  );
  return [
    ...verdict,
    ...rungs,
    ...adjustments.map(
      ({ made, claimsNothing }): Carried =>
        anyCarried && claimsNothing ? { ...made, state: 'untested', note: null } : made,
    ),
  ];
}
