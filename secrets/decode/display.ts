import { remembering } from '../memo.ts';
import { type Layer, OTHER, Rewrite } from './layer.ts';

const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\u00ad\u200b-\u200f\u2060\ufeff]/, ''],
  [/[…•·●∗⋯▪■█✱]/, '*'],
  [/[‘’“”«»]/, "'"],
  [/[│┃║┆┊]/, '|'],
  [/[─━═‐‑]/, '-'],
  [/[\u2500-\u257f]/, '+'],
  [/[\u00a0\u2000-\u27bf]/, ' '],
];

/** The ASCII that a character passes for, so that rules need know only one bullet, one border and one ellipsis. */
export function asciiFor(code: number): string {
  const character = String.fromCharCode(code);
  if (code < 0x80) return character;
  return LOOKALIKES.find(([pattern]) => pattern.test(character))?.[1] ?? OTHER;
}

/** Terminal control sequences (ECMA-48), and the UTF-8 of the marks above. A hyperlink's address is kept. */
const DECORATION =
  /\x1b(?:\[[0-?]{0,40}[ -/]{0,2}[@-~]|\(B|\]8;[^;\x1b]{0,80};|\\)|\xe2[\x80-\x9e][\x80-\xbf]|\xc2[\xa0\xab\xad\xb7\xbb]|\xef\xbb\xbf/g;

const undecorated = remembering((match): string => {
  if (match.startsWith('\x1b')) return match[1] === '[' || match[1] === '(' ? '' : ' ';
  const bits = (at: number) => match.charCodeAt(at) & 0x3f;
  return asciiFor(match.length === 2 ? match.charCodeAt(1) : ((bits(0) & 0x0f) << 12) | (bits(1) << 6) | bits(2));
});

/** The text as a terminal shows it: no colours, and plain punctuation. */
export function displayed(layer: Layer): Layer {
  if (!['\x1b', '\xe2', '\xc2', '\xef'].some((lead) => layer.text.includes(lead))) return layer;
  return Rewrite.of(layer, DECORATION, undecorated).result() ?? layer;
}
