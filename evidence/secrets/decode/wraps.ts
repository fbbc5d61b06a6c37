import { before, holdsAt, matchAt, tableOf } from '../patterns.ts';
import { isWordy } from '../randomness.ts';
import { type Layer, Rewrite, type Span } from './layer.ts';

const ENDS_TOKEN = tableOf(/[\w+/=.\\|"'-]/);
const USUAL_WIDTHS = new Set([40, 48, 50, 60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132]);
const NARROWEST = 16;
/** A line's margin, its first word, and the sign after that word if it is a name. */
const HEAD = /([ \t]{0,40}(?:[>#] {1,4}|(?:\| {1,60}){1,6})?)([\w+/.-]{1,200})(:\s|:"|[ \t]{0,8}=[^=\s"'])?/y;
/** The right border of a box whose text reaches it. */
const BORDER = /(?<=[\w+/-]( {0,3}\|))/y;
/** Between two halves of a string in source code. */
const SEAM = /(?<=[\w+/-]{8}((["'])(?: \+)?))\r?\n[ \t]{0,40}(?:\+ )?\2(?=[\w+/=-]{1,200}\2(?!:))/y;
/** Most lines start with a plain word, and this says so cheaply. */
const PLAIN_WORD = /[ \t]{0,40}(?:[A-Z]?[a-z]{4,10}|[A-Z]{4,10})[ =]/y;

interface Line {
  /** Where its text ends, and where the next line starts. */
  readonly end: number;
  readonly next: number;
  readonly width: number;
  readonly previousWidth: number;
  readonly nextWidth: number;
}

const isRandom = (part: string): boolean => !part.split(/[\W_]/).every(isWordy);

/** The span to drop, if a line was broken in the middle of a token. */
function jointOf(text: string, { end, next, width, previousWidth, nextWidth }: Line): Span | undefined {
  const last = text[end - 1];
  const seam = last === '"' || last === "'" || last === '+' ? matchAt(SEAM, text, end) : null;
  if (seam) return { start: end - (seam[1]?.length ?? 0), end: end + seam[0].length };
  if (last === '"' || last === "'") return undefined;
  // A shell's continuation, or a soft break of quoted-printable.
  const continued = last === '\\' || (last === '=' && width >= 70 && width <= 76 && text[end - 2] !== '=');
  const regular = width === previousWidth || width === nextWidth || USUAL_WIDTHS.has(width);
  const border = last === '|' ? matchAt(BORDER, text, end)?.[1] : '';
  if (border === undefined) return undefined;
  if (!continued && (width < NARROWEST || nextWidth > width + 8 || (!regular && holdsAt(PLAIN_WORD, text, next))))
    return undefined;
  const [, margin = '', head = '', assigns] = matchAt(HEAD, text, next) ?? [];
  const joint = { start: end - border.length - Number(continued), end: next + margin.length };
  if (!/\w/.test(head) || /\s/.test(text.charAt(joint.start - 1))) return undefined;
  if (continued) return joint;
  if (nextWidth - margin.length > width || (/^[A-Za-z_.-]{4,}$/.test(head) && !isRandom(head))) return undefined;
  const tail = /[\w+/-]*$/.exec(before(text, joint.start, 24))?.[0] ?? '';
  // The rows of a table are as wide as one another too, and have a cell after the first.
  if (border)
    return holdsAt(/[\w+/.=-]{1,200} {0,200}\|\r?(?:\n|$)/y, text, joint.end) && isRandom(tail) ? joint : undefined;
  // The next line sets a name of its own, unless that very name was broken.
  if (assigns) return USUAL_WIDTHS.has(width) && /^[a-z_-]+$/i.test(tail) ? joint : undefined;
  return regular || (isRandom(head) && (isRandom(tail) || /[_-]/.test(tail))) ? joint : undefined;
}

const endOf = (text: string, newline: number): number =>
  newline > 0 && text.charCodeAt(newline - 1) === 13 ? newline - 1 : newline;

/** The text with lines joined where a terminal, a mailer or `base64` seems to have broken a token. */
export function unwrapped(layer: Layer): Layer | undefined {
  const { text } = layer;
  const rewrite = new Rewrite(layer);
  for (let start = 0, previousWidth = 0, newline = text.indexOf('\n'); newline >= 0; ) {
    const next = newline + 1;
    const end = endOf(text, newline);
    newline = text.indexOf('\n', next);
    if (end > start && ENDS_TOKEN[text.charCodeAt(end - 1)] === 1) {
      const nextWidth = endOf(text, newline < 0 ? text.length : newline) - next;
      const joint = jointOf(text, { end, next, width: end - start, previousWidth, nextWidth });
      if (joint) rewrite.replace(joint.start, joint.end, '');
    }
    previousWidth = end - start;
    start = next;
  }
  return rewrite.result();
}
