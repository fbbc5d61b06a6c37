import { ProbesealError } from '../schema/errors.ts';
import { type LoggedEntry, type Retraction, retractionIn } from '../schema/log-entry.ts';
import { formatTime, shortId } from '../schema/words.ts';
import { type StoreLocation, withStore } from '../store/open.ts';
import { type Corrected, correct } from '../store/sqlite/corrections.ts';
import { resolveRun } from '../store/sqlite/resolve.ts';
import type { Store } from '../store/sqlite/store.ts';
import { checkReason } from './common/reason.ts';

export interface RetractOptions extends StoreLocation {
  readonly reason: string;
  /** A stored run that takes this one's place. */
  readonly supersededBy?: string | undefined;
}

/** A retracted run cannot be a successor, so a chain of successors never loops. */
function successorOf(store: Store, run: string, reference: string): string {
  const successor = resolveRun(store, reference);
  const retracted = retractionIn(store.source(successor).attachments.corrections);
  if (successor !== run && !retracted) return successor;
  const cause = retracted ? 'is retracted, so it cannot supersede another' : 'cannot supersede itself';
  throw new ProbesealError('usage', `run ${shortId(successor)} ${cause}`, {
    hint: 'Name another stored run, or leave out --superseded-by.',
  });
}

/** Withdraws a run's verdict and keeps its evidence. A later retraction may add a successor, or a better reason. */
export const retractRun = (reference: string, options: RetractOptions): Promise<Corrected<Retraction>> =>
  withStore(options, (store) => {
    const { reason } = options;
    checkReason(reason);
    const run = resolveRun(store, reference);
    const supersededBy = options.supersededBy === undefined ? undefined : successorOf(store, run, options.supersededBy);
    const time = formatTime(Date.now());
    const retraction: Retraction = { kind: 'retract', run, time, reason, ...(supersededBy && { supersededBy }) };
    const isSame = ({ entry }: LoggedEntry<Retraction>) =>
      entry.reason === reason && entry.supersededBy === supersededBy;
    return correct(store, retraction, {
      affected: () => [run],
      earlier: () => store.log.retractionsOf(run).find(isSame),
    });
  });
