import type { Subject } from '../../rubric/entry-judgement.ts';
import type { Field } from './fields.ts';
import { isSupposed, isTestRun } from './wording.ts';

interface Values {
  verdict: string;
  /** `null` for "none". */
  blocker: string | null;
  rung: number;
  /** Awarded or withheld. */
  bonus: boolean;
  /** Recorded or not found. */
  finding: boolean;
  score: number;
}

export type { Subject };

/** One place where a transcript gives part of its judgement. */
export type Statement<S extends Subject = Subject> = {
  [Each in S]: {
    readonly topic: Each;
    /** The dimension, bonus or finding, spelled as the rubric does; otherwise empty. */
    readonly name: string;
    /** Absent if the place holds a placeholder, or words that give no value. */
    readonly value: Values[Each] | undefined;
    /** An index into the transcript's text. */
    readonly at: number;
    /** The value is inferred from prose that might only mention it, so it can never fail a run. */
    readonly inferred?: boolean;
    /** Weaker still: the words can confirm an entry that says the same, and count for nothing otherwise. */
    readonly hint?: boolean;
    /**
     * It is stated plainly, but the rubric lacks its name, so it may be about something else. It counts as firm only in
     * a format 1 run.
     */
    readonly stray?: boolean;
    readonly reason?: string | undefined;
  };
}[S];

const PART = /\b(?:run|attempt|lifetime) #?\d/i;

export const FIRM = {};
export const INFERRED = { inferred: true };
export const HINT = { inferred: true, hint: true };
export const STRAY = { ...HINT, stray: true };

/** Whether its remark or a heading above it ties a field to one part of the run, or to another run: "Verdict (gate)". */
export const isElsewhere = ({ remark, headings }: Field): boolean =>
  [remark, ...headings.slice(1)].some((words) => isSupposed(words) || isTestRun(words) || PART.test(words));

/** Whether a field is the author's own, direct statement about this run. Only such a one can make a firm statement. */
export const isPlain = (field: Field): boolean =>
  field.opens && !field.aside && field.link !== 'was' && !isElsewhere(field);

export const about = <S extends Subject>(statements: readonly Statement[], topic: S): Statement<S>[] =>
  statements.filter((statement): statement is Statement & Statement<S> => statement.topic === topic);

/**
 * For each name, the statement that is taken as the transcript's: its first firm value, else an inferred one, else a
 * gap.
 */
export function leading<S extends Subject>(statements: readonly Statement[], topic: S): Map<string, Statement<S>> {
  const rank = ({ value, inferred }: Statement<S>) => (value === undefined ? 0 : inferred ? 1 : 2);
  const leaders = new Map<string, Statement<S>>();
  for (const statement of about(statements, topic)) {
    const leader = leaders.get(statement.name);
    if (statement.hint) continue;
    if (!leader || rank(statement) > rank(leader)) leaders.set(statement.name, statement);
  }
  return leaders;
}
