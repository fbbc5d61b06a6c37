/** What lies where in the loops' memory: tables, then the text between zeros, its runs, and the places found. */
import { byteAt, type Int, smaller, times, wordAt } from './machine.ts';

/** By byte: the classes that it is in. */
export const CLASSES = 0;
export const IN_RUN = 1;
export const IN_PREFIX = 2;
export const LETTER = 4;
export const PARTS_WORDS = 8;
export const TEXTUAL = 16;
export const STARTS_LONG_KEY = 32;
export const ENDS_LINE = 64;
export const STARTS_LINE = 128;

/** By byte: its value as a digit, or 0xff. */
export const HEX_DIGITS = 0x100;
export const BASE64_DIGITS = 0x200;
/** By a line's width, up to 255: 1 if programs often wrap there. */
export const USUAL_WIDTHS = 0x300;
/** By byte, a word each: what a letter or digit adds to the hash of a gram, and 0 for anything else. */
export const GRAM_WEIGHTS = 0x400;

/** By two ASCII characters: the classes that the pair is in. */
export const PAIRS = 0x1000;
export const STARTS_TOKEN = 1;
/** It ends a word that says a token is secret, as "sk" does. */
export const ENDS_PREFIX = 2;
/** It ends a word that says so only after another word, as "live" does. */
export const ENDS_LATER_PREFIX = 4;
export const STARTS_PACKED = 8;
/** It is all of a vendor's prefix, which is too short for a cue. */
export const SHORT_PREFIX = 16;

export const CUE_CHAINS = 0x5000;
export const CUE_RECORDS = 0x6000;
export const CUE_FILTER = 0x10000;
export const WORD_FILTER = 0x20000;
export const GRAM_FILTER = 0x30000;
export const GRAM_FILTER_BYTES = 0x2000;

/** Zeros lie this far on each side of the text. They end any run or word, so a loop needs no test for the text's ends. */
export const MARGIN = 64;
export const TEXT = GRAM_FILTER + GRAM_FILTER_BYTES + MARGIN;

export function textAt(at: Int): Int {
  return byteAt(TEXT + at);
}

export function isIn(classes: Int, at: Int): boolean {
  return (byteAt(CLASSES + textAt(at)) & classes) !== 0;
}

/** The first place of a byte from `from` on, or else `to`. It tests four bytes at a time for one that the XOR makes zero. */
export function find(byte: Int, from: Int, to: Int): Int {
  let at = from;
  for (; at < to; at += 4) {
    const word = wordAt(TEXT + at) ^ times(byte, 0x01010101);
    if ((((word - 0x01010101) & ~word) >> 7) & 0x01010101) break;
  }
  while (at < to && textAt(at) !== byte) at++;
  return smaller(at, to);
}

export function pairOf(first: Int, second: Int): Int {
  return ((first & 0x7f) << 7) | (second & 0x7f);
}

export function isPairIn(classes: Int, at: Int): boolean {
  return (byteAt(PAIRS + pairOf(textAt(at), textAt(at + 1))) & classes) !== 0;
}
