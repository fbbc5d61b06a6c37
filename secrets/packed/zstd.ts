// Zstandard, RFC 8878. Frames are walked here so that the decoder is given one block at a time, and no huge window.
import * as fzstd from 'fzstd';
import { concat } from '../../schema/bytes.ts';
import { bytesOfNumber, type Input, numberAt, type Reading, skipping } from './input.ts';

const MAGIC = 0xfd2fb528;
const SKIPPABLE = 0x184d2a5;
const BLOCK_BYTES = 2 ** 17;
/** The zstd program refuses a larger one too, unless it is told otherwise. */
const LARGEST_WINDOW = 2 ** 27;
/** The decoder moves its whole window after each block, about this much faster than unpacked bytes are searched. */
const MOVES_PER_BYTE = 256;

/** Section 3.1.1.1. */
function headerOf(bytes: Uint8Array): { length: number; window: number; checksum: number } {
  const flags = numberAt(bytes, 4, 1);
  const single = (flags >> 5) & 1;
  const sizeAt = 6 - single + ([0, 1, 2, 4][flags & 3] ?? 0);
  const sizeWidth = flags >> 6 === 0 ? single : 2 ** (flags >> 6);
  const window = single ? numberAt(bytes, sizeAt, sizeWidth) : 2 ** (10 + (numberAt(bytes, 5, 1) >> 3));
  return { length: sizeAt + sizeWidth, window, checksum: flags & 4 };
}

function* readFrame(input: Input): Reading {
  yield* input.has(18);
  const { length, window, checksum } = headerOf(input.bytes);
  if (window > LARGEST_WINDOW) return false;
  const blocks: Uint8Array[] = [];
  const decoder = new fzstd.Decompress((block) => blocks.push(block.slice()));
  for (let lead = length, last = false; !last; lead = 0) {
    yield* input.has(lead + 3);
    const header = numberAt(input.bytes, lead, 3);
    const repeatsOneByte = ((header >> 1) & 3) === 1;
    last = (header & 1) === 1;
    const end = lead + 3 + (repeatsOneByte ? 1 : header >> 3) + (last ? checksum : 0);
    if (header >> 3 > BLOCK_BYTES || !(yield* input.has(end))) return false;
    yield Math.ceil(window / MOVES_PER_BYTE);
    try {
      decoder.push(input.take(end), last);
    } catch {
      return false;
    }
    yield* blocks.splice(0);
  }
  return true;
}

export function* readZstd(input: Input): Reading {
  while (yield* input.has(8)) {
    const magic = numberAt(input.bytes, 0, 4);
    if (magic >>> 4 === SKIPPABLE) yield* skipping(input.copy(8 + numberAt(input.bytes, 4, 4)));
    else if (magic !== MAGIC) break;
    else if (!(yield* readFrame(input))) return false;
  }
  return input.used > 0;
}

/** One frame of blocks that are not compressed: every decoder reads it, and it needs no encoder. */
export function writeZstd(plain: Uint8Array): Uint8Array {
  const windowOfOneBlock = (Math.log2(BLOCK_BYTES) - 10) << 3;
  const parts = [bytesOfNumber(MAGIC, 4), Uint8Array.of(0, windowOfOneBlock)];
  for (let at = 0, last = false; !last; at += BLOCK_BYTES) {
    const block = plain.subarray(at, at + BLOCK_BYTES);
    last = at + BLOCK_BYTES >= plain.length;
    parts.push(bytesOfNumber((block.length << 3) | Number(last), 3), block);
  }
  return concat(parts);
}
