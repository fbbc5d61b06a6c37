// Where a transcript gives its score.

import type { Field } from './fields.ts';
import { leadingNumber, POINTS_END } from './rungs.ts';
import { FIRM, HINT, INFERRED, isPlain, type Statement } from './statement.ts';
import { cellAt, type Document, indexOf, type Text } from './texts.ts';
import { firstSentence, isSupposed, leadAt } from './wording.ts';

export const SCORE_LABELS = ['(?:final |published |overall |total |capped )?score', '(?:final |grand )?total|sum'];

/** A number on its own, which is no maximum. */
const NUMBER = /(?<![\w$€£§#.:-]|(?:\/|out of|\d of) ?)\d{1,9}(?![\w%-]|[.,:]\d)/g;

/**
 * Targets have scores too, so `ours` says whether the field stands with the run's judgement. A total may come before
 * the bonuses or the cap, and so may any one number of several: those are never firm.
 */
export function* fieldScores(field: Field, ours: boolean): Generator<Statement> {
  const { label, cell, lead, remark, opens } = field;
  const sentence = firstSentence(cell.shown).slice(0, 200);
  if (isSupposed(lead) || (/[a-z] $/i.test(lead) && /^[A-Z]/.test(lead.trim().split(' ').at(-1) ?? '') && !opens))
    return;
  const stated = { topic: 'score', name: '', at: cell.start } as const;
  const opening = leadingNumber(sentence);
  const numbers = [...sentence.matchAll(NUMBER)].filter(
    ({ 0: number, index }) =>
      POINTS_END.test(sentence.slice(index + number.length)) || /^ ?[+=→]/.test(sentence.slice(index + number.length)),
  );
  const alone =
    opening &&
    numbers.length === 1 &&
    POINTS_END.test(opening.rest) &&
    !/\b(?:cap|before|raw)/i.test(remark + sentence);
  if (alone && ours && isPlain(field) && label.endsWith('score'))
    return yield { ...stated, value: opening.value, ...FIRM };
  // Of a sum, only what it comes to may be the score.
  const last = numbers.at(-1);
  for (const number of numbers) {
    const isResult =
      (number === last && /(?:[=→]|\b(?:of|at|to|is))\s`?$/.test(sentence.slice(0, number.index))) ||
      (number.index === 0 && opening !== undefined);
    if (isResult)
      yield { ...stated, value: Number(number[0]), ...(ours && (opens || label !== 'total') ? INFERRED : HINT) };
  }
}

/** A number out of the rubric's maximum, as in "59/100", is a total even with no label. */
export function* outOfMax(document: Document, text: Text, max: number | null | undefined): Generator<Field> {
  for (const { 0: words, 1: bound, index } of text.shown.matchAll(
    /(?<![\w./])\d{1,9}(?: ?\/ ?| out of )(\d{1,9})(?![\w/])/g,
  )) {
    const [at, lead] = [indexOf(document, text, index), leadAt(text.shown, index)];
    if (Number(bound) !== max || !(text.kind === 'heading' || /\b(?:scor|total|verdict)/i.test(lead))) continue;
    yield {
      ...text,
      label: 'total',
      remark: '',
      cell: cellAt(document, at, words),
      at,
      link: 'space',
      lead,
      opens: true,
      text,
    };
  }
}
