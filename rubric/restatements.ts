import type { Rubric } from './read.ts';
import partial from './shipped/partial-restatement.json' with { type: 'json' };

const SHIPPED: readonly Rubric[] = [partial];

export const restates = (rubric: Rubric | undefined, sha256: string | undefined): boolean =>
  sha256 !== undefined && rubric?.restates?.toLowerCase() === sha256;

/** The restatement that ships with probeseal for the rubric with this digest. */
export const shippedRestatement = (sha256: string | undefined): Rubric | undefined =>
  SHIPPED.find((rubric) => restates(rubric, sha256));
