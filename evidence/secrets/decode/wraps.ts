import { isWordy } from '../randomness.ts';
import { before, type Layer, matchAt, Rewrite } from './layer.ts';
import { tableOf } from './runs.ts';

const ENDS_TOKEN = tableOf(/[\w+/=.\\-]/);
const USUAL_WIDTHS = new Set([40, 48, 50, 60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132]);
const NARROWEST = 16;
const HEAD = /([ \t]{0,40}(?:> )?)([\w+/.-]{1,200})(:\s|:"|[ \t]*=[^=\s"'])?/y;

interface Break {
  /** Of the line that ends here, and of its neighbours. */
  readonly width: number;
  readonly previous: number;
  readonly next: number;
}

/** The span to drop, if the line that ends at `end` was broken in the middle of a token. */
function joint(text: string, end: number, newline: number, { width, previous, next }: Break): number[] | undefined {
  const last = text[end - 1];
  const continued = last === '\\' || (last === '=' && width >= 70 && width <= 76 && text[end - 2] !== '=');
  if (!continued && (width < NARROWEST || next > width + 8)) return undefined;
  const [, indent = '', head = '', assigns] = matchAt(HEAD, text, newline + 1) ?? [];
  if (!/\w/.test(head)) return undefined;
  const resume = newline + 1 + indent.length;
  if (continued) return /\s/.test(text.charAt(end - 2)) ? undefined : [end - 1, resume];
  if (next - indent.length > width || (/^[A-Za-z_.-]{4,}$/.test(head) && head.split(/[_.-]/).every(isWordy))) {
    return undefined;
  }
  const regular = width === previous || width === next || USUAL_WIDTHS.has(width);
  const tail = /[\w+/-]*$/.exec(before(text, end, 24))?.[0] ?? '';
  // The next line sets a name of its own, unless that very name was broken.
  if (assigns) return USUAL_WIDTHS.has(width) && /^[a-z_-]+$/i.test(tail) ? [end, resume] : undefined;
  const random = (part: string) => !part.split(/[\W_]/).every(isWordy);
  return regular || (random(head) && (random(tail) || /[_-]/.test(tail))) ? [end, resume] : undefined;
}

/** The text with lines joined where a terminal, a mailer or `base64` seems to have broken a token. */
export function unwrapped(layer: Layer): Layer | undefined {
  const { text } = layer;
  const rewrite = new Rewrite(layer);
  const endOf = (newline: number) => (text.charCodeAt(newline - 1) === 13 ? newline - 1 : newline);
  let [start, previous] = [0, 0];
  for (let newline = text.indexOf('\n'); newline >= 0; ) {
    const following = text.indexOf('\n', newline + 1);
    const end = endOf(newline);
    if (end > start && ENDS_TOKEN[text.charCodeAt(end - 1)] === 1) {
      const next = endOf(following < 0 ? text.length : following) - newline - 1;
      const [from, to] = joint(text, end, newline, { width: end - start, previous, next }) ?? [];
      if (from !== undefined && to !== undefined) rewrite.replace(from, to, '');
    }
    previous = end - start;
    start = newline + 1;
    newline = following;
  }
  return rewrite.result();
}
