import type { Subject } from '../../evidence/transcript/statement.ts';
import type { Manifest } from '../../schema/manifest.ts';
import { listOf } from '../../schema/words.ts';
import type { Findings } from '../check.ts';

export type ClaimFindings = Findings<
  | Subject
  | 'target'
  | 'other-target'
  | 'probe-id'
  | 'published'
  | 'published-edited'
  | 'published-unreadable'
  | 'published-unlisted'
  | 'published-retracted'
  | 'published-unused'
  | 'overspent'
  | 'paid'
  | 'uncapped'
  | 'spent'
  | 'interventions'
  | 'unclear'
  | 'unfinished'
  | 'uncorroborated'
  | 'no-entry'
  | 'entry-lacks'
>;

export const UNFINISHED = 'the transcript is unfinished';
export const CORRECT_ONE =
  'Correct whichever is wrong, pin the transcript again if it changed, and archive the run again.';

/** Why the check is unfinished, if it is. */
export class Gaps {
  readonly #reasons = new Set<string>();
  readonly #doubts = new Set<string>();
  /** In a format 1 run a doubt is only a warning, so that the run keeps the outcome that it was released with. */
  readonly isFormat1: boolean;

  constructor({ version }: Manifest) {
    this.isFormat1 = version === 1;
  }

  add(...reasons: readonly string[]): void {
    for (const reason of reasons) this.#reasons.add(reason);
  }

  /** The transcript seems to contradict something about `subject`, in words too loose to fail the run. */
  doubt(subject: string): void {
    if (!this.isFormat1) this.#doubts.add(subject);
  }

  get reason(): string {
    const doubts = this.#doubts.size > 0 ? [`the transcript is unclear on ${listOf([...this.#doubts], 12)}`] : [];
    return [...this.#reasons, ...doubts].join('; ');
  }
}
