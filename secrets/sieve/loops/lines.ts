/** Finds the lines that may have been broken in the middle of a token. decode/wraps.ts judges them. */
import { list } from './found.ts';
import { ENDS_LINE, find, isIn, LETTER, STARTS_LINE, textAt, USUAL_WIDTHS } from './layout.ts';
import { byteAt, type Int, smaller } from './machine.ts';

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const EQUALS = 0x3d;
const BACKSLASH = 0x5c;
const LOWER_CASE = 0x20;
const WIDEST_MARGIN = 40;

function endOf(newline: Int): Int {
  return textAt(newline - 1) === CR ? newline - 1 : newline;
}

/** Most lines start with 4 to 10 letters of one case, perhaps after a capital, and then a space or a sign. */
function isPlainWord(start: Int): boolean {
  const letterCase = textAt(start + 1) & LOWER_CASE;
  const first = (textAt(start) & LOWER_CASE) < letterCase ? start + 1 : start;
  let end = first;
  while (end < first + 10 && isIn(LETTER, end) && (textAt(end) & LOWER_CASE) === letterCase) end++;
  return isIn(LETTER, start) && end >= first + 4 && (textAt(end) === SPACE || textAt(end) === EQUALS);
}

function mayGoOn(end: Int, next: Int, width: Int, regular: boolean): boolean {
  if (!isIn(ENDS_LINE, end - 1)) return false;
  let start = next;
  while (start < next + WIDEST_MARGIN && (textAt(start) === SPACE || textAt(start) === TAB)) start++;
  // A shell's continuation, or a soft break of quoted-printable, may come before any word.
  const continued = textAt(end - 1) === BACKSLASH || (textAt(end - 1) === EQUALS && width >= 70 && width <= 76);
  return isIn(STARTS_LINE, start) && (continued || regular || !isPlainWord(start));
}

/** Lists where its text ends, where the next line starts, both their widths, and 1 if its own is a regular one. */
export function lines(length: Int): void {
  for (let start = 0, previousWidth = 0, newline = find(LF, 0, length); newline < length; ) {
    const end = endOf(newline);
    const next = newline + 1;
    newline = find(LF, next, length);
    const width = end - start;
    const nextWidth = endOf(newline) - next;
    const regular = width === previousWidth || width === nextWidth || byteAt(USUAL_WIDTHS + smaller(width, 0xff)) === 1;
    if (width > 0 && mayGoOn(end, next, width, regular)) {
      list(end);
      list(next);
      list(width);
      list(nextWidth);
      list(regular ? 1 : 0);
    }
    previousWidth = width;
    start = next;
  }
}
