import { isNone, isPlaceholder } from '../../rubric/claim.ts';
import { lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { isMention, type Passage } from './passages.ts';
import type { Statement } from './statement.ts';

/** "blocker `kind: x`", "Blocker: `x`", "blocker kind is x", "`blocker: { kind: x }`". */
const NAMED =
  /\bblocker\b(?<link>(?:[\s`:={.→—–]|-{1,2}>?|\b(?:kind|is)\b){1,24})(?<name>[a-z][\w-]{0,79})(?![\w-])(?<close>[ }]{0,3}`)?/gi;
const CODE_SPAN = /`(?<kind>kind:\s{0,4})?(?<name>[a-z][\w-]{0,79})`/gi;
const WALL_HEADING =
  /^[\d.\s§]*(?:[\w-]+ ){0,2}(?:walls?\b(?![ -](?:clock|time))|blockers?\b)|^[\d.\s§]*why\b.{0,30}\bblocked/i;

const NEAR = 32;

/** A span that a sentence ends on, after a dash, a colon or an arrow, is that sentence's conclusion. */
const concludes = (text: string, start: number, end: number): boolean =>
  /[—–→:>-]\s*$/.test(text.slice(Math.max(0, start - 8), start)) && /^\s*(?:\.|$)/.test(text.slice(end, end + 8));

export const isAboutWall = ({ headings }: Passage): boolean => headings.some((heading) => WALL_HEADING.test(heading));

export function* namedBlockers({ text, start }: Passage, rubric: Rubric | undefined): Generator<Statement> {
  for (const { 0: phrase, index, groups: { link = '', name = '', close } = {} } of text.matchAll(NAMED)) {
    const stated = { topic: 'blocker', name: '', at: start + index } as const;
    const end = index + phrase.length;
    const isKind = /kind\W/i.test(link) && (close !== undefined || link.includes(':'));
    const stops = /^\s*(?:[.;,()—–|]|-+\s|$)/.test(text.slice(end, end + 8));
    if (/\.\s/.test(link) || isMention(text, index, end)) continue;
    if (isPlaceholder(name)) yield { ...stated, value: undefined };
    else if (isNone(name) && stops && link.includes(':')) yield { ...stated, value: null };
    else if (isKind || (lookUp(rubric?.blockers, name) && (close || stops)))
      yield { ...stated, value: spell(rubric?.blockers, name) };
  }
}

/**
 * For a transcript that never says "blocker": the code spans, in passages about the wall, that the rubric knows as one.
 * Only a sole conclusion is firm.
 */
export function impliedBlocker(passages: readonly Passage[], rubric: Rubric | undefined): Statement[] {
  const found: Statement<'blocker'>[] = [];
  for (const { text, start } of passages) {
    for (const { 0: span, index, groups: { kind, name = '' } = {} } of text.matchAll(CODE_SPAN)) {
      const end = index + span.length;
      const conclusion = concludes(text, index, end);
      if (!lookUp(rubric?.blockers, name)) continue;
      const mention = isMention(text, index, end);
      // A hedge further back in the sentence leaves it likely.
      if (mention && (!(conclusion || kind) || isMention(text, index, end, NEAR))) continue;
      const inferred = mention || !(conclusion || kind);
      found.push({ topic: 'blocker', name: '', value: spell(rubric?.blockers, name), at: start + index, inferred });
    }
  }
  const several = new Set(found.filter(({ inferred }) => !inferred).map(({ value }) => value)).size > 1;
  return found.map((statement) => (several ? { ...statement, inferred: true } : statement));
}
