// Brotli, RFC 7932. It has no signature, so bytes are brotli if they decode to the end of a stream.
import { platform } from '#platform';
import { concat } from '../../schema/bytes.ts';
import { type Budget, bytesOfNumber } from './input.ts';

/** As a header block, a cassette or a HAR writes it. */
export const SAYS_BROTLI = /content-encoding\W{1,40}(?:value\W{1,8})?br\b/i;

/** The stream that starts `bytes`, and its length. If it is too large, `budget` is left below zero. */
export function readBrotli(bytes: Uint8Array, budget: Budget): { plain: Uint8Array; used: number } | undefined {
  const result = budget.bytes > 0 ? platform.unbrotli(bytes, budget.bytes) : undefined;
  if (result === 'too-large') budget.bytes = -1;
  // One byte in a few dozen is a whole stream, of nothing.
  if (typeof result !== 'object' || result.plain.length === 0) return undefined;
  budget.bytes -= result.plain.length;
  return result;
}

const BLOCK_BYTES = 2 ** 16;
const EMPTY_LAST_BLOCK = 0b11;

/** Meta-blocks that are not compressed (section 9.2), since an encoder's output differs between versions. */
export function writeBrotli(plain: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  for (let at = 0; at < plain.length; at += BLOCK_BYTES) {
    const block = plain.subarray(at, at + BLOCK_BYTES);
    const header = ((block.length - 1) << 3) | (1 << 19);
    // A zero bit opens the stream, and asks for a window of 64 KiB.
    parts.push(bytesOfNumber(at === 0 ? header << 1 : header, 3), block);
  }
  return concat([...parts, Uint8Array.of(plain.length === 0 ? EMPTY_LAST_BLOCK << 1 : EMPTY_LAST_BLOCK)]);
}
