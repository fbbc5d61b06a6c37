// The result of a diff, as plain data. docs/diff.md describes every key.

import type { RunHeading } from '../evidence/heading.ts';
import type { OutcomeAndLevel } from '../verifiers/levels.ts';

export type Plain = null | boolean | number | string | readonly Plain[] | { readonly [key: string]: Plain };

/** In the order in which a diff lists them. */
export const CHANGE_KINDS = [
  'verdict',
  'blocker',
  'score',
  'level',
  'rubric',
  'profile',
  'rung',
  'bonus',
  'finding',
  'task',
  'step',
  'status',
  'header',
  'body',
  'egress',
] as const;

/** The subject of a change of kind `score` that is only in what a run claims. */
export const PUBLISHED_SCORE = 'published score';

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** Why a difference was set aside. `option` is the user's own `ignore`. */
export type NoiseRule = 'id' | 'time' | 'mask' | 'cookie' | 'counter' | 'latency' | 'transport' | 'option';

export interface Sides<T> {
  readonly from: T;
  readonly to: T;
}

export interface Change extends Sides<Plain> {
  readonly kind: ChangeKind;
  readonly subject: string;
  /** Tells an absent value, which is given as `null`, from a JSON null. */
  readonly how: 'added' | 'removed' | 'changed' | 'reordered';
  /** The label of each step that shows this change, in the second run if it has the step. */
  readonly steps?: readonly string[];
  /** The file, unless the change is in a step's own body. */
  readonly file?: string;
  /** Where in a JSON body, or on which line of a text; for a stream, both. In the second run, unless the value was removed. */
  readonly pointer?: string;
  readonly line?: number;
  /** The values are the sha256 of two files that cannot be compared as text. */
  readonly digests?: true;
  /** A value that holds a number too exact for a double, as JSON text. `from` or `to` has that number as a string. */
  readonly exact?: Sides<string | null>;
  /** What each run's rubric says of its value, and the reason that each transcript gives. */
  readonly wording?: Sides<string | null>;
  readonly reasons?: Sides<string | null>;
}

export interface Ignored extends Change {
  readonly rule: NoiseRule;
}

export interface RunSummary extends RunHeading, OutcomeAndLevel {
  /** The sha256 of the profile that the run is read through. */
  readonly profile: string | null;
  /** The recomputed score or, failing that, the published one. */
  readonly score: number | null;
  /** The score that the run claims. */
  readonly published: number | null;
  readonly rungs: number | null;
  /** Rungs + bonuses − findings, before any cap. */
  readonly raw: number | null;
  readonly band: string | null;
  /** Such as "58 + 3 = 61, capped at 59". */
  readonly arithmetic: string | null;
}

export interface ScorePart {
  /** `bound` is the verdict's cap, the rubric's maximum or zero. */
  readonly kind: 'rung' | 'bonus' | 'finding' | 'bound';
  readonly subject: string;
  /** `null` if the rubric does not say. */
  readonly points: number | null;
}

export type ScoreSplit =
  /** `target` is the move with both runs scored by the rubric `under`; `rubric` is the rest. */
  { readonly target: number; readonly rubric: number; readonly under: string } | { readonly impossible: string };

export interface ScoreMove {
  /** `null` if either score is unknown. */
  readonly points: number | null;
  /** If both scores could be recomputed, these add up to `points`. */
  readonly parts: readonly ScorePart[];
  /** `null` unless the rubrics differ. */
  readonly split: ScoreSplit | null;
}

/** How many changes, and how much noise of each rule. */
export type Unlisted = { readonly [Key in NoiseRule | 'changes']?: number };

export interface RunDiff extends Sides<RunSummary> {
  readonly changes: readonly Change[];
  readonly score: ScoreMove;
  /** A sentence for a worse verdict, for a lower score and for each newly contacted host. */
  readonly regressions: readonly string[];
  /** Damage that `force` passed over. Nothing damaged is compared. */
  readonly damage: readonly string[];
  /** Reasons to distrust a run or the comparison, such as a retraction. */
  readonly warnings: readonly string[];
  /** What could not be compared, and why. */
  readonly uncompared: readonly string[];
  readonly ignored: readonly Ignored[];
  /** What `changes` and `ignored` leave out, of a body that differs in very many places. */
  readonly unlisted: Unlisted;
}

export interface DiffRules {
  /** Compare runs of different targets, and what is intact of a damaged run. */
  readonly force?: boolean | undefined;
  /** JSON Pointers and header names to set aside, and ones never to set aside. `keep` wins. */
  readonly ignore?: readonly string[] | undefined;
  readonly keep?: readonly string[] | undefined;
}
