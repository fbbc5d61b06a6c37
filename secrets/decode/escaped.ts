/** A value may hold an escaped quote or "&", and then only the escaped text shows where it ends. */
import { cued } from '../cues.ts';
import { holdsAt, skip } from '../patterns.ts';
import { type Layer, Rewrite } from './layer.ts';

/** A password may hold any mark. */
const passwordsIn = cued(['pass', 'pwd', 'secret'], /(?:pass|pwd|secret)(?=[^\n]{0,160}\\)/iy);
/** Any other value only holds a backslash between two of its characters, where no line or string would end. */
const WITHIN_A_WORD = /(?<=[\w!#$%&*+@^~])\\["'nrt][\w!#$%&*+@^~]/y;
const REST_OF_WORD = /[^\s"]{0,8192}/y;
const REACH = 240;

function startOfWord(text: string, at: number, least: number): number {
  let start = at;
  while (start > least && text[start - 1] !== '"' && text[start - 1] !== ' ' && text[start - 1] !== '\n') start--;
  return start;
}

/** The ranges of a layer in which an escape may be part of a value. `escapes` undoes that layer's escapes. */
export function aroundEscapes(escapes: Rewrite): Layer | undefined {
  const source = escapes.source();
  const { text } = source;
  const places = [
    ...passwordsIn(text).map(({ index }) => index),
    ...escapes.startsWhere((at) => text[at] !== '\\' || text[at + 1] === 'u' || holdsAt(WITHIN_A_WORD, text, at)),
  ].sort((a, b) => a - b);
  if (places.length === 0) return undefined;
  const excerpts = new Rewrite(source);
  let kept = 0;
  for (const at of places) {
    if (at + REACH / 2 < kept) continue;
    const start = startOfWord(text, at, kept) - REACH;
    if (start > kept) excerpts.replace(kept, start, '\n');
    const end = Math.min(text.length, at + REACH);
    kept = skip(REST_OF_WORD, text, end) + 1;
  }
  if (kept < text.length) excerpts.replace(kept, text.length, '\n');
  return excerpts.result() ?? source;
}
