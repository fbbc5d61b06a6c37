// Compares two strings, either of which may have parts masked or left out.

const MASK_WORD = 'redacted|masked|removed|hidden|elided|omitted|truncated|snip';
const MASK = String.raw`[[(<{][^[\]()<>{}]{0,40}(?:${MASK_WORD})[^[\]()<>{}]{0,40}[\])>}]`;
/** As the store writes it, or as an operator did before sealing. A bare ellipsis in a response is the target's own. */
const STORED_GAP = new RegExp(String.raw`(?:…|\.\.\.|%E2%80%A6)?${MASK}`, 'i');
const QUOTED_GAP = new RegExp(
  String.raw`(?:x{1,200}(?=…))?(?:…|\.\.\.)(?: ?[[(][^[\]()]{1,60}[\])])?|[[(](?:…|\.\.\.)[\])]|${MASK}|<[^<>]{1,60}>|\$\{?[a-z_]{3,60}\}?|[*•█]{3,200}|x{3,200}|(?<=\d\.|x\.)xx?\b|redacted`,
  'i',
);
/** What follows is taken to be left out. */
const MOST_PIECES = 200;

export const hasMask = (text: string): boolean => STORED_GAP.test(text);

/** What a stored text still shows, between its masks. */
export const unmaskedParts = (text: string): string[] => text.split(STORED_GAP, MOST_PIECES);

/** Flattening a transcript, or wrapping a line, changes white space. */
const squeeze = (text: string): string =>
  text
    .normalize()
    .replace(/\s\s+|[^\S ]/g, ' ')
    .trim();

/** The text between the gaps. One piece means that there is none. */
function piecesOf(text: string, gap: RegExp): string[] {
  const pieces = squeeze(text).split(gap, MOST_PIECES);
  return [...pieces.map((piece) => piece.trim()), ...(pieces.length === MOST_PIECES ? [''] : [])];
}

function fits(pieces: readonly string[], text: string): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
  if (pieces.length === 1 || !text.startsWith(first)) return first === text;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

function couldBeOne(quoted: string, stored: string): boolean {
  const [shown, kept] = [piecesOf(quoted, QUOTED_GAP), piecesOf(stored, STORED_GAP)];
  if (kept.length === 1) return fits(shown, squeeze(stored));
  if (shown.length === 1) return fits(kept, squeeze(quoted));
  // With a gap in each, whatever one shows in its middle could be what the other hides.
  const [a = '', b = '', y = '', z = ''] = [shown[0], kept[0], shown.at(-1), kept.at(-1)];
  return (a.startsWith(b) || b.startsWith(a)) && (y.endsWith(z) || z.endsWith(y));
}

/** Whether one string could lie behind both. A tool that handles Markdown may have taken `<…>` for a tag and dropped it. */
export const textsAgree = (quoted: string, stored: string): boolean =>
  quoted === stored ||
  couldBeOne(quoted, stored) ||
  (stored.includes('<') && couldBeOne(quoted, stored.replace(/<[^<>]*>/g, '')));

/** Whether all that a quote shows stands in a text, in order. A mask in the text matches only a gap in the quote. */
export const showsPartOf = (quoted: string, text: string): boolean =>
  fits(['', ...piecesOf(quoted, QUOTED_GAP), ''], squeeze(text));
