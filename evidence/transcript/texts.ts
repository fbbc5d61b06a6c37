// The texts in which a transcript may state something, each as it renders.

import type { TextFile } from '../../schema/text.ts';
import type { Block, Cell, Passage, Range, Table } from './blocks.ts';
import { type Layout, readBlocks } from './read-blocks.ts';
import { withoutMarks } from './rendered.ts';
import { isAboutAnotherRun, isSupposed, leadAt } from './wording.ts';

export interface Document extends Layout {
  readonly file: TextFile;
  /** The tables about this run. */
  readonly tables: readonly (readonly [Table, Context])[];
  /** Headings, paragraphs and list items; then cells; then front matter and the fences that may be the author's own. */
  readonly texts: readonly Text[];
}

/** Where in the transcript some words are. */
export interface Context {
  readonly headings: readonly string[];
  /** The same object for all that is in one table, one fence or the prose of one section. */
  readonly group: object;
  /** The words may be someone else's, or about something else: they are quoted, fenced, or introduced as a supposition. */
  readonly aside: boolean;
}

export interface Text extends Range, Context {
  readonly kind: 'heading' | 'paragraph' | 'cell' | 'fence' | 'front-matter';
  readonly shown: string;
  /** Of a heading or a paragraph, its index in `passages`. */
  readonly passage: number | undefined;
  /** The sentence that introduces it, if it is in a list; of a cell, the one before it. */
  readonly intro: string;
}

const MOST_BELOW = 6;
/** A longer fence is output, and no summary. */
const LONGEST_FENCE = 4096;

/** The sentence that ends `shown`, if it ends in a colon. */
const introIn = (shown = ''): string => (shown.endsWith(':') ? leadAt(shown, shown.length) : '');

function passageTexts(passages: readonly Passage[]): Text[] {
  const texts: Text[] = [];
  let intro = '';
  passages.forEach(({ kind, start, end, shown, depth, headings, quoted }, passage) => {
    if (depth === 0) intro = '';
    const aside = quoted || isSupposed(intro);
    if (!isAboutAnotherRun(headings))
      texts.push({ kind, start, end, shown, headings, group: headings, aside, passage, intro });
    if (depth === 0) intro = kind === 'heading' ? shown.slice(0, 200) : introIn(shown);
  });
  return texts;
}

/** A table with the same head as an earlier one, and a sentence to introduce it, is probably about something else. */
function tablesIn(blocks: readonly Block[]): [Table, Context][] {
  const heads = new Set<string>();
  return blocks.flatMap((block, index): [Table, Context][] => {
    if (block.kind !== 'table' || isAboutAnotherRun(block.headings)) return [];
    const before = blocks[index - 1];
    const intro = before?.kind === 'prose' ? introIn(before.text.slice(-200).replace(/[*_]+$/, '')) : '';
    const head = block.head.map(({ plain }) => plain).join('|');
    const aside = isSupposed(intro) || (intro !== '' && heads.has(head));
    heads.add(head);
    return [[block, { headings: block.headings, group: block, aside }]];
  });
}

const cellTexts = ([{ head, rows }, { headings, group, aside }]: [Table, Context]): Text[] =>
  [head, ...rows].flatMap((row) =>
    row.map(({ start, end, shown }, column): Text => {
      const intro = `${row[column - 1]?.plain.slice(0, 40) ?? ''}:`;
      return { kind: 'cell', start, end, shown, headings, group, aside, passage: undefined, intro };
    }),
  );

const mayBeSummary = (block: Block): boolean =>
  block.text.length <= LONGEST_FENCE &&
  (block.kind === 'front-matter' || (block.kind === 'fence' && !/^untrusted|\bfrom=(?!none)/i.test(block.info))) &&
  !isAboutAnotherRun(block.headings);

function summaryText(group: Block): Text {
  const { start, end, text, headings } = group;
  const kind = group.kind === 'fence' ? 'fence' : 'front-matter';
  const shown = text.replace(/["']/g, ' ');
  return { kind, start, end, shown, headings, group, aside: true, passage: undefined, intro: '' };
}

/** `text` may be only the start of the file's. */
export function readDocument(file: TextFile, text = file.text): Document {
  const { flattened, blocks, passages, unreadFrom } = readBlocks(text);
  const tables = tablesIn(blocks);
  const texts = passageTexts(passages).concat(tables.flatMap(cellTexts), blocks.filter(mayBeSummary).map(summaryText));
  return { file, flattened, blocks, passages, unreadFrom, tables, texts };
}

/** What stands under a heading, a term or a list item with items of its own. */
export function wordsBelow({ passages }: Document, { kind, passage }: Text): string {
  if (passage === undefined) return '';
  const [own, ...next] = passages.slice(passage, passage + 1 + MOST_BELOW);
  const stop = next.findIndex(
    (one, at) => one.kind === 'heading' || (kind !== 'heading' && at > 0 && one.depth <= (own?.depth ?? 0)),
  );
  return next
    .slice(0, stop < 0 ? undefined : stop)
    .map((one) => one.shown.slice(0, 600))
    .join('\n');
}

/** Maps an index into a rendered text to one into the file's. Rendering only removes characters, so the search goes forward. */
export function indexOf({ file }: Document, { start, end, shown }: Text, index: number): number {
  const from = Math.min(start + index, end);
  const [word = ''] = /\w+/.exec(shown.slice(index, index + 40)) ?? [];
  return from + Math.max(0, file.text.slice(from, Math.min(end, from + 2000)).indexOf(word));
}

/** Some rendered words as a cell, for a reader that takes its value from a table or from a line alike. */
export function cellAt({ file }: Document, start: number, shown: string): Cell {
  const text = file.text.slice(start, start + shown.length);
  return { start, end: start + text.length, text, visible: text, shown, plain: withoutMarks(shown) };
}
