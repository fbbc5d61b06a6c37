/** YAML folds a long quoted string over several lines, at any space or escape. Cassettes keep whole bodies so. */
import { cued } from '../cues.ts';
import { before, matchAt, matchesOf, skip } from '../patterns.ts';
import { type Layer, Rewrite } from './layer.ts';

const KEY_ENDS = [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => `${letter}: `);
/** A quote that opens a value, and that its own line does not close. */
const openingsIn = cued(
  [...[...KEY_ENDS, '- '].flatMap((lead) => [`${lead}"`, `${lead}'`]), ':\n ', ':\r\n'],
  /(?:[A-Za-z]:|-|:\r?\n {0,80}) (?=(["'])(?:(?!\1)[^\\\n]|\\.|''){1,400}\\?\r?\n )/y,
);
const KEY = /(?:^|\n) *(?:- )*[\w.-]*$/;
/** By its quote: a range of a string up to a fold or to the string's end. Each line after the first is indented. */
const STRETCH: Record<string, RegExp> = { '"': /(?:[^"\\\r\n]+|\\[^\r\n]){0,4000}/y, "'": /(?:[^'\r\n]+|''){0,4000}/y };
const FOLD = /\\\r?\n +(?:\\(?= ))?|(?:\r?\n)+ +/y;
const FOLDS = new RegExp(FOLD.source, 'g');

/** Where a string that opens at a position ends, or where the window cuts it. Nothing if it is no string of YAML. */
function endOfString(text: string, opening: number): number | undefined {
  const quote = text.charAt(opening);
  const stretch = STRETCH[quote];
  for (let at = opening + 1; stretch; ) {
    at = skip(stretch, text, at);
    const fold = matchAt(FOLD, text, at)?.[0];
    if (!fold) return at >= text.length - 2 || matchAt(/["'] *(?:\r?\n|$)/y, text, at) ? at : undefined;
    at += fold.length;
  }
  return undefined;
}

/** YAML 1.2, 7.3: an escaped break stands for nothing, one break for a space, and more for a line break. */
const meaningOf = (fold: string): string => (fold.startsWith('\\') ? '' : /\n\r?\n/.test(fold) ? '\n' : ' ');

/** The text with each folded string on one line. */
export function unfolded(layer: Layer): Layer {
  const { text } = layer;
  const rewrite = new Rewrite(layer);
  let done = 0;
  for (const { 0: lead, index } of openingsIn(text)) {
    const start = index + lead.length;
    const end = index >= done && KEY.test(before(text, index, 100)) ? endOfString(text, start) : undefined;
    if (end === undefined) continue;
    for (const { 0: fold, index: at } of matchesOf(FOLDS, text.slice(start, end))) {
      rewrite.replace(start + at, start + at + fold.length, meaningOf(fold));
    }
    done = end;
  }
  return rewrite.result() ?? layer;
}
