// The structure of a Markdown text, as markdown-it finds it.

import MarkdownIt, { type Token } from 'markdown-it';
import { detach, lazily } from '../../secrets/memo.ts';
import { holdsAt } from '../../secrets/patterns.ts';
import type { Range } from './blocks.ts';
import { BLANK_LINE } from './line-breaks.ts';

/** A block that holds no other. Its range is of whole lines, with their bullets and quote marks. */
export interface Leaf extends Range {
  readonly kind: 'fence' | 'code' | 'table' | 'heading' | 'paragraph' | 'html';
  /** The words of a heading or a paragraph, or a fence's info string. */
  readonly content: string;
  /** Of a heading, its level. Of any other block, how many lists it is in. */
  readonly level: number;
  readonly quoted: boolean;
  /** Of a fence, whether it has a closing mark. */
  readonly closed: boolean;
}

export const parser = lazily(() => {
  const markdown = new MarkdownIt({ html: true });
  // No address is ever followed or shown, so none needs encoding.
  markdown.normalizeLink = (address) => address;
  // Cells have no place in the text, so their tokens are of no use, and a few short lines can make 200,000 of them.
  markdown.block.State = class extends markdown.block.State {
    #discarded: Token | undefined;

    override push(type: string, tag: string, nesting: Token['nesting']): Token {
      if (this.parentType !== 'table' || tag === 'table') return super.push(type, tag, nesting);
      this.#discarded ??= new MarkdownIt.Token(type, tag, nesting);
      return this.#discarded;
    }
  };
  return markdown;
});

const KINDS: Readonly<Record<string, Leaf['kind']>> = {
  fence: 'fence',
  code_block: 'code',
  table_open: 'table',
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  html_block: 'html',
};

/** CommonMark lets a tag such as `<details>` swallow a fence that follows with no blank line. No author means that. */
const LOOSE_TAG = /^ {0,3}(?=<(?!!--|pre|script|style))/gim;
/** Put before such a tag, it makes the line a paragraph's. It has no width, so it renders as nothing. */
const WORD_JOINER = '\u2060';

/** The leaves of `text`, which starts at `offset`, and where its last outermost block or list item starts. */
function parse(text: string, offset: number): { leaves: Leaf[]; lastStart: number } {
  const starts = [0];
  for (let end = endOfLine(text, 0); end < text.length; end = endOfLine(text, end + 1)) {
    starts.push(end + 1);
    if (text[end] === BLANK_LINE) starts.push(end + 1);
  }
  const startOf = (line: number) => offset + (starts[line] ?? text.length + 1);
  const tokens: Token[] = [];
  const source = `${text.replaceAll(BLANK_LINE, '\n\n').replace(LOOSE_TAG, `$&${WORD_JOINER}`)}\n`;
  parser().block.parse(source, parser(), {}, tokens);

  const leaves: Leaf[] = [];
  let lastStart = offset;
  let quotes = 0;
  let lists = 0;
  tokens.forEach(({ type, tag, map, nesting, level, info, content }, index) => {
    if (tag === 'blockquote') quotes += nesting;
    if (tag === 'li') lists += nesting;
    if (!map) return;
    const kind = KINDS[type];
    const first = map[0];
    const after = map[1];
    if (level === (tag === 'li' ? 1 : 0)) lastStart = startOf(first);
    if (!kind) return;
    leaves.push({
      kind,
      start: startOf(first),
      end: startOf(after) - 1,
      content: kind === 'heading' || kind === 'paragraph' ? (tokens[index + 1]?.content ?? '') : detach(info.trim()),
      level: kind === 'heading' ? Number(tag.slice(1)) : lists,
      quoted: quotes > 0,
      closed: kind === 'fence' && content.split('\n').length < after - first,
    });
  });
  return { leaves, lastStart };
}

/** The parser keeps some hundred bytes for each line and block, so it is given this many characters at a time. */
const WINDOW = 32_768;
const LINE_END = /[\n\r]/g;

export function endOfLine(text: string, from: number): number {
  return holdsAt(LINE_END, text, from) ? LINE_END.lastIndex - 1 : text.length;
}

/** The lines that make what follows them a part of `leaf`, if it can go on. */
function openingOf(text: string, { kind, start, end, closed }: Leaf): string {
  const first = endOfLine(text, start);
  const goesOn = kind === 'fence' ? !closed : kind === 'html' && !text.slice(end - 200, end).includes('-->');
  const stop = kind === 'table' ? endOfLine(text, first + 1) : goesOn ? first : start;
  return stop > start && stop - start < WINDOW ? `${text.slice(start, stop)}\n` : '';
}

/**
 * In order, from `from` on. Each window starts with the block that the one before may have cut short. A block that fills
 * a whole window is taken up again after a copy of its opening lines.
 */
export function* findLeaves(text: string, from: number): Generator<Leaf> {
  let open: { leaf: Leaf; opening: string } | undefined;
  while (from < text.length) {
    const to = endOfLine(text, from + WINDOW);
    const lead = open?.opening ?? '';
    const window = lead + text.slice(from, Math.min(to, from + 2 * WINDOW));
    const { leaves, lastStart } = parse(window, from - lead.length);
    const first = leaves[0];
    const last = leaves.length - 1;
    if (open && first) leaves[0] = { ...first, start: open.leaf.start };
    const tail = leaves[last];
    const reachesEnd = tail && tail.end >= from - lead.length + window.length;
    // The parser sees only the start of a very long line.
    if (reachesEnd && to > tail.end)
      leaves[last] = {
        ...tail,
        end: to,
        content: tail.kind === 'paragraph' ? text.slice(tail.start, to) : tail.content,
      };

    const more = to < text.length - 1;
    const next = more && lastStart > from ? lastStart : to + 1;
    const leaf = leaves[last];
    const opening = more && next > to && leaf && reachesEnd ? openingOf(text, leaf) : '';
    open = leaf && opening ? { leaf, opening } : undefined;
    yield* leaves.filter((one) => one.start < next && one !== open?.leaf);
    from = next;
  }
}
