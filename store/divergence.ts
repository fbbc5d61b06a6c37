import type { LogState } from '../schema/checkpoint.ts';
import { plural } from '../schema/words.ts';

interface Divergence {
  readonly code: 'other-log' | 'cut-short' | 'forked';
  readonly message: string;
  readonly hint: string;
}

const RESTORE =
  'The store may be an old backup or a copy that was added to separately. Restore the one that signed the checkpoint, or rebuild it from its site with "probeseal pull --restore".';

/** How a store's log fails to extend an earlier checkpoint, if it does. `isPrefix` says whether their hashes agree. */
export function divergence(log: Omit<LogState, 'root'>, since: LogState, isPrefix: boolean): Divergence | undefined {
  const entries = (size: number) => plural(size, 'entry', 'entries');
  if (log.origin !== since.origin) {
    const message = `the checkpoint is of the log ${since.origin}, and this store's is ${log.origin}`;
    return { code: 'other-log', message, hint: 'Give a checkpoint of this store, or name the right one with --store.' };
  }
  if (log.size < since.size) {
    const message = `the log has been cut short: it has ${entries(log.size)}, and had ${since.size} at the checkpoint`;
    return { code: 'cut-short', message, hint: RESTORE };
  }
  if (isPrefix) return undefined;
  const message = `the log has been rewritten: at ${entries(since.size)} it differs from the checkpoint`;
  return { code: 'forked', message, hint: RESTORE };
}
