// The only ways to take something back. Each is a leaf of the log, and neither changes a run id.
import type { Correction, LoggedEntry } from '../../schema/log-entry.ts';
import { deriveIndexRow } from './index-row.ts';
import type { IndexRow } from './run-index.ts';
import type { Store } from './store.ts';

export type Corrected<Entry extends Correction> = Entry & {
  /** The entry's place in the log. */
  readonly index: number;
  /** False if the log held this correction already: a command that was cut off can safely be run again. */
  readonly added: boolean;
};

interface Scope<Entry extends Correction> {
  /** The runs whose audits the correction changes. */
  affected(): readonly string[];
  /** An entry of the log that says the same. */
  earlier(): LoggedEntry<Entry> | undefined;
  /** The place that the entry must take, when a log is being restored. */
  readonly position?: number;
}

/**
 * Logs a correction, and renews the index rows that it changes, in one transaction. The audits that make those rows
 * are too slow to hold the lock for, so they start again if another command has touched the same runs meanwhile.
 */
export async function correct<Entry extends Correction>(
  store: Store,
  entry: Entry,
  { affected, earlier, position }: Scope<Entry>,
): Promise<Corrected<Entry>> {
  const { database, log, objects, index } = store;
  const situation = () =>
    JSON.stringify([log.purges().length, affected().map((run) => [run, log.retractionsOf(run).length])]);
  for (;;) {
    const before = situation();
    const rows: IndexRow[] = [];
    for (const id of affected()) rows.push(await deriveIndexRow(store.source(id, [entry])));
    const commit = () =>
      database.write(() => {
        if (situation() !== before) return undefined;
        const held = earlier();
        const logged = held ?? { position: log.append(entry, position), entry };
        for (const row of rows) index.put(row);
        if (entry.kind === 'purge') {
          objects.erase(entry.sha256);
          index.rewrite();
        }
        return { ...logged.entry, index: logged.position, added: !held };
      });
    const corrected = objects.changingFiles(entry.kind === 'purge' ? [entry.sha256] : [], commit);
    if (corrected) return corrected;
  }
}
