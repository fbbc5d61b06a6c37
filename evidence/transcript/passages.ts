// Prose, prepared for reading claims from. Only `isQuoted` tells a line break from a space, so both forms read alike.

import type { TextFile } from '../../schema/text.ts';
import type { Block } from './blocks.ts';

export interface Passage {
  readonly start: number;
  /** With emphasis and comments blanked out: as long as the text that it stands for. */
  readonly text: string;
  readonly headings: readonly string[];
}

export const withoutEmphasis = (text: string): string =>
  text.replace(/\*|(?<![\w`])_{1,2}(?=[a-z`])|(?<=[a-z`.:])_{1,2}(?!\w)/gi, (marks) => ' '.repeat(marks.length));

/** Sections about another run, past or supposed, whose verdict and rungs are not this one's. */
const ABOUT_ANOTHER_RUN =
  /^[\d.\s§]*(?:the )?(?:previous|prior|earlier|history|changes? (?:since|from)|compar\w+ (?:with|to)|(?:what )?if|hypothetical)\b/i;

export const isAboutThisRun = ({ headings }: Block): boolean =>
  !headings.some((heading) => ABOUT_ANOTHER_RUN.test(heading));

/** A comment does not part a sentence, since a reader never sees it. */
export function readPassages(blocks: readonly Block[]): Passage[] {
  const passages: { start: number; text: string; headings: readonly string[] }[] = [];
  let open: (typeof passages)[number] | undefined;
  for (const block of blocks) {
    const { kind, start, text, headings } = block;
    if (kind === 'comment') continue;
    if (kind !== 'prose' || !isAboutThisRun(block)) {
      open = undefined;
    } else if (open?.headings === headings) {
      open.text += ' '.repeat(start - open.start - open.text.length) + withoutEmphasis(text);
    } else {
      open = { start, text: withoutEmphasis(text), headings };
      passages.push(open);
    }
  }
  return passages;
}

const INDENTED = /^(?: {4}|\t)/;
const IN_LIST = /^(?:\s|[-*+] |\d{1,3}[.)] )/;
/** With no line breaks, the end of a blockquote is unknown, so it is taken to reach into its second sentence. */
const FLAT_BLOCKQUOTE = /\s>\s(?![\d$])[^.#]*(?:\.[^.#]*)?$/;

/** Whether a place is in a blockquote or in indented code, where the words may be a target's. */
export function isQuoted({ file, flattened }: { file: TextFile; flattened: boolean }, at: number): boolean {
  const before = file.text.slice(Math.max(0, at - (flattened ? 200 : 2000)), at + 1);
  if (flattened) return FLAT_BLOCKQUOTE.test(before);
  const lines = before.split('\n');
  const paragraph = lines.slice(lines.findLastIndex((line) => line.trim() === '' || line.startsWith('#')) + 1);
  if (paragraph.some((line) => line.trimStart().startsWith('>'))) return true;
  // Under a list item, an indented paragraph is the item's own.
  const above = lines.findLast((line) => line.trim() !== '' && !INDENTED.test(line)) ?? '';
  return paragraph.length > 0 && paragraph.every((line) => INDENTED.test(line)) && !IN_LIST.test(above);
}

/** Words that make what follows a supposition, a denial, a comparison or a tale of another run. */
const HEDGE =
  /\b(?:not|no|never|neither|nor|without|would|could|might|may|should|will|if|unless|were|was|had|once|when|until|otherwise|unlike|like|than|instead|versus|vs|e\.g|example|previous(?:ly)?|prior|earlier|last|former(?:ly)?|old|future|other|another|second(?:ary)?|also|further|alone|own|sandbox|variant|gate)\b|n['’]t\b/i;

/** The same, said afterwards: "would apply", "does not apply", "in the last run". */
const AFTERTHOUGHT =
  /^[\s`,)(]{0,12}(?:would|could|might|if|unless|had|when|once|only|alone|on its own|previously|last|(?:does|did|is|was) ?n['’o]t|(?:in|on|for) (?:the|an?) (?:last|previous|prior|earlier|sandbox))\b/i;

const CLAUSE_END = /[.!?;:]\s|#\s|\)\s+(?=[A-Z])/;

/** Whether the words from `start` to `end` only mention a value, as opposed to giving it as this run's. */
export function isMention(text: string, start: number, end: number, reach = 200): boolean {
  const before = text.slice(Math.max(0, start - reach), start);
  // A capital opens a sentence, even after a heading or a list item with no full stop.
  const lead = /[A-Z]/.test(text.charAt(start))
    ? /\b(?:previous|prior|earlier|last|old|gate|sandbox)(?: run)?:? +$|["“]$/i.test(before.slice(-30))
    : HEDGE.test(before.replace(/:\s*$/, '').split(CLAUSE_END).at(-1) ?? '');
  return lead || AFTERTHOUGHT.test(text.slice(end, end + 60));
}
