// The texts in which a transcript may state something, each as it renders.

import type { TextFile } from '../../schema/text.ts';
import type { Block, Cell, Range, Table } from './blocks.ts';
import type { Layout } from './read-blocks.ts';
import { withoutMarks } from './rendered.ts';
import { isAboutAnotherRun, isSupposed, leadAt } from './wording.ts';

export interface Document extends Layout {
  readonly file: TextFile;
}

/** Where some words stand. */
export interface Setting {
  readonly headings: readonly string[];
  /** The same object for all that is in one table, one fence or the prose of one section. */
  readonly group: object;
  /** The words may be someone else's, or about something else: they are quoted, fenced, or introduced as a supposition. */
  readonly aside: boolean;
}

export interface Text extends Range, Setting {
  readonly kind: 'heading' | 'paragraph' | 'cell' | 'fence' | 'front-matter';
  readonly shown: string;
  /** What stands under it, if it is a heading, a term or a list item with items of its own. */
  readonly below: () => string;
  /** The sentence that introduces it, if it is in a list; of a cell, the one before it. */
  readonly intro: string;
}

const MOST_BELOW = 6;
/** A longer fence is output, and no summary. */
const LONGEST_FENCE = 4096;

/** The sentence that ends `shown`, if it ends in a colon. */
const introIn = (shown = ''): string => (shown.endsWith(':') ? leadAt(shown, shown.length) : '');

function* passageTexts({ passages }: Document): Generator<Text> {
  let intro = '';
  for (const [index, passage] of passages.entries()) {
    const { kind, start, end, shown, depth, headings, quoted } = passage;
    if (depth === 0) intro = '';
    const below = () => {
      const next = passages.slice(index + 1, index + 1 + MOST_BELOW);
      const stop = next.findIndex(
        (one, at) => one.kind === 'heading' || (kind !== 'heading' && at > 0 && one.depth <= depth),
      );
      return next
        .slice(0, stop < 0 ? undefined : stop)
        .map((one) => one.shown.slice(0, 600))
        .join('\n');
    };
    if (!isAboutAnotherRun(headings))
      yield { kind, start, end, shown, headings, group: headings, aside: quoted || isSupposed(intro), below, intro };
    if (depth === 0) intro = kind === 'heading' ? shown.slice(0, 200) : introIn(shown);
  }
}

/** The tables about this run. One that repeats an earlier head, and needs an introduction, is likely of something else. */
export function* tablesOf({ blocks }: Document): Generator<[Table, Setting]> {
  const heads = new Set<string>();
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== 'table' || isAboutAnotherRun(block.headings)) continue;
    const before = blocks[index - 1];
    const intro = before?.kind === 'prose' ? introIn(before.text.slice(-200).replace(/[*_]+$/, '')) : '';
    const head = block.head.map(({ plain }) => plain).join('|');
    const aside = isSupposed(intro) || (intro !== '' && heads.has(head));
    heads.add(head);
    yield [block, { headings: block.headings, group: block, aside }];
  }
}

const mayBeSummary = (block: Block): boolean =>
  block.text.length <= LONGEST_FENCE &&
  (block.kind === 'front-matter' || (block.kind === 'fence' && !/^untrusted|\bfrom=(?!none)/i.test(block.info)));

/** Headings, paragraphs and list items; then cells; then front matter and the fences that may be the author's own. */
export function* textsOf(document: Document): Generator<Text> {
  const alone = { below: () => '', intro: '' };
  yield* passageTexts(document);
  for (const [{ head, rows }, setting] of tablesOf(document)) {
    for (const row of [head, ...rows]) {
      for (const [column, { start, end, shown }] of row.entries())
        yield {
          kind: 'cell',
          start,
          end,
          shown,
          ...setting,
          ...alone,
          intro: `${row[column - 1]?.plain.slice(0, 40) ?? ''}:`,
        };
    }
  }
  for (const block of document.blocks.filter(mayBeSummary)) {
    const { start, end, text, headings } = block;
    const kind = block.kind === 'fence' ? 'fence' : 'front-matter';
    if (!isAboutAnotherRun(headings))
      yield { kind, start, end, shown: text.replace(/["']/g, ' '), headings, group: block, aside: true, ...alone };
  }
}

/** The index in the file's text of the word at `index` of a rendered text. Rendering only takes characters away. */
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
