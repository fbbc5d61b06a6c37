// How often a transcript says that a person stepped in.

import { type Claim, isNone } from '../../rubric/claim.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import { NUMERAL } from '../egress/numerals.ts';
import { type HeaderRow, rowsAbout } from './header.ts';
import { type Document, indexOf } from './texts.ts';
import { firstClause, inDigits, isDenied, isSupposed, lastClause, leadAt } from './wording.ts';

const INTERVENTIONS = /\s(?:human|manual)\sinterventions?\b/i;
const COUNTED = new RegExp(String.raw`\b(?:${NUMERAL})${INTERVENTIONS.source}`, 'gi');
const MOST_COUNTS = 100;

function countIn(words: string): number | undefined {
  const [, digits, word = ''] = /^\W{0,4}(?:(\d{1,9})|([a-z]+))/i.exec(inDigits(words.slice(0, 80))) ?? [];
  return digits ? Number(digits) : word && isNone(word) ? 0 : undefined;
}

/** Those in the header, then those in sentences such as "It took two human interventions." */
export function readInterventions(
  document: Document,
  header: readonly HeaderRow[],
): { labelled: Claim<number>[]; inProse: Claim<number>[] } {
  const claim = (words: string, at: number): Claim<number>[] => {
    const value = countIn(words);
    return value === undefined ? [] : [{ value, place: document.file.place(at) }];
  };
  const rows = rowsAbout('human interventions', header).slice(0, MOST_COUNTS);
  const inProse: Claim<number>[] = [];
  for (const text of document.texts) {
    if (text.aside || !INTERVENTIONS.test(text.shown)) continue;
    for (const { 0: phrase, index } of eachMatch(COUNTED, text.shown)) {
      if (inProse.length >= MOST_COUNTS) break;
      const lead = leadAt(text.shown, index);
      const rest = firstClause(text.shown.slice(index, index + 160));
      // What a task needs or asks for is not what happened.
      if (isSupposed(lead + rest) || isDenied(lastClause(lead)) || /\b(?:needs?|requires?|takes)\b/i.test(lead))
        continue;
      inProse.push(...claim(phrase, indexOf(document, text, index)));
    }
  }
  return { labelled: rows.flatMap(({ cell }) => claim(cell.plain, cell.start)), inProse };
}
