// What a store remembers of the logs that it has pulled. Only by this can it tell that a log was rewritten.
import { toUtf8 } from '../../schema/bytes.ts';
import { type Checkpoint, readCheckpoint } from '../../schema/checkpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { plural } from '../../schema/words.ts';
import type { Store } from '../sqlite/store.ts';
import type { FetchedLog } from './fetch-log.ts';
import type { SiteLog } from './site-log.ts';

interface Row {
  readonly seq: number;
  readonly origin: string;
  readonly checkpoint: string;
}

const lastRow = ({ database }: Store, column: 'origin' | 'source', value: string): Row | undefined =>
  database.get<Row>(`SELECT seq, origin, checkpoint FROM pulled WHERE ${column} = ? ORDER BY seq DESC LIMIT 1`, value);

/** Taken before a site is read: a checkpoint that another pull adds meanwhile may rightly be newer than ours. */
export const pullsSoFar = (store: Store | undefined): number =>
  store?.database.get<{ seq: number | null }>('SELECT max(seq) AS seq FROM pulled')?.seq ?? 0;

export const otherOrigin = (source: string, found: string, expected: string): ProbesealError =>
  new ProbesealError('untrusted', `${source} shows the log ${found}, and not ${expected}`, {
    hint: `A new log can hide all that the old one held. If the publisher confirms the change, add --origin ${found}`,
  });

function rewritten(source: string, log: SiteLog, earlier: Checkpoint, note: string): ProbesealError {
  const entries = plural(earlier.size, 'entry', 'entries');
  const [fault, hint] =
    log.size < earlier.size
      ? [`cut short: it had ${entries} at an earlier pull, and has ${log.size}`, 'Unless this is a stale mirror, ask']
      : [`rewritten: its first ${entries} differ from those of an earlier pull`, 'Ask'];
  return new ProbesealError('untrusted', `the log at ${source} has been ${fault}`, {
    details: ['The publisher signed this earlier checkpoint:', ...note.trimEnd().split('\n')],
    hint: `Nothing was pulled. ${hint} the publisher why, and keep both checkpoints as proof.`,
  });
}

/**
 * Records a verified log, or refuses one that contradicts what the store has seen. Returns the size that the log had
 * before. `vouched` says that the user has named this origin.
 */
export function remember(
  store: Store,
  source: string,
  fetched: FetchedLog,
  pullsBefore: number,
  vouched: boolean,
): number {
  const { log, checkpoint } = fetched;
  return store.database.write(() => {
    const [bySource, byOrigin] = [lastRow(store, 'source', source), lastRow(store, 'origin', log.origin)];
    if (bySource && bySource.origin !== log.origin && !vouched) throw otherOrigin(source, log.origin, bySource.origin);
    const earlier = byOrigin && readCheckpoint({ path: 'a remembered checkpoint', bytes: toUtf8(byOrigin.checkpoint) });
    if (earlier && !log.extends(earlier)) {
      if (byOrigin.seq <= pullsBefore) throw rewritten(source, log, earlier, byOrigin.checkpoint);
      throw new ProbesealError('changed', `another pull of ${log.origin} overtook this one`, {
        hint: 'Run the command again.',
      });
    }
    if (bySource?.checkpoint !== checkpoint) {
      const sql = 'INSERT INTO pulled (origin, source, checkpoint) VALUES (?, ?, ?)';
      store.database.run(sql, log.origin, source, checkpoint);
    }
    return earlier?.size ?? 0;
  });
}
