import { parseRunId } from '../../schema/cid.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { listOf, plural } from '../../schema/words.ts';
import type { Store } from './store.ts';

const FORMS =
  'RUN is a run id or a unique prefix, SLUG@latest or SLUG@prev; a command that only reads also takes a path.';

function byPosition(store: Store, target: string, back: number): string {
  const runs = store.index.latest(target, back + 1);
  const run = runs[back]?.run;
  if (run) return run;
  const message =
    runs.length === 0
      ? `the store has no run of "${target}" that is not retracted`
      : `the store has only ${plural(runs.length, 'run')} of "${target}", not counting retracted or repeated ones`;
  throw new ProbesealError('not-found', message, { hint: 'See "probeseal list".' });
}

/** The id of the stored run that `reference` names. */
export function resolveRun(store: Store, reference: string): string {
  const [, target, position] = /^(.+)@(latest|prev)$/i.exec(reference) ?? [];
  if (target) return byPosition(store, target, position?.toLowerCase() === 'prev' ? 1 : 0);

  const prefix = parseRunId(reference) ?? reference.toLowerCase().replace(/…$/, '');
  const sql = 'SELECT run FROM runs WHERE run >= ? AND run < ? ORDER BY run LIMIT 4';
  const matches = prefix ? store.database.all<{ run: string }>(sql, prefix, `${prefix}~`).map(({ run }) => run) : [];
  const [only] = matches;
  if (only && matches.length === 1) return only;
  if (only) {
    throw new ProbesealError(
      'ambiguous',
      `"${reference}" begins the ids of several runs, such as ${listOf(matches.slice(0, 2))}`,
      {
        hint: 'Give more of the id.',
      },
    );
  }
  const isTarget = store.index.latest(reference, 1).length > 0;
  throw new ProbesealError('not-found', `"${reference}" is not a file, a folder or a run in the store`, {
    hint: isTarget ? `For that target's latest run, write ${reference}@latest.` : FORMS,
  });
}
