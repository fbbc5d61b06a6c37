// Where a transcript awards a bonus or records a finding.

import { isNone, isPlaceholder } from '../../rubric/claim.ts';
import { foldName } from '../../rubric/names.ts';
import type { Table } from './blocks.ts';
import { cellLabel, type Field, upright } from './fields.ts';
import { withoutMarks } from './rendered.ts';
import { BOUND_COLUMN } from './rungs.ts';
import { FIRM, HINT, INFERRED, isPlain, type Statement } from './statement.ts';
import type { Setting } from './texts.ts';
import type { Vocabulary } from './vocabulary.ts';
import { firstClause, firstSentence, isDenied, isSupposed, lastClause } from './wording.ts';

type Topic = 'bonus' | 'finding';

export const ADJUSTMENT_LABELS = ['bonus(?:es)?', 'findings?'];

const YES =
  /\b(?:award(?:ed|s)?|grant(?:ed)?|earn(?:ed|s)|appl(?:ied|ies|y)|given|recorded|found|present|confirmed|claimed|met|yes|true)\b|[✅✓✔☑]|\[x\]/i;
const NO = /\b(?:withh[eo]ld|denied|refused|declined|absent|missed|unmet|false|n\/a)\b|[❌✗✘✖☐]|\[ \]/i;
const ANSWERS = new RegExp(`${YES.source}|${NO.source}`, 'gi');
const POINTS = /(?<![\w§.])(?:[+−-] ?([1-9])|\+?0(?![\d.]\d))/;

/** Whether some words say yes or no. Any denial outweighs a yes, and a word outweighs a number of points. */
function answerIn(words: string): boolean | undefined {
  if (NO.test(words) || isDenied(words)) return false;
  const points = POINTS.exec(words);
  return YES.test(words) || (points ? points[1] !== undefined : undefined);
}

/** The answer that a value opens with, in a clause that says no more: "not awarded", but not "no ban on bots". */
function openingAnswer(value: string): boolean | undefined {
  const [words = ''] = firstClause(value.replace(/^(?:[\s(`]|bonus\b|finding\b|is\b)+/i, '')).split(
    /[.:,\n]| (?:and|as|for|per) /,
    1,
  );
  const bare = words.replace(/\b(?:no|not|none|does|did|is|was|observed|applicable|pts|points)\b|n['’]t/gi, '');
  return /[a-z]/i.test(bare.replace(ANSWERS, '')) ? undefined : answerIn(words);
}

const reasonIn = (value: string): string | undefined =>
  value.replace(/^[^.,;:—–(]{0,20}?(?:[.,;:—–]|\s-+\s|$)\s*/, '').replace(/\s(?:Bonus|Finding|Verdict)\b[\s\S]*/, '') ||
  undefined;

/** A line or a sentence with the name of a bonus or finding in it. The nearest words that answer decide. */
export function* fieldAdjustments(field: Field, topic: Topic, name: string): Generator<Statement> {
  const { cell, lead, remark, link, text } = field;
  const stated = { topic, name, at: field.at, reason: reasonIn(cell.plain) };
  const [before, after] = [
    lastClause(lead)
      .split(/\band\b/)
      .at(-1) ?? '',
    firstClause(cell.shown),
  ];
  if (isPlaceholder(cell.plain)) return yield { ...stated, value: undefined };
  const opening = /\b(?:no|not|neither|nor) (?:the )?`?$/i.test(lead) ? false : openingAnswer(cell.shown);
  if (isSupposed(lead) || (opening === undefined && isSupposed(link === 'mark' ? after : firstSentence(cell.shown))))
    return;
  // Points may be only what it is worth: "+2, not awarded".
  const worded = opening !== undefined && !POINTS.test(after);
  if (worded)
    return yield {
      ...stated,
      value: opening,
      ...(isPlain({ ...field, opens: field.opens || /\b(?:bonus|finding) `$/i.test(lead) }) && !isDenied(lead)
        ? FIRM
        : INFERRED),
    };

  const later = cell.shown.slice(after.length).replace(/^[^\w]*/, '');
  const around = [
    before,
    link === 'mark' ? '' : after,
    POINTS.test(remark) ? '' : remark,
    lead.split(':').at(-2) ?? '',
    text?.intro ?? '',
  ];
  const value =
    (opening !== undefined ? (openingAnswer(later) ?? opening) : undefined) ??
    around.map(answerIn).find((one) => one !== undefined);
  if (value !== undefined) return yield { ...stated, value, ...INFERRED };
  // What is left is a name in a list, or one with only a reason after it.
  const listed = new RegExp(`${topic}\\w*[^.]*:|^\\W*${topic}`, 'i').test(`${text?.intro ?? ''} ${lead}`);
  const sentence = firstSentence(cell.shown);
  if (!isDenied(sentence) && !NO.test(sentence)) yield { ...stated, value: true, ...(listed ? INFERRED : HINT) };
  else if (topic === 'finding') yield { ...stated, value: false, ...INFERRED };
  // The denial may be the reason for the bonus: "the terms do not ban bots".
  else if (listed && link === 'mark') yield { ...stated, value: true, ...HINT };
}

/** "Bonuses: none", and "Bonus `id`: awarded" of a name that no rubric at hand knows. */
export function* topicAdjustments(field: Field, topic: Topic, vocabulary: Vocabulary): Generator<Statement> {
  const { cell, lead, link } = field;
  const [, name, rest = ''] = /^`([\w -]{1,80})`(?:\s?\([^()]*\))?\s?[:—–]\s*([\s\S]*)/.exec(cell.shown) ?? [];
  if (name && !vocabulary[topic].get(name) && isPlain(field)) {
    const value = openingAnswer(rest);
    if (value !== undefined)
      yield { topic, name: foldName(name), value, at: field.at, reason: reasonIn(withoutMarks(rest)) };
  }
  const ofAll = /^(?:both|all)\s$/i.test(lead) ? answerIn(firstClause(cell.shown)) : undefined;
  const denied =
    link === 'mark'
      ? isNone(cell.plain || '?')
      : /\b(?:no|neither)\s$/i.test(lead) && !/^for\b/.test(cell.plain) && !isSupposed(lead);
  const value = denied ? false : ofAll;
  if (value === undefined || [...vocabulary[topic].within(firstSentence(cell.shown))].length > 0) return;
  for (const one of vocabulary[topic].all) yield { topic, name: one, value, at: field.at, ...INFERRED };
}

/** The rows of any table that name a bonus or finding, and have a cell that answers. Away from the rungs, points may be only its worth. */
export function* tabledAdjustments(
  table: Table,
  { aside }: Setting,
  vocabulary: Vocabulary,
  hasRungs: boolean,
): Generator<Statement> {
  for (const topic of ['bonus', 'finding'] as const) {
    const nameIn = (label: string) =>
      vocabulary[topic].get(label.replace(/^\W*(?:bonus|finding):? | (?:bonus|finding)$/, ''));
    const rows = upright(table, (cell) => nameIn(cellLabel(cell)) !== undefined);
    const heads = rows[0]?.map(cellLabel) ?? [];
    for (const row of rows) {
      const column = row.findIndex((cell) => nameIn(cellLabel(cell)));
      const name = row[column] && nameIn(cellLabel(row[column]));
      if (!name) continue;
      const cells = row.filter((_, at) => at !== column && !BOUND_COLUMN.test(heads[at] ?? ''));
      const answers = cells.flatMap((cell) => {
        const points = /^[+−-]?(\d+)(?:\s?\/\s?\d+)?(?: pts| points)?$/.exec(cell.plain)?.[1];
        const value = points ? points !== '0' : /^[—–-]$/.test(cell.plain) ? false : openingAnswer(cell.shown);
        return value === undefined
          ? []
          : [
              {
                cell,
                value,
                worded: (!points && cell.plain.length > 1) || (/[^\d—–-]/.test(cell.plain.charAt(0)) && !points),
              },
            ];
      });
      const answer = answers.find(({ worded }) => worded) ?? answers.find(({ value }) => !value) ?? answers[0];
      if (!answer) continue;
      const reason = cells.findLast((cell) => !answers.some((one) => one.cell === cell))?.plain;
      const firm =
        !aside && (answer.worded || (hasRungs && answers.length === 1 && !(answer.value && isDenied(reason ?? ''))));
      yield { topic, name, value: answer.value, at: answer.cell.start, reason, ...(firm ? FIRM : INFERRED) };
    }
  }
}
