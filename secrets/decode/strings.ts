/** A string of JSON may hold a whole text, such as what a command printed. Its first and last lines are lines too. */
import { before, matchAt } from '../patterns.ts';
import type { Layer } from './layer.ts';

const WIDEST_LINE = 400;

/** How a string is written at one depth of strings within strings. */
interface Depth {
  /** Its opening quote, and a first line of several words. A first line of one word may be the value of its name. */
  readonly opening: RegExp;
  /** Its closing quote. */
  readonly closing: RegExp;
  /** A line break that takes as many characters as such a quote. */
  readonly lineBreak: string;
}

function depthOf(backslashes: number): Depth {
  const quote = `(?<!\\\\)\\\\{${backslashes}}"`;
  return {
    opening: new RegExp(`(?<=[:[,] ?)${quote}(?=[^ ,|=]*[ ,|=])(?:[^"\\n]|\\\\{${backslashes + 1}}")*$`),
    closing: new RegExp(`${quote}|\\n`, 'g'),
    lineBreak: backslashes === 0 ? '\n' : `${'\\'.repeat(backslashes)}n`,
  };
}

/** By the backslashes before the "n" of a line break. */
const DEPTHS = new Map([0, 1, 3].map((backslashes) => [backslashes + 1, depthOf(backslashes)]));

function backslashesBefore(text: string, at: number): number {
  let count = 0;
  while (count < 8 && text[at - count - 1] === '\\') count++;
  return count;
}

/** The text with a line break in the place of each quote around a string of several lines. No offset changes. */
export function withStringsApart(layer: Layer): Layer {
  const { text } = layer;
  const quotes: [at: number, lineBreak: string][] = [];
  const reached = new Map<Depth, number>();
  for (let at = text.indexOf('\\n'); at >= 0; at = text.indexOf('\\n', at + 2)) {
    const depth = DEPTHS.get(backslashesBefore(text, at + 1));
    if (!depth || at < (reached.get(depth) ?? 0)) continue;
    const { opening, closing, lineBreak } = depth;
    const end = matchAt(closing, text, at);
    reached.set(depth, end?.index ?? text.length);
    // A string that only ends in a line break is one value.
    if (!end || end[0] === '\n' || end.index === at + 2) continue;
    const lead = before(text, at, WIDEST_LINE);
    const start = opening.exec(lead)?.index;
    if (start !== undefined) quotes.push([at - lead.length + start, lineBreak]);
    if (/[,}\]\s]/.test(text.charAt(end.index + lineBreak.length))) quotes.push([end.index, lineBreak]);
  }
  if (quotes.length === 0) return layer;
  let apart = '';
  let copied = 0;
  for (const [at, lineBreak] of quotes.sort(([a], [b]) => a - b)) {
    apart += text.slice(copied, at) + lineBreak;
    copied = at + lineBreak.length;
  }
  return { text: apart + text.slice(copied), locate: (span) => layer.locate(span) };
}
