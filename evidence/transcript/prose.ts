// The set phrases in which a transcript's prose gives a judgement. Anything looser is a mention, and is not read.
import { lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { isNone, isPlaceholder } from '../claim.ts';
import { isMention, type Passage } from './passages.ts';
import { plainText } from './read-blocks.ts';
import type { Statement } from './statement.ts';

const GAP = String.raw`\s{0,12}`;
const NAME = String.raw`[\p{L}\d](?:[\p{L}\d_.-]{0,78}[\p{L}\d])?(?![\p{L}\d_-])`;
const IS = String.raw`${GAP}(?:[:=→—–]|-{1,2}>?|is\b)?${GAP}`;
const VALUE = String.raw`(?:\x60(?<quoted>[^\x60]{1,80})\x60|(?<bare>${NAME}))`;
/** The sentence stops, or turns to its reasons. */
const STOP = String.raw`(?=${GAP}(?:[.;,:()—–#]|-{1,3}\s|$|because\b|(?:Score|Bonus|Blocker|Finding)\b))`;

const pattern = (source: string) => new RegExp(source, 'giu');
const VERDICT = pattern(String.raw`\b(?<lead>why\s+the\s+|(?:final|overall)\s+)?verdict\b${IS}${VALUE}${STOP}`);
const ADJUSTMENT = pattern(
  String.raw`\b(?<topic>bonus|finding)\b:?${GAP}${VALUE}${GAP}(?:\([^()]{0,20}\))?(?<link>${IS})(?=(?<rest>[^]{0,40}))`,
);
const SCORE = pattern(
  String.raw`(?<=(?:^|[.!?)\x60>-])${GAP})(?:(?:final|published)\s+)?score\b${IS}\x60?(?<bare>\d{1,9})(?:\s?/\s?\d{1,9})?\x60?(?=${GAP}(?:\.(?!\d)|$|\([^\d()]{1,40}\)))`,
);
const PLACEMENT = pattern(String.raw`\brubric\s+placement\b(?:[^.]|\.\S){1,300}`);
const PLACED_RUNG = pattern(String.raw`\x60(?<name>${NAME}):\s{0,4}(?<bare>\d{1,9})\x60`);

const YES = /^(?:awarded|granted|earned|applied|applies|given|recorded|found|present|confirmed|yes)\b/i;
const NO =
  /^(?:withheld|denied|refused|declined|absent|none\b|no\s*[.,;—–]|n\/a|(?:does\s+)?not\s+(?:award|grant|earn|appl|give|record|found|present|observed|met|claim))/i;

export function* verdictStatements({ text, start }: Passage, rubric: Rubric | undefined): Generator<Statement> {
  for (const { 0: phrase, index, groups = {} } of text.matchAll(VERDICT)) {
    const word = groups.quoted ?? groups.bare ?? '';
    const capital = /^[A-Z]/.test(phrase);
    const opensSentence = capital || /(?:^|[.!?])\s*$/.test(text.slice(Math.max(0, index - 12), index));
    if (!(opensSentence || groups.lead) || isMention(text, index, index + phrase.length)) continue;
    if (isPlaceholder(word)) yield { topic: 'verdict', name: '', value: undefined, at: start + index };
    else if (lookUp(rubric?.verdicts, word) || (capital && groups.quoted))
      yield { topic: 'verdict', name: '', value: spell(rubric?.verdicts, word), at: start + index };
  }
}

function reasonFrom(text: string, start: number): string | undefined {
  const [words = ''] = text
    .slice(start, start + 1200)
    .split(/\s(?:-\s+)?(?:Bonus|Finding|Verdict)\b[\s:]+(?:`|TODO)|\s---/);
  return plainText(words).replace(/^[^.,;:—–(]{0,20}?(?:[.,;:—–]|\s-+\s|$)\s*/, '') || undefined;
}

/** "Bonus `id`: awarded — why" and "Finding `id`: not found." */
export function* adjustmentStatements({ text, start }: Passage, rubric: Rubric | undefined): Generator<Statement> {
  for (const { 0: phrase, index, groups = {} } of text.matchAll(ADJUSTMENT)) {
    const { quoted, bare = '', link = '', rest = '' } = groups;
    const topic = groups.topic?.toLowerCase() === 'bonus' ? 'bonus' : 'finding';
    const table = topic === 'bonus' ? rubric?.bonuses : rubric?.findings;
    const answer = rest.replaceAll('`', ' ').trimStart();
    const [no, yes] = [NO.exec(answer), YES.exec(answer)];
    const known = lookUp(table, quoted ?? bare) !== undefined;
    const setPhrase = /^[A-Z]/.test(phrase) && link.includes(':');
    const end = index + phrase.length;
    if (!(known || quoted) || isNone(quoted ?? bare) || !(no || yes || setPhrase)) continue;
    if (isMention(text, index, yes ? end + rest.indexOf(yes[0]) + yes[0].length : index)) continue;
    const stated = { name: spell(table, quoted ?? bare), at: start + index, reason: reasonFrom(text, end) };
    if (no || yes || isPlaceholder(answer)) yield { topic, ...stated, value: no ? false : yes ? true : undefined };
    // "Finding `id`: the key travels in the URL" records it, most likely.
    else if (topic === 'finding' && known) yield { topic, ...stated, value: true, inferred: true };
    else if (known) yield { topic, ...stated, value: undefined, inferred: true };
  }
}

/** "Score: 59." Targets have scores of their own, so the caller offers only passages about the scoring. */
export function* scoreStatements({ text, start }: Passage): Generator<Statement> {
  if (!/score/i.test(text)) return;
  for (const { 0: phrase, index, groups = {} } of text.matchAll(SCORE)) {
    if (!isMention(text, index, index + phrase.length))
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
