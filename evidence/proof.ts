// What each point of a run cites, as `explain` and the page show it.
import type { Citation } from '../rubric/conditions/outcome.ts';
import { foldName, lookUp } from '../rubric/names.ts';
import { rulesIn } from '../rubric/profile/profile.ts';
import { type Ground, groundsOf, type Tested, whatIsStored } from '../verifiers/core/grounds.ts';
import type { CoreRun } from '../verifiers/core/run.ts';

/** One condition, with the stored bytes that decided it. */
export interface Proof extends Pick<Tested, 'source' | 'result'> {
  /** Such as `03-check /price equals "11.08"`. */
  readonly condition: string;
  /** Why it is false, or could not be tested. */
  readonly why: string | null;
  readonly cited: Citation | null;
}

export interface Proofs {
  /** `pass_when`. `null` if there is none, and the verdict needs none. */
  readonly task: readonly Proof[] | null;
  /** What stopped the task. `null` if the verdict needs no such evidence. */
  readonly blocker: readonly Proof[] | null;
  of(topic: 'rung' | 'bonus' | 'finding', name: string): readonly Proof[];
}

const proofOf = (tested: Tested): Proof => ({
  source: tested.source,
  condition: tested.text,
  result: tested.result,
  why: { true: null, false: whatIsStored(tested), unchecked: tested.found }[tested.result],
  cited: tested.cited ?? null,
});

export function proofsOf(run: CoreRun): Proofs {
  const { passWhen, judgements } = groundsOf(run);
  const { rubric, judgement } = run.assessment;
  const keyOf = (topic: Ground['topic'], name: string) => (topic === 'blocker' ? topic : `${topic} ${foldName(name)}`);
  const cited = new Map(judgements.map(({ topic, name, conditions }) => [keyOf(topic, name), conditions.map(proofOf)]));
  const rule = lookUp(rubric?.verdicts, judgement.verdict);
  const blocker = cited.get('blocker') ?? [];
  // Only a rubric can say that a verdict means a stop.
  const isStopped = judgement.blocker !== undefined || (rule !== undefined && !rule.task_passed);
  return {
    task: rule?.task_passed || passWhen.length > 0 ? passWhen.map(proofOf) : null,
    blocker: isStopped || blocker.length > 0 ? blocker : null,
    of: (topic, name) => cited.get(keyOf(topic, name)) ?? [],
  };
}

/** A false condition of the task is no fault where the verdict says that something stopped it. */
export const taskWording = ({ blocker }: Pick<Proofs, 'blocker'>): string =>
  blocker
    ? 'What the task asks for; the verdict says that it was stopped'
    : 'What must hold for the task to have passed';

/** Whether a transcript's reason only repeats the rubric's wording, and so need not be shown beside it. */
export function repeatsWording(reason: string | null | undefined, wording: string | null | undefined): boolean {
  const bare = (text: string | null | undefined) => text?.trimEnd().replace(/\.$/, '').toLowerCase();
  return bare(reason) === bare(wording);
}

/** The profile that a run's files are read through. */
export interface ProfileNote {
  readonly path: string;
  readonly sha256: string;
  /** False for the auditor's own. */
  readonly sealed: boolean;
  /** What it states on its author's word, a clause each. Empty if it only says where things are. */
  readonly rules: readonly string[];
}

export function profileNoteOf({ profile, rubrics }: CoreRun): ProfileNote | null {
  if (!profile) return null;
  const { path, sha256, sealed, value } = profile;
  const hasRules = value.rules !== undefined || rubrics.some(({ rubric, mapped }) => rubric && mapped);
  return { path, sha256, sealed, rules: hasRules ? rulesIn(value) : [] };
}
