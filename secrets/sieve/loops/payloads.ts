/** Finds the runs that are text, or packed data, in hex or base64. */
import { list } from './found.ts';
import { BASE64_DIGITS, CLASSES, find, HEX_DIGITS, isPairIn, STARTS_PACKED, TEXTUAL, textAt } from './layout.ts';
import { byteAt, type Int, larger, wordAt } from './machine.ts';
import { SHORTEST_RUN } from './runs.ts';

const SAMPLE_BYTES = 12;
/** Room for a sample in hex, at any alignment. */
const SAMPLE_ROOM = 28;
const DOT = 0x2e;

/** Whether the characters at `start` decode to text. Random ones fail within a byte or two. */
function readsAsText(start: Int, bits: Int): boolean {
  for (let at = start, held = 0, count = 0, read = 0; read < SAMPLE_BYTES; at++) {
    const digit = byteAt((bits === 4 ? HEX_DIGITS : BASE64_DIGITS) + textAt(at));
    if (digit === 0xff) return false;
    held = (held << bits) | digit;
    count += bits;
    if (count < 8) continue;
    count -= 8;
    if ((byteAt(CLASSES + ((held >> count) & 0xff)) & TEXTUAL) === 0) return false;
    read++;
  }
  return true;
}

/**
 * Where decoding must start for a run to read as text; else -1. A long one may be glued to a prefix, or cut by a window.
 * `group` is the fewest characters that make whole bytes.
 */
function alignment(start: Int, end: Int, bits: Int, group: Int): Int {
  if (readsAsText(start, bits)) return start;
  const stride = larger(SHORTEST_RUN, (end - start) >> 4);
  for (let probe = end - SAMPLE_ROOM; probe >= start + SHORTEST_RUN; probe -= stride) {
    for (let at = probe; at < probe + group; at++) {
      if (readsAsText(at, bits)) return start + ((at - start) % group);
    }
  }
  return -1;
}

function listPayload(start: Int, end: Int): void {
  const hex = alignment(start, end, 4, 2);
  const base64 = hex < 0 ? alignment(start, end, 6, 4) : -1;
  if (hex < 0 && base64 < 0 && !isPairIn(STARTS_PACKED, start)) return;
  list(start);
  list(end);
  list(hex);
  list(base64);
}

/** Lists a start, an end, and the alignments for hex and for base64. Dots part a run, as they do a JSON Web Token. */
export function payloads(_length: Int, runs: Int, runsEnd: Int): void {
  for (let run = runs; run < runsEnd; run += 8) {
    const last = wordAt(run + 4);
    for (let start = wordAt(run), end = 0; last - start >= SHORTEST_RUN; start = end + 1) {
      end = find(DOT, start, last);
      if (end - start >= SHORTEST_RUN) listPayload(start, end);
    }
  }
}
