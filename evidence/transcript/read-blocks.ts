import { LIMITS } from '../../schema/limits.ts';
import type { Block, Cell, Fence, Passage, Range, Span } from './blocks.ts';
import { cellsOf } from './cells.ts';
import { isFlattened, restoreLineBreaks } from './line-breaks.ts';
import { endOfLine, findLeaves, type Leaf } from './markdown.ts';
import { blankComments, commentsIn, Renderer, withoutMarks } from './rendered.ts';

export interface Layout {
  /** Its line breaks were replaced by spaces. */
  readonly flattened: boolean;
  readonly blocks: readonly Block[];
  /** What the blocks of prose hold, as it renders. */
  readonly passages: readonly Passage[];
  /** Where reading stopped, in a text with more markup than the limits allow. */
  readonly unreadFrom: number | undefined;
}

const HEADING_CHARACTERS = 200;

/** Text as a reader sees it: with no markup or backticks, and single spaces. */
export const plainText = (markdown: string): string => withoutMarks(new Renderer().render(markdown));

function findFrontMatter(text: string, flattened: boolean): (Range & { after: number }) | undefined {
  const start = /^\s{0,9}(?:---|\+\+\+)[ \t]*\s/.exec(text)?.[0].length;
  const closer = flattened ? /(?<=\s)(?:---|\+\+\+|\.\.\.)(?!\S)/ : /^(?:---|\+\+\+|\.\.\.) *$/m;
  const { 0: mark = '', index = 0 } = (start && closer.exec(text.slice(start))) || {};
  // Two thematic breaks with a table or a fence between them are no front matter.
  if (!start || !mark || /\|.{0,200}\|\s{1,9}\||```/.test(text.slice(start, start + index + 1))) return undefined;
  return { start, end: start + index, after: start + index + mark.length };
}

/** Turns leaves into blocks and passages. `lines` is `text` with its line breaks restored. */
class LayoutBuilder {
  readonly blocks: Block[] = [];
  readonly passages: Passage[] = [];
  readonly #renderer = new Renderer();
  readonly #text: string;
  readonly #lines: string;
  #outline: { level: number; words: string }[] = [];
  #headings: readonly string[] = [];
  /** Where the prose starts that is in no block yet. */
  #at = 0;
  #fences = 0;
  #marks = 0;

  constructor(text: string, lines: string) {
    this.#text = text;
    this.#lines = lines;
  }

  get isFull(): boolean {
    const { transcriptFences, transcriptMarks, transcriptParagraphs } = LIMITS;
    return (
      this.#fences > transcriptFences || this.#marks > transcriptMarks || this.passages.length > transcriptParagraphs
    );
  }

  add(leaf: Leaf): void {
    const isText = leaf.kind === 'paragraph' || leaf.kind === 'html';
    if (this.#renderer.isHiding && !isText) this.addUnseen('comment', leaf, leaf);
    else if (leaf.kind === 'fence' || leaf.kind === 'code') this.#addFence(leaf);
    else if (leaf.kind === 'table') this.#addTable(leaf);
    else this.#addPassage(leaf);
  }

  addUnseen(kind: 'comment' | 'front-matter', whole: Range, inner: Range): void {
    this.#push(whole, { kind, ...this.#located(inner) });
    this.#fences++;
  }

  endProse(end: number): void {
    const padded = this.#text.slice(this.#at, end);
    const start = end - padded.trimStart().length;
    if (start < end)
      this.blocks.push({ kind: 'prose', ...this.#located({ start, end: start + padded.trim().length }) });
    this.#at = Math.max(this.#at, end);
  }

  #located({ start, end }: Range): Span & { headings: readonly string[] } {
    return { start, end, text: this.#text.slice(start, end), headings: this.#headings };
  }

  #push(whole: Range, block: Block): void {
    this.endProse(whole.start);
    this.blocks.push(block);
    this.#at = Math.max(this.#at, whole.end);
  }

  #addFence(leaf: Leaf): void {
    const { kind, content: info, closed } = leaf;
    const written = this.#lines.slice(leaf.start, leaf.end);
    const end = leaf.start + (closed ? written.trimEnd().lastIndexOf('\n') : written.length);
    const start = kind === 'code' ? leaf.start : Math.min(endOfLine(this.#lines, leaf.start) + 1, end);
    const language = /^[^\s=]*(?!\S)/.exec(info)?.[0].toLowerCase() ?? '';
    const fence: Fence = {
      kind: 'fence',
      info,
      language,
      closed: closed || kind === 'code',
      ...this.#located({ start, end }),
    };
    this.#push(leaf, fence);
    this.#fences++;
  }

  /** It ends at the first line with no pipe, though CommonMark would make a row of that. */
  #addTable(leaf: Leaf): void {
    const rows: Cell[][] = [];
    let end = leaf.start - 1;
    while (end < leaf.end && !this.isFull) {
      const start = end + 1;
      const lineEnd = endOfLine(this.#lines, end + 1);
      const cells = this.#cellsIn({ start, end: lineEnd });
      if (cells.length === 0) break;
      rows.push(cells);
      this.#marks += Math.max(cells.length, rows[0]?.length ?? 0);
      end = lineEnd;
    }
    const [head, , ...body] = rows;
    const table = { start: leaf.start, end };
    if (head) this.#push(table, { kind: 'table', head, rows: body, ...this.#located(table) });
    this.#addComments(table);
    const content = this.#lines.slice(end + 1, leaf.end);
    if (content && !this.isFull) this.#addPassage({ ...leaf, kind: 'paragraph', start: end + 1, content });
  }

  #cellsIn(line: Range): Cell[] {
    const written = this.#text.slice(line.start, line.end);
    const blanked = blankComments(written, ' ');
    return cellsOf(blanked).map(({ start, end }) => {
      const text = written.slice(start, end);
      const shown = this.#renderer.render(text.replaceAll('\\|', '|'));
      const visible = blanked.slice(start, end);
      return { start: line.start + start, end: line.start + end, text, visible, shown, plain: withoutMarks(shown) };
    });
  }

  #addPassage(leaf: Leaf): void {
    const { kind, start, end, level, quoted } = leaf;
    const wasHiding = this.#renderer.isHiding;
    const shown = this.#renderer.render(kind === 'html' ? this.#lines.slice(start, end) : leaf.content).trim();
    if (kind === 'heading') {
      this.endProse(start);
      const words = withoutMarks(shown.slice(0, HEADING_CHARACTERS));
      this.#outline = [...this.#outline.filter((outer) => outer.level < level), { level, words }];
      this.#headings = this.#outline.map((heading) => heading.words);
      this.#marks++;
    }
    if (wasHiding && shown === '') this.addUnseen('comment', leaf, leaf);
    else this.#addComments(leaf);
    const [role, depth] = kind === 'heading' ? ([kind, 0] as const) : (['paragraph', level] as const);
    if (shown) this.passages.push({ kind: role, start, end, shown, depth, quoted, headings: this.#headings });
  }

  #addComments({ start: offset, end: last }: Range): void {
    const written = this.#text.slice(offset, last);
    if (!written.includes('<!--')) return;
    for (const { start, end } of commentsIn(written)) {
      if (this.isFull) return;
      const innerEnd = offset + (written.endsWith('-->', end) ? end - 3 : end);
      const inner = { start: Math.min(offset + start + 4, innerEnd), end: innerEnd };
      this.addUnseen('comment', { start: offset + start, end: offset + end }, inner);
    }
  }
}

export function readBlocks(text: string): Layout {
  const flattened = isFlattened(text);
  const frontMatter = findFrontMatter(text, flattened);
  const from = frontMatter?.after ?? 0;
  const lines = flattened ? text.slice(0, from) + restoreLineBreaks(text.slice(from)) : text;
  const builder = new LayoutBuilder(text, lines);
  if (frontMatter) builder.addUnseen('front-matter', { start: 0, end: from }, frontMatter);
  let unreadFrom: number | undefined;
  for (const leaf of findLeaves(lines, from)) {
    builder.add(leaf);
    if (!builder.isFull) continue;
    unreadFrom = leaf.start;
    break;
  }
  builder.endProse(unreadFrom ?? text.length);
  return { flattened, blocks: builder.blocks, passages: builder.passages, unreadFrom };
}
