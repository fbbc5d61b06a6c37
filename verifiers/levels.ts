import { type AuditReport, LEVELS, type Level, type Outcome } from '../schema/report.ts';

/** A run's outcome, and what its verdict rests on. */
export interface OutcomeAndLevel {
  readonly outcome: Outcome;
  /** `null` unless the checks pass. */
  readonly level: Level | null;
  /** What the level means for this run, and so what would raise it. It follows the word "verified". */
  readonly meaning: string | null;
}

export const outcomeAndLevelOf = ({ outcome, level, grounds }: AuditReport): OutcomeAndLevel => ({
  outcome,
  level,
  meaning: grounds.meaning,
});

/** For a table, which has no room for each run's own meaning. */
export const LEVEL_MEANINGS: Record<Level, string> = {
  stated: "on the operator's word; evidence cited for every point would raise it",
  evidenced: "every point cites stored bytes; a capture of the target's traffic would raise it",
  recorded: "the cited bytes were captured out of the probe's reach; no trusted notary vouches for them",
  notarised: 'a notary that the auditor trusts signed those captures',
};

/** The levels that these runs have, lowest first. */
export const levelsIn = (runs: readonly { readonly level?: Level | null }[]): Level[] =>
  LEVELS.filter((level) => runs.some((run) => run.level === level));

/** The level of a record that gives none, as those of probeseal 1.0 do. */
export const levelOfFormat1 = (outcome: Outcome): Level | null => (outcome === 'verified' ? 'stated' : null);
