import type { Outcome } from '../schema/report.ts';

export const EXIT = {
  ok: 0,
  /** Failed, a secret or damage found, or runs differ. */
  found: 1,
  couldNotRun: 2,
  incomplete: 3,
} as const;

export const exitFor = (outcome: Outcome): number =>
  ({ verified: EXIT.ok, failed: EXIT.found, incomplete: EXIT.incomplete })[outcome];
