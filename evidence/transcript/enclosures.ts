// The parts of a transcript in which Markdown means nothing: front matter, fences and HTML comments.

interface Extent {
  /** With the marks that open and close it. */
  readonly from: number;
  readonly to: number;
  /** Between those marks. */
  readonly start: number;
  readonly end: number;
}

export type Enclosure = Extent &
  (
    | { readonly kind: 'fence'; readonly language: string; readonly closed: boolean }
    | { readonly kind: 'comment' | 'front-matter' }
  );

/** Indentation, quote marks and a list's bullet: what may stand before a block on its line. */
const MARGIN = String.raw`^[ \t>]{0,40}(?:(?:[-*+]|\d{1,3}[.)])[ \t]{1,4})?`;
/** A code span that only speaks of a comment opens none. */
const COMMENT = String.raw`(?<![^\s(])\x60(?=\S)[^\x60\n]{0,80}<!--[^\x60\n]{0,200}\x60|(?<comment><!--)`;

/** CommonMark 4.5. With no line breaks to go by, a fence mark is one that stands between spaces. */
const OPENER = {
  ordinary: String.raw`${MARGIN}(?<mark>\x60{3,99}(?=[^\x60\n]*$)|~{3,99})[ \t]*(?<language>\S*).*|${COMMENT}`,
  flattened: String.raw`(?<!\S)(?<mark>\x60{3,99}|~{3,99})(?<language>[^\s\x60~]{0,40})(?!\S)|${COMMENT}`,
};

/** The end of "```a few words```", which is a code span. */
const INLINE_END = /^[^`"]{0,120}[^\s`"]`{3}(?![\w`])/;

function search(text: string, pattern: RegExp, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function readFrontMatter(text: string, flattened: boolean): Enclosure | undefined {
  const opener = /^\s{0,9}(?:---|\+\+\+)[ \t]*\s/.exec(text);
  if (!opener) return undefined;
  const start = opener[0].length;
  const closer = search(text, flattened ? /(?<=\s)(?:---|\+\+\+|\.\.\.)(?!\S)/g : /^(?:---|\+\+\+|\.\.\.) *$/gm, start);
  // Two thematic breaks with a table or a fence between them are no front matter.
  if (!closer || /\|.{0,200}\|\s{1,9}\||```/.test(text.slice(start, closer.index + 1))) return undefined;
  return { kind: 'front-matter', from: 0, start, end: closer.index, to: closer.index + closer[0].length };
}

function readFence(text: string, opener: RegExpExecArray, flattened: boolean): Enclosure {
  const { mark = '', language = '' } = opener.groups ?? {};
  const opened = opener.index + opener[0].length;
  const indent = opener[0].indexOf(mark);
  const margin = opener[0].slice(0, indent).includes('>') ? '[ \\t>]' : '[ \\t]';
  const run = `${mark.charAt(0)}{${mark.length},99}`;
  const pattern = flattened ? `\\s${run}(?!\\S)` : `\\n${margin}{0,${indent + 3}}${run}[ \\t]*(?![^\\n])`;
  const closer = search(text, new RegExp(pattern, 'g'), opened);
  const end = closer?.index ?? text.length;
  return {
    kind: 'fence',
    language: language.toLowerCase(),
    closed: closer !== null,
    from: opener.index + indent,
    start: Math.min(opened + 1, end),
    end,
    to: end + (closer?.[0].length ?? 0),
  };
}

/** Finds the next `pattern` at or after a position that only grows, so that no text is searched twice. */
function lookahead(text: string, pattern: RegExp): (from: number) => number {
  let found = -1;
  return (from) => {
    if (found < from) found = search(text, pattern, from)?.index ?? Number.POSITIVE_INFINITY;
    return found;
  };
}

const opensLine = (text: string, at: number): boolean => /(?:^|\n)[ \t>]*$/.test(text.slice(Math.max(0, at - 40), at));

/** In order. A comment that never ends is taken for text, so that it hides nothing. */
export function* findEnclosures(text: string, flattened: boolean): Generator<Enclosure> {
  const frontMatter = readFrontMatter(text, flattened);
  if (frontMatter) yield frontMatter;
  const openers = new RegExp(flattened ? OPENER.flattened : OPENER.ordinary, 'gm');
  const [commentEnd, paragraphEnd] = [lookahead(text, /-->/g), lookahead(text, /\n[ \t]*\n/g)];
  openers.lastIndex = frontMatter?.to ?? 0;
  for (let opener = openers.exec(text); opener; opener = openers.exec(text)) {
    const { mark, language, comment } = opener.groups ?? {};
    const [from, after] = [opener.index, openers.lastIndex];
    if (mark && !(flattened && language && INLINE_END.test(text.slice(after, after + 130)))) {
      const fence = readFence(text, opener, flattened);
      openers.lastIndex = fence.to;
      yield fence;
    } else if (comment) {
      const end = commentEnd(from + 2);
      // CommonMark 6.6: a comment that starts within a paragraph ends within it.
      if (end > text.length || (end > paragraphEnd(from) && !opensLine(text, from))) continue;
      openers.lastIndex = end + 3;
      yield { kind: 'comment', from, start: Math.min(after, end), end, to: end + 3 };
    }
  }
}
