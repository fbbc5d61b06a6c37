/** What a run was judged to deserve: all that the scorer needs beside a rubric. */
export interface Judgement {
  readonly verdict: string | undefined;
  readonly blocker: string | undefined;
  readonly rungs: ReadonlyMap<string, number>;
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
}

export interface RungLine {
  readonly dimension: string;
  /** `null` if the judgement lacks this dimension. */
  readonly points: number | null;
  /** The rubric's wording of this rung. */
  readonly label: string | null;
  /** Lowest first; empty for a dimension that the rubric does not know. */
  readonly ladder: readonly { readonly points: number; readonly label: string | null }[];
}

export interface AdjustmentLine {
  readonly id: string;
  /** `null` if the rubric does not say. Never negative: a finding's points are subtracted. */
  readonly points: number | null;
  readonly label: string | null;
}

/** A score with its arithmetic, as plain data. `null` stands for a number that cannot be known. */
export interface Scorecard {
  readonly rungs: readonly RungLine[];
  readonly bonuses: readonly AdjustmentLine[];
  readonly findings: readonly AdjustmentLine[];
  readonly rungTotal: number | null;
  /** Rungs + bonuses − findings, before any bound. */
  readonly raw: number | null;
  readonly max: number | null;
  /** The verdict's cap; `null` too if it has none. */
  readonly cap: number | null;
  readonly total: number | null;
  readonly band: string | null;
  /** Such as "58 + 3 = 61, capped at 59". */
  readonly arithmetic: string;
}
