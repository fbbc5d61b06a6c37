import type { Place } from '../schema/text.ts';
import { valueAt } from './document/document.ts';
import { type Entry, type EntryFile, isWholeEntry } from './entry.ts';
import type { Topic } from './misfits.ts';
import { foldName, lookUp, spell } from './names.ts';
import type { Rubric } from './read.ts';
import type { Judgement } from './scorecard.ts';

export type Subject = Topic | 'score';

/** One part of a judgement. `name` is a dimension's, a bonus's or a finding's, and otherwise empty. */
export interface Part {
  readonly topic: Subject;
  readonly name: string;
}

/**
 * The parts of the judgement that an entry gives. A complete entry gives them all: a list that it leaves out is empty.
 * An entry in another shape may use our keys for other things, so a part of it counts only if it uses the rubric's
 * names.
 */
export function judgementIn(
  entry: EntryFile | undefined,
  rubric: Rubric | undefined,
): Partial<Judgement> & { readonly score?: number } {
  const { verdict, blocker, dimensions, bonuses, findings, score } = entry?.value ?? {};
  const counts = (key: keyof Entry, table: Record<string, unknown> | undefined, names: readonly string[]) =>
    !entry?.isForeign(key) || names.length === 0 || names.some((name) => lookUp(table, name));
  const listed = (table: Rubric['bonuses'], names: readonly string[]) => names.map((name) => spell(table, name));
  const rungs = Object.entries(dimensions ?? {}).map(
    ([name, points]) => [spell(rubric?.dimensions, name), points] as const,
  );
  const judged = {
    ...(verdict !== undefined &&
      counts('verdict', rubric?.verdicts, [verdict]) && { verdict: spell(rubric?.verdicts, verdict) }),
    ...(dimensions && counts('dimensions', rubric?.dimensions, Object.keys(dimensions)) && { rungs: new Map(rungs) }),
  };
  const kind = blocker?.kind;
  return {
    ...(entry &&
      isWholeEntry(entry) && { ...(entry.keepsBlocker && { blocker: undefined }), bonuses: [], findings: [] }),
    ...judged,
    ...(kind !== undefined &&
      counts('blocker', rubric?.blockers, [kind]) && { blocker: spell(rubric?.blockers, kind) }),
    ...(bonuses && counts('bonuses', rubric?.bonuses, bonuses) && { bonuses: listed(rubric?.bonuses, bonuses) }),
    ...(findings && counts('findings', rubric?.findings, findings) && { findings: listed(rubric?.findings, findings) }),
    ...(score !== undefined && Object.keys(judged).length > 0 && { score }),
  };
}

const KEYS = {
  verdict: 'verdict',
  blocker: 'blocker',
  rung: 'dimensions',
  bonus: 'bonuses',
  finding: 'findings',
  score: 'score',
} as const;

/** Finds where an entry gives a part of the judgement, if it speaks of that topic at all. */
export function placesIn(entry: EntryFile | undefined): (topic: Subject, name: string) => Place | undefined {
  const indexes = new Map<Subject, Map<string, string>>();
  return (topic, name) => {
    const given = valueAt(entry?.value, [KEYS[topic]]);
    if (given === undefined) return undefined;
    if (!indexes.has(topic)) {
      const members = Object.entries(typeof given === 'object' && given ? given : {});
      indexes.set(
        topic,
        new Map(members.map(([at, item]) => [foldName(Array.isArray(given) ? String(item) : at), at])),
      );
    }
    return entry?.place(KEYS[topic], indexes.get(topic)?.get(foldName(name)) ?? '');
  };
}
