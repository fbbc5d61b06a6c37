import MarkdownIt, { type Token } from 'markdown-it';
import { type Content, html, verbatim } from '../html.ts';

/** With these rules off, a link, an image or a tag shows as it was written: nothing is loaded, followed or hidden. */
const OFF = ['link', 'image', 'autolink', 'reference', 'entity', 'code', 'table'];

/** The parser's tokens are drawn here, and not by its renderer, so that this list is all the markup that evidence can cause. */
const ELEMENTS: Record<string, (inner: Content, opener: Token) => Content> = {
  p: (inner, { hidden }) => (hidden ? inner : html`<p>${inner}</p>`),
  h1: (inner) => html`<h3>${inner}</h3>`,
  ul: (inner) => html`<ul>${inner}</ul>`,
  ol: (inner, opener) => html`<ol start="${Number(opener.attrGet('start') ?? 1)}">${inner}</ol>`,
  li: (inner) => html`<li>${inner}</li>`,
  blockquote: (inner) => html`<blockquote>${inner}</blockquote>`,
  em: (inner) => html`<em>${inner}</em>`,
  strong: (inner) => html`<strong>${inner}</strong>`,
  s: (inner) => html`<s>${inner}</s>`,
};

const subheading = (inner: Content) => html`<h4>${inner}</h4>`;

function leaf(token: Token): Content {
  if (token.children) return draw(token.children);
  if (token.type === 'softbreak') return '\n';
  if (token.type === 'hardbreak') return html`<br>`;
  if (token.type === 'hr') return html`<hr>`;
  if (token.type === 'code_inline') return html`<code>${verbatim(token.content)}</code>`;
  return token.block ? html`<pre>${verbatim(token.content)}</pre>` : verbatim(token.content);
}

/** Emphasis can nest without bound, so open elements are kept on a list, and past this depth they are not drawn. */
const MOST_DEPTH = 32;

function draw(tokens: readonly Token[]): Content {
  const open: { opener: Token; before: Content[] }[] = [];
  let contents: Content[] = [];
  for (const token of tokens) {
    if (token.nesting === 0) contents.push(leaf(token));
    else if (token.nesting === 1) {
      open.push({ opener: token, before: contents });
      if (open.length <= MOST_DEPTH) contents = [];
    } else {
      const { opener, before } = open.pop() ?? { opener: token, before: contents };
      if (before !== contents) before.push((ELEMENTS[opener.tag] ?? subheading)(contents, opener));
      contents = before;
    }
  }
  return contents;
}

let parser: ReturnType<typeof createParser> | undefined;
const createParser = () => new MarkdownIt({ html: false }).disable(OFF);

export function markdown(text: string, { inline = false } = {}): Content {
  parser ??= createParser();
  // The parser would turn a NUL into U+FFFD, and so hide what it was.
  const source = text.replaceAll('\0', '\\u{0}');
  return draw(inline ? parser.parseInline(source, {}) : parser.parse(source, {}));
}
