/** Finds where the last eight letters and digits may be those of a known secret. needle-index.ts judges the places. */
import { list } from './found.ts';
import { GRAM_FILTER, GRAM_WEIGHTS, textAt } from './layout.ts';
import { byteAt, type Int, wordAt } from './machine.ts';

/** A weight's bit of value 4 is the shift, so that a separator leaves the hash as it is without a branch. */
export function roll(hash: Int, weight: Int): Int {
  return ((hash << (weight & 4)) + weight) | 0;
}

/** The filter has one bit for each value of a hash's upper half. */
export function filterByte(hash: Int): Int {
  return hash >>> 19;
}

export function filterBit(hash: Int): Int {
  return 1 << ((hash >>> 16) & 7);
}

/** Lists the place at which each such gram ends, and its hash. */
export function grams(length: Int): void {
  for (let at = 0, hash = 0; at < length; at++) {
    const weight = wordAt(GRAM_WEIGHTS + 4 * textAt(at));
    hash = roll(hash, weight);
    if ((byteAt(GRAM_FILTER + filterByte(hash)) & filterBit(hash)) === 0 || weight === 0) continue;
    list(at);
    list(hash);
  }
}
