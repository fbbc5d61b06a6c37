// The parts of a quote that are not the source's words: masks, elisions and the author's comments.

const MASK_WORD = 'redacted|masked|removed|hidden|elided|omitted|truncated|trimmed|snip';
/** A mask that says what it is, as the store writes one or an operator does by hand. */
export const MASK = String.raw`[[(<{][^[\]()<>{}"\n]{0,40}(?:${MASK_WORD})[^[\]()<>{}"\n]{0,40}[\])>}]`;
const MASKS = String.raw`${MASK}|[*•█]{3,200}|(?<![a-w])x{3,200}|(?<=\d\.|x\.)x{1,3}\b|\$\{?[a-z][a-z_]{2,60}\}?|\w{0,20}redacted\w{0,40}|(?<=")[[{(][a-z\d][\w ,.-]{0,60}[\]})](?=")`;
const ELISION = String.raw`(?:[…⋮⋯]|\.{3,9})(?: ?(?:[[(][^[\]()"\n]{1,60}[\])]|\+?\d{1,9} (?:more|other|further)\b[\w ]{0,40}))?`;
const COMMENT = [
  String.raw`(?<!\S)(?:#|//|<-{1,2}|←|--(?= [a-z])) [^\n]{0,400}`,
  String.raw`/\* [^*]{0,400}\*/|<!--[^<>]{0,400}-->`,
  // A remark ends a line, and may have a line to itself.
  String.raw`(?<!\S)\((?:[^()]|\([^()]{0,80}\)){1,400}\)(?=[ \t.]{0,9}(?:\n|$))`,
  // An editor's words in a sentence, and the address of a link.
  String.raw`(?<![\w\]])\[[a-z][a-z ,:'’-]{0,60}\](?!\()|(?<=\])\([^()\s]{1,400}\)`,
].join('|');
const gapPattern = (masks: string) => new RegExp(`(?<elision>${ELISION})|(?<mask>${masks})|${COMMENT}`, 'gi');
/** Where no tag is closed, words in angle brackets stand for a value. */
const [GAP_IN_MARKUP, GAP] = [gapPattern(MASKS), gapPattern(`${MASKS}|<[a-z\\d][^<>\\n]{0,60}>`)];
const GAP_IN_VALUE = new RegExp(
  `(?:x{1,200}(?=…))?${ELISION}|[[(](?:…|\\.{3})[\\])]|${MASKS}|<[^<>]{1,60}>|^[[{(][\\w ,.-]{1,60}[\\]})]$`,
  'i',
);
/** The rest of a string with more gaps than this counts as one gap. */
const MOST_PIECES = 200;
const WORD_EDGE = /[\s"',:;=<>{}[\]()|\u2e80-\uffff]/;
const LONGEST_ADJOINING = 200;

/** What stands in a gap's place, once for each character. */
export const [HIDDEN, ELIDED] = ['\x01', '\x02'];

/** Whether the source itself has a mark, with the text that comes just before it or just after it. */
export type IsInSource = (before: string, mark: string, after: string) => boolean;
const CONTEXT = 12;

function adjoining(text: string, from: number, step: 1 | -1): number {
  let count = 0;
  while (count < LONGEST_ADJOINING && !WORD_EDGE.test(text[from + step * count] ?? ' ')) count++;
  return count;
}

/** Whether a position is inside a string that opens on its line, where `#` and brackets are no comment. */
const isInString = (text: string, at: number): boolean => {
  const line = text.slice(Math.max(0, at - 2000), at);
  const before = line.slice(line.lastIndexOf('\n') + 1).replace(/\\./g, '');
  return /":\s*"[^"]*$/.test(before);
};

/** The text at the same length, with each gap blanked. A mask or an elision takes in the rest of its word, as in `sk_…`. */
export function blankGaps(text: string, isInSource: IsInSource): string {
  const pattern = new RegExp(/<\/|\/>/.test(text) ? GAP_IN_MARKUP : GAP);
  let blanked = '';
  let copied = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: written, index, groups: { elision, mask } = {} } = match;
    const isComment = !elision && !mask;
    const mark = isComment ? written.charAt(0) : written;
    const around = (from: number, to: number) => text.slice(Math.max(0, from), to);
    const before = around(index - CONTEXT, index);
    const after = around(index + mark.length, index + mark.length + CONTEXT);
    if ((isComment && isInString(text, index)) || (!/redacted/i.test(written) && isInSource(before, mark, after))) {
      pattern.lastIndex = index + mark.length;
      continue;
    }
    const takesAdjoining = !isComment || written.startsWith('[');
    const start = Math.max(copied, index - (takesAdjoining ? adjoining(text, index - 1, -1) : 0));
    const end = pattern.lastIndex + (takesAdjoining ? adjoining(text, pattern.lastIndex, 1) : 0);
    blanked += text.slice(copied, start) + (elision ? ELIDED : HIDDEN).repeat(Math.max(0, end - start));
    copied = Math.max(copied, end);
  }
  return blanked + text.slice(copied);
}

/** The text of one string between its gaps. One piece means that it has none. */
export function piecesBetweenGaps(value: string): string[] {
  const pieces = value.split(GAP_IN_VALUE, MOST_PIECES).map((piece) => piece.trim());
  return pieces.length === MOST_PIECES ? [...pieces, ''] : pieces;
}
