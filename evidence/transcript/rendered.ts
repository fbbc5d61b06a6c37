// Text as a reader of the rendered page sees it.

import type { Token } from 'markdown-it';
import type { Range } from './blocks.ts';
import { parser } from './markdown.ts';

/** A code span that only speaks of a comment opens none. */
const COMMENT_OPENER = /(?<![^\s(])`(?=\S)[^`\n]{0,80}<!--[^`\n]{0,200}`|<!--/g;

/** Each HTML comment, with its marks. One that never ends is text, unless it opens the block (CommonMark 4.6). */
export function* commentsIn(text: string): Generator<Range> {
  let end = 0;
  for (const { 0: mark, index: start } of text.matchAll(COMMENT_OPENER)) {
    if (start < end || mark !== '<!--') continue;
    const closer = text.indexOf('-->', start + 2);
    if (closer < 0 && text.slice(0, start).trim() !== '') return;
    end = closer < 0 ? text.length : closer + 3;
    yield { start, end };
  }
}

/** `text` with `filler` for each character of each comment. */
export function blankComments(text: string, filler: string): string {
  if (!text.includes('<!--')) return text;
  let blanked = '';
  for (const { start, end } of commentsIn(text))
    blanked += text.slice(blanked.length, start) + filler.repeat(end - start);
  return blanked + text.slice(blanked.length);
}

const MARKUP = /[*<[&\\~]|``|(?<![a-z\d])_/i;
const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\ufe0f/g;
const TAG = /^<(\/?)([a-z][\w-]*)/i;
const UNSEEN_TAG =
  /^<(?:script|style|template|del|s|strike)[\s>]|\shidden[\s=>]|display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])/i;
const VOID_TAG = /^(?:br|hr|img|input|link|meta|wbr)$/;
/** What stands in the text for a tag that lays it out. A table's rows come out as lines with pipes. */
const LAYOUT_TAGS = new Map([
  ...['br', 'p', 'div', 'li', 'dt', '/tr', '/summary', '/dd'].map((tag) => [tag, '\n'] as const),
  ...['tr', '/td', '/th'].map((tag) => [tag, '|'] as const),
  ...['blockquote', 'q'].flatMap((tag) => [[tag, '“'] as const, [`/${tag}`, '”'] as const]),
  ['dd', ': '],
]);
/** Some markup takes time that grows faster than its length, so a long paragraph is rendered in pieces. */
const PIECE = /[\s\S]{1,4000}(?:\s|$)|[\s\S]{4000}/g;

/** Renders the parts of one document in order, since an element that hides its content may span many of them. */
export class Renderer {
  #hiddenElement: { readonly tag: string; depth: number } | undefined;

  get isHiding(): boolean {
    return this.#hiddenElement !== undefined;
  }

  /** With no emphasis, tag, comment, link address, image, or struck or hidden words. Code keeps a backtick on each side. */
  render(markdown: string): string {
    const text = blankComments(markdown, '\u200b').replace(INVISIBLE, '');
    if (!MARKUP.test(text)) return this.#hiddenElement ? '' : text;
    const shown = (text.match(PIECE) ?? []).map((piece) => this.#renderPiece(piece)).join('');
    // Only a block element outlasts the paragraph or the cell that it opens in.
    if (this.#hiddenElement && !/^(?:div|details|section|template|table)$/.test(this.#hiddenElement.tag))
      this.#hiddenElement = undefined;
    return shown.replace(INVISIBLE, '');
  }

  #renderPiece(piece: string): string {
    const tokens: Token[] = [];
    parser().inline.parse(piece, parser(), {}, tokens);
    const parts = tokens.map(({ type, tag, nesting, content }) => {
      if (type === 'html_inline') return this.#tag(content);
      if (tag === 's') return this.#tag(nesting > 0 ? '<s>' : '</s>');
      if (this.#hiddenElement || type === 'image') return '';
      if (type === 'code_inline') return `\`${content}\``;
      return tag === 'br' ? '\n' : type === 'text' ? content.replaceAll('*', '') : content;
    });
    return parts.join('');
  }

  #tag(written: string): string {
    const [, slash = '', name = ''] = TAG.exec(written) ?? [];
    const tag = name.toLowerCase();
    if (this.#hiddenElement) {
      if (tag === this.#hiddenElement.tag) this.#hiddenElement.depth += slash ? -1 : 1;
      if (this.#hiddenElement.depth === 0) this.#hiddenElement = undefined;
    } else if (UNSEEN_TAG.test(written) && !VOID_TAG.test(tag)) this.#hiddenElement = { tag, depth: 1 };
    else return tag === 'code' ? '`' : (LAYOUT_TAGS.get(slash + tag) ?? '');
    return '';
  }
}

/** Rendered text with no backticks, and single spaces. */
export const withoutMarks = (shown: string): string =>
  shown
    .replaceAll('`', '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
