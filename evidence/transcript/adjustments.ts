// The ways in which a transcript awards a bonus or records a finding.

import { isNone, isPlaceholder } from '../../rubric/claim.ts';
import { lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import type { Block } from './blocks.ts';
import { cellLabel } from './header.ts';
import { isAboutThisRun, isMention, type Passage } from './passages.ts';
import { GAP, IS, pattern, VALUE } from './prose.ts';
import { plainText } from './read-blocks.ts';
import type { Statement } from './statement.ts';

const REST = '(?=(?<rest>[^]{0,40}))';
const POINTS = String.raw`(?:${GAP}\([^()a-z]{0,9}(?:pts|points?)?\))?`;
const SET_PHRASE = pattern(
  String.raw`\b(?<topic>bonus|finding)\b:?${GAP}${VALUE}${GAP}(?:\([^()]{0,20}\))?(?<link>${IS})${REST}`,
);
const NAME_FIRST = pattern(String.raw`\x60(?<quoted>[\w -]{1,80})\x60${GAP}(?:bonus|finding)?${POINTS}${IS}\(?${REST}`);
const LIST = pattern(
  String.raw`\b(?:bonus(?:es)?|findings?)${GAP}(?<answer>[a-z]{0,12})${GAP}:(?<names>(?:[\s,]{0,12}(?:and\s)?\x60[\w -]{1,80}\x60${POINTS}){1,20})(?=[.;]|${GAP}$)`,
);

const ORNAMENT = /^[\s\p{So}\p{M}]+/u;
const YES = /^(?:awarded|granted|earned|applied|applies|given|recorded|found|present|confirmed|yes)\b/i;
const NO =
  /^(?:withheld|denied|refused|declined|absent|none\b|no\s*(?:[.,;—–]|$)|n\/a|(?:does\s+)?not\s+(?:award|grant|earn|appl|give|record|found|present|observed|met|claim))/i;

/** Whether the words open with a yes or a no. */
function answerIn(words: string): boolean | undefined {
  const answer = words.replaceAll('`', ' ').replace(ORNAMENT, '');
  return NO.test(answer) ? false : YES.test(answer) || undefined;
}

/** What the rubric knows by this name. */
function adjustmentNamed(rubric: Rubric | undefined, name: string) {
  if (lookUp(rubric?.bonuses, name)) return { topic: 'bonus', name: spell(rubric?.bonuses, name) } as const;
  if (lookUp(rubric?.findings, name)) return { topic: 'finding', name: spell(rubric?.findings, name) } as const;
  return undefined;
}

function reasonFrom(text: string, start: number): string | undefined {
  const [words = ''] = text
    .slice(start, start + 1200)
    .split(/\s(?:-\s+)?(?:Bonus|Finding|Verdict)\b[\s:]+(?:`|TODO)|\s-\s+`|\s---/);
  return plainText(words).replace(/^[^.,;:—–(]{0,20}?(?:[.,;:—–]|\s-+\s|$)\s*/, '') || undefined;
}

/** Where a yes ends, since what follows may take it back: "awarded last time". */
const endOfYes = (end: number, rest: string): number => end + (/^\W*\w+/.exec(rest)?.[0].length ?? 0);

/** "Bonus `id`: awarded — why" and "Finding `id`: not found." */
function* setPhrases({ text, start }: Passage, rubric: Rubric | undefined): Generator<Statement> {
  for (const { 0: phrase, index, groups = {} } of text.matchAll(SET_PHRASE)) {
    const { quoted, bare = '', link = '', rest = '' } = groups;
    const topic = groups.topic?.toLowerCase() === 'bonus' ? 'bonus' : 'finding';
    const table = topic === 'bonus' ? rubric?.bonuses : rubric?.findings;
    const value = answerIn(rest);
    const known = lookUp(table, quoted ?? bare) !== undefined;
    const formal = /^[A-Z]/.test(phrase) && link.includes(':');
    const end = index + phrase.length;
    if (!(known || quoted) || isNone(quoted ?? bare) || !(value !== undefined || formal)) continue;
    if (isMention(text, index, value ? endOfYes(end, rest) : index)) continue;
    const stated = {
      topic,
      name: spell(table, quoted ?? bare),
      at: start + index,
      reason: reasonFrom(text, end),
    } as const;
    if (value !== undefined || isPlaceholder(rest.trimStart())) yield { ...stated, value };
    // "Finding `id`: the key travels in the URL" records it, most likely.
    else if (known)
      yield { ...stated, value: topic === 'finding' ? !/\b(?:no|not|never)\b/i.test(rest) : undefined, inferred: true };
  }
}

/**
 * "The `id` bonus is awarded", "- `id`: withheld" and "Bonuses awarded: `a`, `b`."
 * Only the first such phrase counts, and only for a name that the rubric knows and that is not yet `given`.
 */
function* loosePhrases({ text, start }: Passage, rubric: Rubric | undefined, given: Set<string>): Generator<Statement> {
  const fresh = (name: string) => {
    const named = adjustmentNamed(rubric, name);
    return named && !given.has(named.name) ? named : undefined;
  };
  for (const { 0: phrase, index, groups: { quoted = '', rest = '' } = {} } of text.matchAll(NAME_FIRST)) {
    const named = fresh(quoted);
    const value = named && answerIn(rest);
    const end = index + phrase.length;
    if (!named || value === undefined || isMention(text, index, value ? endOfYes(end, rest) : index)) continue;
    given.add(named.name);
    yield { ...named, value, at: start + index, reason: reasonFrom(text, end), inferred: true };
  }
  for (const { index, groups: { answer = '', names = '' } = {} } of text.matchAll(LIST)) {
    const value = answer === '' || answerIn(answer);
    if (value === undefined || isMention(text, index, index)) continue;
    for (const named of names.split('`').flatMap((name) => fresh(name) ?? [])) {
      given.add(named.name);
      yield { ...named, value, at: start + index, inferred: true };
    }
  }
}

export function adjustmentStatements(passage: Passage, rubric: Rubric | undefined): Statement[] {
  const set = [...setPhrases(passage, rubric)];
  const given = new Set(set.flatMap(({ name, value }) => (value === undefined ? [] : name)));
  return [...set, ...loosePhrases(passage, rubric, given)];
}

/** The rows of a table whose first column is of bonuses or findings, and whose second answers yes or no. */
export function* tabledAdjustments(blocks: readonly Block[], rubric: Rubric | undefined): Generator<Statement> {
  for (const block of blocks) {
    if (block.kind !== 'table' || !isAboutThisRun(block)) continue;
    if (!block.head[0] || !/^(?:bonus|finding)/.test(cellLabel(block.head[0]))) continue;
    for (const [name, answer, why] of block.rows) {
      const [named, value] = [name && adjustmentNamed(rubric, cellLabel(name)), answerIn(answer?.plain ?? '')];
      if (named && answer && value !== undefined) yield { ...named, value, at: answer.start, reason: why?.plain };
    }
  }
}
