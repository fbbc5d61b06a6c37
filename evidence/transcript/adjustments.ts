// Where a transcript awards a bonus or records a finding.

import { isNone, isPlaceholder } from '../../rubric/claim.ts';
import { foldName } from '../../rubric/names.ts';
import { answerIn, openingAnswer, POINTS } from './answers.ts';
import type { Cell, Table } from './blocks.ts';
import { cellLabel, type Field, orientedRows } from './fields.ts';
import { withoutMarks } from './rendered.ts';
import { FIRM, HINT, INFERRED, isPlain, type Statement } from './statement.ts';
import { BOUND_COLUMN } from './tabled-rungs.ts';
import type { Context } from './texts.ts';
import type { Vocabulary } from './vocabulary.ts';
import { firstClause, firstSentence, isDenied, isSupposed, lastClause } from './wording.ts';

type Topic = 'bonus' | 'finding';

export const ADJUSTMENT_LABELS = ['bonus(?:es)?', 'findings?'];

const TOPIC_WORD = { bonus: /bonus:?/, finding: /finding:?/ };

const reasonIn = (value: string): string | undefined =>
  withoutMarks(value).replace(/^[^.,;:—–(]{0,20}?(?:[.,;:—–]|\s-+\s|$)\s*/, '') || undefined;

/** The nearest words that answer: those before the name, those after it, its remark, and then what introduces its list. */
function answerAround({ cell, lead, remark, link, text }: Field): boolean | undefined {
  const before = lastClause(lead).split(' and ').at(-1) ?? '';
  const after = link === 'mark' ? '' : firstClause(cell.shown);
  const places = [before, after, POINTS.test(remark) ? '' : remark, lead.split(':').at(-2) ?? '', text?.intro ?? ''];
  return places.map(answerIn).find((answer) => answer !== undefined);
}

/** A line or a sentence with the name of a bonus or finding in it. */
export function* fieldAdjustments(
  field: Field,
  topic: Topic,
  name: string,
  vocabulary: Vocabulary,
): Generator<Statement> {
  const { cell, lead, link, text } = field;
  const reason = reasonIn(cell.shown);
  // In a list on one line, what follows a name is the next item.
  const [next] = vocabulary[topic].within(reason ?? '');
  const stated = {
    topic,
    name,
    at: field.at,
    reason: next && /^\W*(?:and\W+)?$/.test(next.before) ? undefined : reason,
  };
  const clause = firstClause(cell.shown);
  const sentence = firstSentence(cell.shown);
  if (isPlaceholder(cell.plain)) return yield { ...stated, value: undefined };
  const opening = /\b(?:no|not|neither|nor) (?:the )?`?$/i.test(lead) ? false : openingAnswer(cell.shown);
  if (isSupposed(lead) || (opening === undefined && isSupposed(link === 'mark' ? clause : sentence))) return;
  if (opening !== undefined && !POINTS.test(clause)) {
    const plain = isPlain({ ...field, opens: field.opens || lead.toLowerCase().endsWith(`${topic} \``) });
    return yield { ...stated, value: opening, ...(plain && !isDenied(lead) ? FIRM : INFERRED) };
  }
  // Points may be only what it is worth: "+2, not awarded".
  const later = opening === undefined ? undefined : openingAnswer(cell.shown.slice(clause.length).replace(/^\W*/, ''));
  const value = later ?? opening ?? answerAround(field);
  if (value !== undefined) return yield { ...stated, value, ...INFERRED };

  // What is left is a name in a list, or one with only a reason after it.
  const listed = new RegExp(`^\\W*(?:\\w+ )?${topic}(?:e?s)?\\W*$|^\\W*(?:\\w+ )?${topic}\\w*:`, 'i');
  const isListed = listed.test(text?.intro ?? '') || listed.test(lead);
  if (answerIn(sentence) !== false) yield { ...stated, value: true, ...(isListed ? INFERRED : HINT) };
  else if (topic === 'finding') yield { ...stated, value: false, ...INFERRED };
  // The denial may be the reason for the bonus: "the terms do not ban bots".
  else if (isListed && link === 'mark') yield { ...stated, value: true, ...HINT };
}

/** "Bonuses: none", and "Bonus `id`: awarded" of a name that no rubric at hand knows. */
export function* topicAdjustments(field: Field, topic: Topic, vocabulary: Vocabulary): Generator<Statement> {
  const { cell, lead, link } = field;
  const [, name, rest = ''] = /^`([\w -]{1,80})`(?:\s?\([^()]*\))?\s?[:—–]\s*([\s\S]*)/.exec(cell.shown) ?? [];
  if (name && !vocabulary[topic].get(name) && isPlain(field)) {
    const value = openingAnswer(rest);
    if (value !== undefined) yield { topic, name: foldName(name), value, at: field.at, reason: reasonIn(rest) };
  }
  const ofAll = /^(?:both|all)\s$/i.test(lead) ? answerIn(firstClause(cell.shown)) : undefined;
  const denied =
    link === 'mark'
      ? isNone(cell.plain || '?')
      : /\b(?:no|neither)\s$/i.test(lead) && !/^for\b/.test(cell.plain) && !isSupposed(lead);
  const value = denied ? false : ofAll;
  if (value === undefined || vocabulary[topic].isIn(firstSentence(cell.shown))) return;
  for (const one of vocabulary[topic].all) yield { topic, name: one, value, at: field.at, ...INFERRED };
}

/** What a cell answers, in words or by a number of points. */
function answerOf(cell: Cell): { cell: Cell; value: boolean; worded: boolean }[] {
  const [figure, points = '0'] = /^(?:[—–-]|[+−-]?(\d+)(?:\s?\/\s?\d+)?(?: pts| points)?)$/.exec(cell.plain) ?? [];
  const value = figure ? points !== '0' : openingAnswer(cell.shown);
  return value === undefined ? [] : [{ cell, value, worded: !figure }];
}

/** The rows of any table that name a bonus or finding. In a table with no rungs, points may be only what it would be worth. */
export function* tabledAdjustments(
  table: Table,
  { aside }: Context,
  vocabulary: Vocabulary,
  hasRungs: boolean,
): Generator<Statement> {
  for (const topic of ['bonus', 'finding'] as const) {
    const nameIn = (cell: Cell | undefined) => {
      const label = cell ? cellLabel(cell) : '';
      return vocabulary[topic].get(label) ?? vocabulary[topic].get(label.replace(TOPIC_WORD[topic], ''));
    };
    const rows = orientedRows(table, (cell) => nameIn(cell) !== undefined);
    const heads = rows[0]?.map(cellLabel) ?? [];
    for (const row of rows) {
      const column = row.findIndex(nameIn);
      const name = nameIn(row[column]);
      if (!name) continue;
      const cells = row.filter((_, at) => at !== column && !BOUND_COLUMN.test(heads[at] ?? ''));
      const answers = cells.flatMap(answerOf);
      const worded = answers.filter((one) => one.worded);
      // Any no outweighs a yes, which may be about one of its conditions.
      const [answer] = (worded.length > 0 ? worded : answers).toSorted((a, b) => Number(a.value) - Number(b.value));
      if (!answer) continue;
      const reason = cells.findLast((cell) => !answers.some((one) => one.cell === cell))?.plain;
      const byPoints = hasRungs && answers.length === 1 && !(answer.value && isDenied(reason ?? ''));
      const firm = !aside && (worded.length === 1 || byPoints);
      yield { topic, name, value: answer.value, at: answer.cell.start, reason, ...(firm ? FIRM : INFERRED) };
    }
  }
}
