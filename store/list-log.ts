import type { LogState } from '../schema/checkpoint.ts';
import type { LogEntry } from '../schema/log-entry.ts';
import type { LoggedEntry } from './log.ts';
import { resolveRun } from './resolve.ts';
import type { Store } from './store.ts';

export interface LogListing extends LogState {
  readonly entries: readonly (LogEntry & { readonly index: number; readonly target: string | null })[];
}

/** A purge concerns every run that shared the bytes, though its entry names one. */
function concerning(store: Store, run: string): LoggedEntry[] {
  const addition = store.log.additionOf(run);
  return [...(addition ? [addition] : []), ...store.log.find(store.source(run).attachments.corrections)];
}

/** The whole log, or what it says of one run. */
export function listLog(store: Store, reference?: string): LogListing {
  const state = store.log.state();
  const logged =
    reference === undefined ? store.log.range(0, state.size) : concerning(store, resolveRun(store, reference));
  const entries = Array.from(logged, ({ position, entry }) => ({
    index: position,
    ...entry,
    target: store.index.get(entry.run)?.target ?? null,
  }));
  return { ...state, entries };
}
