import { remembering } from '../memo.ts';
import { before, holdsAt, matchAt } from '../patterns.ts';
import { isWordy } from '../randomness.ts';
import { ENDS_LINE, STARTS_LINE, USUAL_WIDTHS } from '../sieve/loops/layout.ts';
import { defineClass, defineTable, sift } from '../sieve/sieve.ts';
import type { Span } from '../spans.ts';
import { type Layer, Rewrite } from './layer.ts';

defineClass(ENDS_LINE, /[\w+/=.\\|"'-]/g);
defineClass(STARTS_LINE, /[\w+/.|>#"'-]/g);

const WRAPS_AT = new Set([40, 48, 50, 60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132]);
defineTable(USUAL_WIDTHS, (width) => Number(WRAPS_AT.has(width)));

const NARROWEST = 16;
/** A line's margin, its first word, and the sign after that word if it is a name. */
const HEAD = /([ \t]{0,40}(?:[>#] {1,4}|(?:\| {1,60}){1,6})?)([\w+/.-]{1,200})(:\s|:"|[ \t]{0,8}=[^=\s"'])?/y;
/** The right border of a box whose text reaches it. */
const BORDER = /(?<=[\w+/-]( {0,3}\|))/y;
/** Between two halves of a string in source code. */
const SEAM = /(?<=[\w+/-]{8}((["'])(?: \+)?))\r?\n[ \t]{0,40}(?:\+ )?\2(?=[\w+/=-]{1,200}\2(?!:))/y;

interface Line {
  /** Where its text ends, and where the next line starts. */
  readonly end: number;
  readonly next: number;
  readonly width: number;
  readonly nextWidth: number;
  /** It is as wide as a neighbour, or as programs wrap at. */
  readonly regular: boolean;
}

const isRandom = remembering((part) => !part.split(/[\W_]/).every(isWordy));

/** The span to drop, if a line was broken in the middle of a token. */
function jointOf(text: string, { end, next, width, nextWidth, regular }: Line): Span | undefined {
  const last = text[end - 1];
  const seam = last === '"' || last === "'" || last === '+' ? matchAt(SEAM, text, end) : null;
  if (seam) return { start: end - (seam[1]?.length ?? 0), end: end + seam[0].length };
  if (last === '"' || last === "'") return undefined;
  // A shell's continuation, or a soft break of quoted-printable.
  const continued = last === '\\' || (last === '=' && width >= 70 && width <= 76 && text[end - 2] !== '=');
  const border = last === '|' ? matchAt(BORDER, text, end)?.[1] : '';
  if (border === undefined) return undefined;
  if (!continued && (width < NARROWEST || nextWidth > width + 8)) return undefined;
  const [, margin = '', head = '', assigns] = matchAt(HEAD, text, next) ?? [];
  const joint = { start: end - border.length - Number(continued), end: next + margin.length };
  if (!/\w/.test(head) || /\s/.test(text.charAt(joint.start - 1))) return undefined;
  if (continued) return joint;
  // The next line sets a name of its own, unless that very name was broken.
  if (assigns && !border && !WRAPS_AT.has(width)) return undefined;
  if (nextWidth - margin.length > width || (/^[A-Za-z_.-]{4,}$/.test(head) && !isRandom(head))) return undefined;
  const tail = /[\w+/-]*$/.exec(before(text, joint.start, 24))?.[0] ?? '';
  // The rows of a table are as wide as one another too, and have a cell after the first.
  if (border)
    return holdsAt(/[\w+/.=-]{1,200} {0,200}\|\r?(?:\n|$)/y, text, joint.end) && isRandom(tail) ? joint : undefined;
  if (assigns) return /^[a-z_-]+$/i.test(tail) ? joint : undefined;
  return regular || (isRandom(head) && (isRandom(tail) || /[_-]/.test(tail))) ? joint : undefined;
}

/** The text with lines joined where a terminal, a mailer or `base64` seems to have broken a token. */
export function unwrapped(layer: Layer): Layer | undefined {
  const rewrite = new Rewrite(layer);
  const found = sift(layer.text, 'lines');
  for (let at = 0; at < found.length; at += 5) {
    const [end = 0, next = 0, width = 0, nextWidth = 0, regular] = found.slice(at, at + 5);
    const joint = jointOf(layer.text, { end, next, width, nextWidth, regular: regular === 1 });
    if (joint) rewrite.replace(joint.start, joint.end, '');
  }
  return rewrite.result();
}
