// Guesses where a flattened transcript's line breaks were. Only white space changes, so every index stays true.

import type { Range } from './blocks.ts';
import { flattenedRows } from './flattened-tables.ts';

/** Stands for two line breaks. No `TextFile` holds one of its own. */
export const BLANK_LINE = '\r';

/** The first table's rule either has a line to itself or follows the table's head on one. */
export function isFlattened(text: string): boolean {
  const rule = /(?<inline>\| {1,9}\| {0,9}:?--)|^[ \t>|:]{0,40}-{1,9999}[ :]{0,9}\|[-|: \t]*$/m.exec(text);
  return rule ? rule.groups?.inline !== undefined : !text.trim().includes('\n');
}

/** A fence mark stands between spaces. "```a few words```" is a code span, and so is one that speaks of a comment. */
const OPENER =
  /(?<!\S)(?<mark>`{3,99}|~{3,99})(?![^\s`~][^`"]{0,160}(?<=[^\s`"])`{3}(?![\w`]))[^\s`~]{0,40}(?: from=\S{1,300})?(?!\S)|(?<![^\s(])`(?=\S)[^`]{0,80}<!--[^`]{0,200}`|(?<comment><!--)/g;

interface Enclosure extends Range {
  /** Of a fence: the white space after its info string, and before its closing mark. */
  readonly breaks?: readonly number[];
}

/** The fences and comments, within which Markdown means nothing. */
function* findEnclosures(text: string): Generator<Enclosure> {
  const openers = new RegExp(OPENER);
  const lastCloser = text.lastIndexOf('-->');
  for (let opener = openers.exec(text); opener; opener = openers.exec(text)) {
    const { mark, comment } = opener.groups ?? {};
    const start = opener.index;
    const opened = openers.lastIndex;
    if (mark) {
      const closers = new RegExp(`\\s${mark}+(?!\\S)|$`, 'g');
      closers.lastIndex = opened;
      const { index = text.length } = closers.exec(text) ?? {};
      openers.lastIndex = closers.lastIndex;
      yield { start, end: openers.lastIndex, breaks: [opened, index] };
    } else if (comment && start + 2 <= lastCloser) {
      openers.lastIndex = text.indexOf('-->', start + 2) + 3;
      yield { start, end: openers.lastIndex };
    }
  }
}

/** Within a sentence, one # more often means "number". */
const HEADING = /(?<!\S)(?:#{2,6}|(?<=(?:^|[\0\v]|---)\s{0,9})#|#(?=\s\d{1,2}\.\s)) (?:\d{1,3}\. )?[^\s\0]+/g;
/** A remark in brackets, which is passed over; or the space before what opens a sentence, a list or a quotation. */
const AFTER_HEADING = /\([^()]*\)|(?<![—–:-]) (?=[A-Z][a-z]|[A-Z] [a-z]|[->] |[`*"\0]|#{2,6} )/g;
const HEADING_CHARACTERS = 140;
/**
 * A quotation's marks come a line apart. It is taken to end with the sentence in which the last one stands.
 * All that follows the first mark must stay optional: a match that could fail would try every way of counting lines.
 */
const QUOTATION = /(?<=^|[:.] {1,2})> (?:[^\0#]{1,110}? > ){0,200}(?:[^\0]{0,110}?(?:[.!?]["”`)*]{0,3}(?= |$)|$))?/g;
const ITEM = / (?=[-*] (?:\*\*|`|[\w -]{1,40}: ))|(?<=[.:;!?]["”`)*]{0,3} ?) (?=- \S|\d{1,2}\. [A-Z*`])/g;
const PARAGRAPH =
  /(?<=\S ?) (?=--- |---$|\*\*[\w ()-]{1,40}(?::\*\*|\*\*:))(?<! [-*] )|(?<= ---) |(?<=[.!?]["”`)*]{0,3} ?) (?=[A-Z][a-z]{2,12}:? `)/g;

/** Where the breaks go in `prose`, whose fences and tables are blanked out. */
function* proseBreaks(prose: string): Generator<[at: number, mark: string]> {
  for (const { index } of prose.matchAll(ITEM)) yield [index, '\n'];
  for (const { index } of prose.matchAll(PARAGRAPH)) yield [index, BLANK_LINE];
  for (const { 0: quotation, index } of prose.matchAll(QUOTATION)) {
    for (const line of quotation.matchAll(/ > /g)) yield [index + line.index, '\n'];
    yield* around({ start: index, end: index + quotation.length });
  }
  for (const { 0: lead, index } of prose.matchAll(HEADING)) {
    const words = prose.slice(index + lead.length, index + HEADING_CHARACTERS);
    const length = [...words.matchAll(AFTER_HEADING)].find(([mark]) => mark === ' ')?.index;
    const rest = length ?? (index + HEADING_CHARACTERS < prose.length ? 0 : words.length);
    yield* around({ start: index, end: index + lead.length + rest });
  }
}

const around = ({ start, end }: Range): [number, string][] => [
  [start - 1, BLANK_LINE],
  [end, BLANK_LINE],
];

const MARKS = ['', '\n', BLANK_LINE, '\0', '\v'];
const PIECE = /[\s\S]{1,65536}/g;

/** `text` with each character replaced by its mark, if it has one. It goes a piece at a time, to spare memory. */
const withMarks = (text: string, marks: Uint8Array): string =>
  text.replace(PIECE, (piece, offset: number) => {
    const parts: string[] = [];
    for (let [at, end] = [0, 0]; at < piece.length; at = end) {
      const mark = marks[offset + at] ?? 0;
      while (end < piece.length && marks[offset + end] === mark) end++;
      parts.push(MARKS[mark]?.repeat(end - at) || piece.slice(at, end));
    }
    return parts.join('');
  });

/** `text` with a line feed or a `BLANK_LINE` for each space that probably was one. */
export function restoreLineBreaks(text: string): string {
  const breaks = new Uint8Array(text.length);
  const blanks = new Uint8Array(text.length);
  const blank = ({ start, end }: Range, mark: string) => blanks.fill(MARKS.indexOf(mark), start, end);
  const put = (at: number, mark: string) => {
    if (text[at] !== ' ' && text[at] !== '\n') return;
    // Spaces at the start of a line would indent it.
    for (let more = 0; more < 200 && text[at + 1] === ' ' && mark === BLANK_LINE; more++) at++;
    breaks[at] = MARKS.indexOf(mark);
  };
  for (const enclosure of findEnclosures(text)) {
    blank(enclosure, enclosure.breaks ? '\0' : '\v');
    for (const at of enclosure.breaks ?? []) put(at, '\n');
    for (const edge of enclosure.breaks ? around(enclosure) : []) put(...edge);
  }
  for (const rows of text.includes('|') ? flattenedRows(withMarks(text, blanks)) : []) {
    const table = { start: rows[0]?.start ?? 0, end: rows.at(-1)?.end ?? 0 };
    for (const { start } of rows) put(start - 1, '\n');
    for (const edge of around(table)) put(...edge);
    blank(table, '\0');
  }
  for (const edge of proseBreaks(withMarks(text, blanks))) put(...edge);
  return withMarks(text, breaks);
}
