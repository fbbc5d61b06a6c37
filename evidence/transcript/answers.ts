// Words that say yes or no.

import { anyOf } from '../../secrets/patterns.ts';
import { firstClause, isDenied } from './wording.ts';

const YES =
  /\b(?:award(?:ed|s)?|grant(?:ed)?|earn(?:ed|s)|appl(?:ied|ies|y)|given|recorded|found|present|confirmed|claimed|met|yes|true)\b|[✅✓✔☑]|\[x\]/i;
const NO = /\b(?:withh[eo]ld|denied|refused|declined|absent|missed|unmet|false|n\/a)\b|[❌✗✘✖☐]|\[ \]/i;
const ANSWERS = anyOf('gi', YES, NO);
export const POINTS = /(?<![\w§.])(?:[+−-] ?([1-9])|\+?0(?![\d.]\d))/;

/** Whether some words say yes or no. Any denial outweighs a yes, and a word outweighs a number of points. */
export function answerIn(words: string): boolean | undefined {
  if (NO.test(words) || isDenied(words)) return false;
  const points = POINTS.exec(words);
  return YES.test(words) || (points ? points[1] !== undefined : undefined);
}

/** The answer that a value opens with, in a clause that says no more: "not awarded", but not "no ban on bots". */
export function openingAnswer(value: string): boolean | undefined {
  const [words = ''] = firstClause(value.replace(/^(?:[\s(`]|bonus\b|finding\b|is\b)+/i, '')).split(
    /[.:,\n]| (?:and|as|for|per) /,
    1,
  );
  const bare = words.replace(/\b(?:no|not|none|does|did|is|was|observed|applicable|pts|points)\b|n['’]t/gi, '');
  return /[a-z]/i.test(bare.replace(ANSWERS, '')) ? undefined : answerIn(words);
}
