import { LIMITS } from '../../schema/limits.ts';
import type { HeaderRow } from '../transcript/transcript.ts';
import { lifetimeNamed } from './lifetimes.ts';

/** The usual label of each, and then those that stand in for it where it is absent. */
const LABELS = {
  up: [/^(?:first )?sandbox up$/, /^(?:sandbox )?start(?:ed)?(?: time| at)?$/],
  down: [/^(?:last )?sandbox down$/, /^(?:sandbox )?(?:end(?:ed)?|stop(?:ped)?|finished)(?: time| at)?$/],
  wallClock: [/^wall ?clock$/, /^(?:wall ?(?:clock )?time|duration|elapsed(?: time)?)$/],
  date: [/^date$/, /^(?:probe|run) date$/],
};

export type Topic = keyof typeof LABELS;

/** A later row such as "Wall clock (API calls only)" measures something other than the run. */
const isOfTheRun = ({ remark }: HeaderRow, index: number): boolean =>
  index === 0 || /^(?:|last|final|total)$/.test(remark) || lifetimeNamed(remark) !== undefined;

export function rowsAbout(topic: Topic, header: readonly HeaderRow[]): HeaderRow[] {
  const rows = LABELS[topic].map((pattern) => header.filter(({ label }) => pattern.test(label)));
  return (rows.find(({ length }) => length > 0) ?? []).slice(0, LIMITS.lifetimes).filter(isOfTheRun);
}
