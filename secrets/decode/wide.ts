import { platform } from '#platform';
import { matchAt } from '../patterns.ts';
import { asciiFor } from './display.ts';
import type { Layer } from './layer.ts';

const WIDE_ASCII = /(?:[\t-~]\0){6}/g;
/** After this many code units with no ASCII among them, a range of UTF-16 is taken to have ended. */
const LONGEST_GAP = 32;

/** Whether a file starts as UTF-16. A key leaks without a byte order mark too, so the zero bytes of ASCII also count. */
export function sniffUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const pairs = Math.min(bytes.length >> 1, 128);
  if (pairs < 2 || !bytes.subarray(0, 2 * pairs).includes(0)) return undefined;
  let little = 0;
  let big = 0;
  for (let pair = 0; pair < pairs; pair++) {
    const first = bytes[2 * pair];
    const second = bytes[2 * pair + 1];
    if (first !== 0 && second === 0) little++;
    if (first === 0 && second !== 0) big++;
  }
  return little > pairs * 0.7 ? 'utf-16le' : big > pairs * 0.7 ? 'utf-16be' : undefined;
}

/** Every range of UTF-16, wherever it starts: a shell may append it to a file that began as UTF-8. */
export function* wideLayers(source: Layer): Generator<Layer> {
  const { text } = source;
  if (!text.includes('\0')) return;
  for (let from = 0, match = matchAt(WIDE_ASCII, text, 0); match; match = matchAt(WIDE_ASCII, text, from)) {
    // Big-endian text reads as little-endian from its second byte.
    const big = match.index % 2 === 1 && (text[match.index - 1] === '\0' || /^(?:\0|\xfe\xff)/.test(text));
    const first = big ? match.index - 1 : match.index;
    const unitAt = (at: number) => text.charCodeAt(big ? at + 1 : at) | (text.charCodeAt(big ? at : at + 1) << 8);
    from = first;
    for (let at = first; at + 1 < text.length && at - from < 2 * LONGEST_GAP; at += 2) {
      if (unitAt(at) > 0 && unitAt(at) < 0x80) from = at + 2;
    }
    const narrow = new Uint8Array((from - first) / 2).map((_, index) => {
      const unit = unitAt(first + 2 * index);
      return unit < 0x80 ? unit : (asciiFor(unit) || ' ').charCodeAt(0);
    });
    yield {
      text: platform.latin1(narrow),
      locate({ start, end }) {
        const origin = source.locate({ start: first + 2 * start, end: first + 2 * end });
        return origin && { ...origin, form: big ? 'utf-16be' : 'utf-16le' };
      },
    };
  }
}
