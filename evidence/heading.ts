import { formatTime } from '../schema/words.ts';
import type { Run } from './run.ts';

/** Which run it is, and how it was judged. What `show`, `diff` and `history` give opens with this. */
export interface RunHeading {
  readonly run: string;
  readonly target: string | null;
  /** In UTC, to the second. */
  readonly started: string | null;
  readonly verdict: string | null;
  readonly blocker: string | null;
}

export const headingOf = ({ id, timeline: { start }, assessment: { target, judgement } }: Run): RunHeading => ({
  run: id,
  target: target ?? null,
  started: start === undefined ? null : formatTime(start),
  verdict: judgement.verdict ?? null,
  blocker: judgement.blocker ?? null,
});
