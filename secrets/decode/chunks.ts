import { cued } from '../cues.ts';
import { matchAt } from '../patterns.ts';
import { type Layer, Rewrite } from './layer.ts';

/** Between two chunks of one body, in a list of strings of hex or base64. */
const CHUNK_BREAK = /",\s{0,40}"(?=[\w+/=-]{2,}"\s{0,40}[,\]])/y;
const packedListsIn = cued(['"1f8b', '"H4sI'], /(?<=\[\s{0,40})"(?:1f8b|H4sI)[\w+/-]*/y);

/** A recorder may keep a packed body as the chunks in which it arrived, and no chunk can be unpacked alone. */
export function unchunked(layer: Layer): Layer {
  const { text } = layer;
  const rewrite = new Rewrite(layer);
  for (const { 0: first, index } of packedListsIn(text)) {
    let gap = matchAt(CHUNK_BREAK, text, index + first.length);
    while (gap) {
      const end = gap.index + gap[0].length;
      rewrite.replace(gap.index, end, '');
      gap = matchAt(CHUNK_BREAK, text, text.indexOf('"', end));
    }
  }
  return rewrite.result() ?? layer;
}
