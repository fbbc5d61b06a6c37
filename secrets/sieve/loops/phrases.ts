/** Finds twelve or more words in a row that may all be of one list. */
import { list } from './found.ts';
import { isIn, LETTER, PARTS_WORDS, textAt, WORD_FILTER } from './layout.ts';
import { byteAt, type Int, setByte } from './machine.ts';

const FEWEST_WORDS = 12;
const MOST_WORDS = 96;
const SHORTEST_WORD = 3;
const LONGEST_WORD = 8;
const WIDEST_GAP = 40;
/** No phrase is shorter, so a look at every such byte falls in each. */
const STRIDE = FEWEST_WORDS * (SHORTEST_WORD + 1) - 1;

/** The end of the word at `start` if it may be in the list, in either letter case; else -1. */
function listedWordEnd(start: Int, learning: boolean): Int {
  let end = start;
  let hash = 0;
  for (; end <= start + LONGEST_WORD && isIn(LETTER, end); end++) hash = (hash * 37 + (textAt(end) & 31)) & 0xffff;
  if (learning) setByte(WORD_FILTER + hash, 1);
  return end - start >= SHORTEST_WORD && end - start <= LONGEST_WORD && byteAt(WORD_FILTER + hash) === 1 ? end : -1;
}

/** Takes the text as the list, with one space between words. */
export function learnWords(length: Int): void {
  for (let at = 0; at < length; at++) if (!isIn(LETTER, at - 1)) listedWordEnd(at, true);
}

/** The start of the word that holds a place or, from a gap, of the word before it. */
function wordStart(from: Int): Int {
  let at = from;
  while (from - at < WIDEST_GAP && isIn(PARTS_WORDS, at)) at--;
  if (!isIn(LETTER, at)) return at;
  const limit = at - LONGEST_WORD - 1;
  while (at > limit && isIn(LETTER, at - 1)) at--;
  return at;
}

function pastGap(from: Int): Int {
  let at = from;
  while (at - from < WIDEST_GAP && isIn(PARTS_WORDS, at)) at++;
  return at;
}

/** Lists a start and an end for each. */
export function phrases(length: Int): void {
  for (let probe = STRIDE - 1; probe < length; probe += STRIDE) {
    let first = wordStart(probe);
    let count = 0;
    for (let end = listedWordEnd(first, false); end >= 0 && count < MOST_WORDS; count++) {
      if (end > probe) probe = end - 1;
      end = listedWordEnd(pastGap(end), false);
    }
    for (; count > 0 && count < 2 * MOST_WORDS; count++) {
      const previous = wordStart(first - 1);
      if (listedWordEnd(previous, false) < 0) break;
      first = previous;
    }
    if (count < FEWEST_WORDS) continue;
    list(first);
    list(probe + 1);
  }
}
