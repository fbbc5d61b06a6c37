// Where a transcript gives its score.

import { eachMatch } from '../../secrets/patterns.ts';
import type { Field } from './fields.ts';
import { leadingNumber, numbersIn, POINTS_END } from './points.ts';
import { FIRM, HINT, INFERRED, isElsewhere, isPlain, type Statement } from './statement.ts';
import { cellAt, type Document, indexOf, type Text } from './texts.ts';
import type { Vocabulary } from './vocabulary.ts';
import { firstSentence, isSupposed, leadAt } from './wording.ts';

export const SCORE_LABELS = ['(?:final |published |overall |total |capped )?score', '(?:final |grand )?total|sum'];

/** "Risk score" is another kind of score, and "a score" or "the score" may be the run's. */
const OTHER_SCORE = /\b(?!(?:an?|the|our|my|its|and|so)\s$)[a-z]+\s$/i;

/**
 * Targets have scores too, so `ours` says whether the field stands with the run's judgement. A total may come before
 * the bonuses or the cap, and so may any one number of several: those are never firm.
 */
export function* fieldScores(field: Field, ours: boolean): Generator<Statement> {
  const { label, cell, lead, remark, opens } = field;
  const sentence = firstSentence(cell.shown).slice(0, 200);
  const stated = { topic: 'score', name: '', at: cell.start } as const;
  const numbers = numbersIn(sentence).filter(({ after }) => POINTS_END.test(after) || /^ ?[+=→]/.test(after));
  const opening = leadingNumber(sentence);
  const alone =
    numbers.length === 1 && numbers[0]?.value === opening?.value && !/cap|before|raw/i.test(remark + sentence);
  if (alone && ours && isPlain(field) && label.endsWith('score'))
    return yield { ...stated, value: opening?.value, ...FIRM };
  const likely =
    ours && !isSupposed(lead) && !isElsewhere(field) && (opens || (label !== 'total' && !OTHER_SCORE.test(lead)));
  // In "20 + 30 + 9 = 59" or "59 (20 + 30 + 9)", only the result may be the score.
  for (const [index, { value, before }] of numbers.entries()) {
    const isResult = index === numbers.length - 1 && /(?:[=→]|\b(?:of|at|to|is))\s`?$/.test(before);
    if (isResult || (index === 0 && opening)) yield { ...stated, value, ...(likely ? INFERRED : HINT) };
  }
}

const OUT_OF = /(?<![\w./])\d{1,9}(?: ?\/ ?| out of )(\d{1,9})(?![\w/])/g;

/** A number out of the rubric's maximum, as in "59/100", is a total if it is in a heading, or follows a verdict or such a word. */
export function* outOfMax(document: Document, text: Text, { rubric, verdict }: Vocabulary): Generator<Field> {
  for (const { 0: words, 1: bound, index } of eachMatch(OUT_OF, text.shown)) {
    if (Number(bound) !== rubric?.max) continue;
    const at = indexOf(document, text, index);
    const lead = leadAt(text.shown, index);
    const followsVerdict = [...verdict.within(lead)].some(({ after }) => !/[a-z\d]/i.test(after));
    if (!(text.kind === 'heading' || followsVerdict || /\b(?:scor|total|verdict)/i.test(lead))) continue;
    const cell = cellAt(document, at, words);
    yield {
      ...text,
      label: 'total',
      remark: '',
      cell,
      at,
      link: 'space',
      lead,
      valueIsBelow: false,
      opens: true,
      text,
    };
  }
}
