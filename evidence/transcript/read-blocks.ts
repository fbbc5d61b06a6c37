import { LIMITS } from '../../schema/limits.ts';
import type { Block, Cell, Span } from './blocks.ts';
import { type Enclosure, findEnclosures } from './enclosures.ts';
import { COMMENTED, FENCED, findTables, type Grid, type Range } from './tables.ts';

export interface Layout {
  /** Its line breaks were replaced by spaces. */
  readonly flattened: boolean;
  readonly blocks: readonly Block[];
  /** Where reading stopped, in a text with more markup than the limits allow. */
  readonly unreadFrom: number | undefined;
}

type Heading = { readonly kind: 'heading'; readonly level: number; readonly words: string };
type Mark = Enclosure | ({ readonly from: number; readonly to: number } & (Heading | { kind: 'table'; grid: Grid }));

/** Each of these costs a reader an object or a look at its surroundings, so their number is bounded. */
const COUNTED = /\||#\s|\n[=-]{3}|`[\w: -]{1,80}`|verdict|blocker|bonus|finding|score|placement/gi;
const HEADING_CHARACTERS = 200;
const HEADING = {
  ordinary:
    /^[ \v]{0,3}(?<hashes>#{1,6})[ \t]+(?<words>.*)|(?<=^|\n\n)(?<title>[^\s|\0#].{0,200})\n(?<rule>[=-])\k<rule>{2,200} *(?![^\n])/gm,
  // Within a sentence, one # more often means "number".
  flattened: /(?<!\S)(?<hashes>#{2,6}|(?<=(?:^|[\0\v]|---)\s{0,9})#|#(?=\s\d{1,2}\.\s))\s(?=(?<words>.{0,200}))/g,
};

/** The first table's rule either has a line to itself or follows the table's head on one. */
function isFlattened(text: string): boolean {
  const rule = /(?<inline>\| {1,9}\| {0,9}:?--)|^[ \t>|:]{0,40}-{1,9999}[ :]{0,9}\|[-|: \t]*$/m.exec(text);
  return rule ? rule.groups?.inline !== undefined : !text.trim().includes('\n');
}

function blankOut(text: string, enclosures: readonly Enclosure[]): string {
  let at = 0;
  const parts = enclosures.map(({ kind, from, to }) => {
    const before = text.slice(at, from);
    at = to;
    return before + (kind === 'comment' ? COMMENTED : FENCED).repeat(to - from);
  });
  return parts.join('') + text.slice(at);
}

/** The first `most` items, and the one after them. */
function limit<T>(items: Iterable<T>, most: number): [kept: T[], next?: T] {
  const kept: T[] = [];
  for (const item of items) {
    if (kept.length === most) return [kept, item];
    kept.push(item);
  }
  return [kept];
}

/** A code span, an escape, or a mark of emphasis. An underscore within a word is neither. */
const INLINE_MARKUP =
  /`([^`]{1,400})`|\\([|*_`\\])|[*`]|(?<![\p{L}\d_])_{1,3}(?=[\p{L}\d`*])|(?<=[\p{L}\d`*).:])_{1,3}(?![\p{L}\d_])/gu;

/** Text as a reader sees it: with no emphasis, backticks or escapes, and single spaces. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(INLINE_MARKUP, '$1$2')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();

function trimmed(text: string, visible: string, range: Range): Span {
  const padded = visible.slice(range.start, range.end);
  const start = range.end - padded.trimStart().length;
  const end = start + padded.trim().length;
  return { start, end, text: text.slice(start, end) };
}

function findHeadings(visible: string, flattened: boolean): Mark[] {
  return [...visible.matchAll(flattened ? HEADING.flattened : HEADING.ordinary)].map(({ index, groups = {} }) => {
    const level = groups.hashes?.length ?? (groups.rule === '=' ? 1 : 2);
    const [words = ''] = (groups.words ?? groups.title ?? '').slice(0, HEADING_CHARACTERS).split(/\0|\s#{2,6}\s|\s\|/);
    return { kind: 'heading', from: index, to: index, level, words: plainText(words) };
  });
}

function toBlock(text: string, visible: string, mark: Exclude<Mark, Heading>, headings: readonly string[]): Block {
  const located = ({ start, end }: Range) => ({ start, end, text: text.slice(start, end), headings });
  if (mark.kind === 'fence') return { kind: 'fence', language: mark.language, closed: mark.closed, ...located(mark) };
  if (mark.kind !== 'table') return { kind: mark.kind, ...located(mark) };
  const cell = (range: Range): Cell => {
    const { start, end, text: written } = trimmed(text, visible, range);
    const shown = visible.slice(start, end).replaceAll(COMMENTED, ' ');
    return { start, end, text: written, visible: shown, plain: plainText(shown) };
  };
  const { grid } = mark;
  return { kind: 'table', head: grid.head.map(cell), rows: grid.rows.map((row) => row.map(cell)), ...located(grid) };
}

/** One reader for both forms: they differ only in how a mark is known to start a line. */
export function readBlocks(text: string): Layout {
  const flattened = isFlattened(text);
  const [enclosures, surplus] = limit(findEnclosures(text, flattened), LIMITS.transcriptFences);
  const blanked = blankOut(text.slice(0, surplus?.from), enclosures);
  const visible = blanked.slice(0, limit(blanked.matchAll(COUNTED), LIMITS.transcriptMarks)[1]?.index);
  const tables = findTables(visible, flattened).map(
    (grid): Mark => ({ kind: 'table', from: grid.start, to: grid.end, grid }),
  );
  const marks = [...findHeadings(visible, flattened), ...tables, ...enclosures].sort((a, b) => a.from - b.from);

  const blocks: Block[] = [];
  let outline: Heading[] = [];
  let headings: readonly string[] = [];
  let at = 0;
  const addProse = (end: number) => {
    const span = end > at && trimmed(text, visible, { start: at, end });
    if (span && span.text !== '') blocks.push({ kind: 'prose', headings, ...span });
  };
  for (const mark of marks) {
    if (mark.from >= visible.length || (mark.kind === 'heading' && mark.from < at)) continue;
    addProse(mark.from);
    at = Math.max(at, mark.to);
    if (mark.kind === 'heading') {
      outline = [...outline.filter(({ level }) => level < mark.level), mark];
      headings = outline.map(({ words }) => words);
    } else {
      blocks.push(toBlock(text, visible, mark, headings));
    }
  }
  addProse(visible.length);
  return { flattened, blocks, unreadFrom: visible.length < text.length ? visible.length : undefined };
}
