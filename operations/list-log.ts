import { toBase64 } from '../schema/bytes.ts';
import type { LogEntry, LoggedEntry } from '../schema/log-entry.ts';
import { type StoreLocation, withStore } from '../store/open.ts';
import { resolveRun } from '../store/sqlite/resolve.ts';
import type { Store } from '../store/sqlite/store.ts';

export interface LogListing {
  readonly origin: string;
  readonly size: number;
  /** In base64, as a checkpoint gives it. */
  readonly root: string;
  readonly entries: readonly (LogEntry & { readonly index: number; readonly target: string | null })[];
}

/** A purge concerns every run that shared the bytes, though its entry names one. */
function concerning(store: Store, run: string): LoggedEntry[] {
  const addition = store.log.additionOf(run);
  return [...(addition ? [addition] : []), ...store.log.find(store.source(run).attachments.corrections)];
}

/** The whole log, or what it says of one run. */
export const listLog = (options: StoreLocation & { readonly run?: string | undefined } = {}): Promise<LogListing> =>
  withStore(options, (store) => {
    const { origin, size, root } = store.log.state();
    const logged =
      options.run === undefined ? store.log.range(0, size) : concerning(store, resolveRun(store, options.run));
    const entries = Array.from(logged, ({ position, entry }) => ({
      index: position,
      ...entry,
      target: store.index.get(entry.run)?.target ?? null,
    }));
    return { origin, size, root: toBase64(root), entries };
  });
