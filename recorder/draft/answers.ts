import { showHidden } from '../../evidence/hidden.ts';
import type { Carried } from './carry.ts';
import { comment, TODO } from './markdown.ts';

/** What a draft writes for one judgement. */
interface Answer {
  readonly value: string;
  /** The reason or, after a TODO, a comment on what changed. It is one line. */
  readonly why: string | undefined;
}

export type Answers = (topic: Carried['topic'], name?: string) => Answer;

/** Such as "was 25, but now false: …". */
export const whatChanged = ({ was, note }: Carried): string => (was === null ? `${note}` : `was ${was}, but ${note}`);

function answerOf(item: Carried | undefined): Answer {
  if (!item) return { value: TODO, why: undefined };
  const { was, state, note } = item;
  if (state === 'open' || was === null) return { value: TODO, why: comment(showHidden(whatChanged(item))) };
  if (state === 'untested') return { value: was, why: comment('As in the earlier run. Nothing tested it.') };
  return { value: showHidden(was), why: note === null ? undefined : showHidden(note) };
}

/** With nothing carried over, every answer is a bare TODO. */
export const answersFrom =
  (carried: readonly Carried[]): Answers =>
  (topic, name = topic) =>
    answerOf(carried.find((item) => item.topic === topic && item.name === name));

export const withWhy = (text: string, why: string | undefined): string => (why ? `${text} ${why}` : text);
