// The set phrases in which a transcript's prose gives a judgement. Anything looser is a mention, and is not read.

import { isPlaceholder } from '../../rubric/claim.ts';
import { lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { isMention, type Passage } from './passages.ts';
import type { Statement } from './statement.ts';

export const GAP = String.raw`\s{0,12}`;
const NAME = String.raw`[\p{L}\d](?:[\p{L}\d_.-]{0,78}[\p{L}\d])?(?![\p{L}\d_-])`;
export const IS = String.raw`${GAP}(?:[:=→—–]|-{1,2}>?|is\b)?${GAP}`;
export const VALUE = String.raw`(?:\x60(?<quoted>[^\x60]{1,80})\x60|(?<bare>${NAME}))`;

export const pattern = (source: string) => new RegExp(source, 'giu');
const VERDICT = pattern(String.raw`\b(?<lead>why\s+the\s+|(?:final|overall)\s+)?verdict\b${IS}${VALUE}`);
const SCORE = pattern(
  String.raw`(?<=(?:^|[.!?)\x60>-])${GAP})(?:(?:final|published)\s+)?score\b${IS}\x60?(?<bare>\d{1,9})(?:\s?/\s?\d{1,9})?\x60?`,
);
const PLACEMENT = pattern(String.raw`\brubric\s+placement\b(?:[^.]|\.\S){1,300}`);
const PLACED_RUNG = pattern(String.raw`\x60(?<name>${NAME}):\s{0,4}(?<bare>\d{1,9})\x60`);

/** The sentence stops, or turns to its reasons. */
const VERDICT_END = /^\s{0,12}(?:[.;,:()—–#]|-{1,3}\s|$|(?:because|since)\b|(?:Score|Bonus|Blocker|Finding)\b)/i;
/** It goes on to particulars. With a verb of its own, the sentence is about the verdict and does not give it. */
const PARTICULARS =
  /^\s{1,12}(?:with|and|at|after|due|owing)\b(?![^.;]{0,120}\b(?:would|could|might|may|can(?:not)?|will|if|unless|is|are|was|were|(?:need|require|mean|remain|stay|take)s?)\b)/i;
const SCORE_END = /^\s{0,12}(?:\.(?!\d)|$|\([^\d()]{1,40}\))/;
/** A line of its own needs no full stop, and a flattened one has no line end: the next capital shows where it ended. */
const NEXT_SENTENCE = /^\s{1,12}(?:[A-Z][a-z]|#)/;

export function* verdictStatements({ text, start }: Passage, rubric: Rubric | undefined): Generator<Statement> {
  for (const { 0: phrase, index, groups = {} } of text.matchAll(VERDICT)) {
    const word = groups.quoted ?? groups.bare ?? '';
    const capital = /^[A-Z]/.test(phrase);
    const opensSentence = capital || /(?:^|[.!?])\s*$/.test(text.slice(Math.max(0, index - 12), index));
    const rest = text.slice(index + phrase.length, index + phrase.length + 160);
    const ends =
      VERDICT_END.test(rest) ||
      (groups.quoted && PARTICULARS.test(rest)) ||
      (NEXT_SENTENCE.test(rest) && /[:`]/.test(phrase));
    if (!ends || !(opensSentence || groups.lead) || isMention(text, index, index + phrase.length)) continue;
    if (isPlaceholder(word)) yield { topic: 'verdict', name: '', value: undefined, at: start + index };
    else if (lookUp(rubric?.verdicts, word) || (capital && groups.quoted))
      yield { topic: 'verdict', name: '', value: spell(rubric?.verdicts, word), at: start + index };
  }
}

/** "Score: 59." Targets have scores of their own, so the caller offers only passages about the scoring. */
export function* scoreStatements({ text, start }: Passage): Generator<Statement> {
  if (!/score/i.test(text)) return;
  for (const { 0: phrase, index, groups = {} } of text.matchAll(SCORE)) {
    const rest = text.slice(index + phrase.length, index + phrase.length + 60);
    const ends = SCORE_END.test(rest) || (NEXT_SENTENCE.test(rest) && phrase.includes(':'));
    if (ends && !isMention(text, index, index + phrase.length))
      yield { topic: 'score', name: '', value: Number(groups.bare), at: start + index };
  }
}

/** "Rubric placement: phone verification → `dimension: 0`". A sentence that weighs two rungs gives neither. */
export function* placementStatements({ text, start }: Passage, rubric: Rubric | undefined): Generator<Statement> {
  for (const { 0: sentence, index } of text.matchAll(PLACEMENT)) {
    const rungs = [...sentence.matchAll(PLACED_RUNG)];
    for (const { 0: phrase, index: within, groups: { name = '', bare } = {} } of rungs) {
      const alone = rungs.filter((rung) => rung.groups?.name === name).length === 1;
      if (!alone || !lookUp(rubric?.dimensions, name) || isMention(sentence, within, within + phrase.length)) continue;
      yield { topic: 'rung', name: spell(rubric?.dimensions, name), value: Number(bare), at: start + index + within };
    }
  }
}
