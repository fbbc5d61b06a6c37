import type { Subject } from '../../rubric/entry-judgement.ts';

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
    readonly reason?: string | undefined;
  };
}[S];

export const about = <S extends Subject>(statements: readonly Statement[], topic: S): Statement<S>[] =>
  statements.filter((statement): statement is Statement & Statement<S> => statement.topic === topic);

/** For each name, the statement that speaks for the transcript: its first firm value, else an inferred one, else a gap. */
export function leading<S extends Subject>(statements: readonly Statement[], topic: S): Map<string, Statement<S>> {
  const rank = ({ value, inferred }: Statement<S>) => (value === undefined ? 0 : inferred ? 1 : 2);
  const leaders = new Map<string, Statement<S>>();
  for (const statement of about(statements, topic)) {
    const leader = leaders.get(statement.name);
    if (!leader || rank(statement) > rank(leader)) leaders.set(statement.name, statement);
  }
  return leaders;
}
