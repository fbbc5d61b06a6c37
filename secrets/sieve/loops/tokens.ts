/** Finds where a token may start that no cue leads to. rules/shapes.ts and rules/wallets.ts have the shapes. */
import { list } from './found.ts';
import {
  ENDS_LATER_PREFIX,
  ENDS_PREFIX,
  find,
  IN_PREFIX,
  isIn,
  isPairIn,
  LETTER,
  SHORT_PREFIX,
  STARTS_LONG_KEY,
  STARTS_TOKEN,
  textAt,
} from './layout.ts';
import { type Int, wordAt } from './machine.ts';

const SHORTEST = 27;
const SHORTEST_OF_SHORT_PREFIX = 56;
const SHORTEST_BODY = 20;
const LONGEST_PREFIX = 40;
/** A longer run is base64, whose slashes part nothing. */
const LONGEST_PATH = 400;
const CLOSING = 0x29;
const DASH = 0x2d;
const SLASH = 0x2f;
const UNDERSCORE = 0x5f;
const TILDE = 0x7e;

function hasSecretPrefix(start: Int, end: Int): boolean {
  let endings = ENDS_PREFIX;
  for (let at = start; at < end - SHORTEST_BODY && at < start + LONGEST_PREFIX && isIn(IN_PREFIX, at); at++) {
    if (textAt(at) !== UNDERSCORE && textAt(at) !== DASH) continue;
    if (at >= start + 2 && isPairIn(endings, at - 2)) return true;
    endings |= ENDS_LATER_PREFIX;
  }
  return false;
}

function mayBeToken(start: Int, end: Int): boolean {
  const length = end - start;
  return (
    // Wallet import format, and Stellar.
    (length >= 51 && length <= 57 && isIn(STARTS_LONG_KEY, start)) ||
    // A key in hex, as a call's last argument.
    (length === 64 && textAt(end + 1) === CLOSING) ||
    // Mailchimp, and Entra.
    (length >= 36 && textAt(start + 32) === DASH) ||
    textAt(start - 1) === TILDE ||
    isPairIn(STARTS_TOKEN, start) ||
    hasSecretPrefix(start, end)
  );
}

/** Lists each such place, in no order. */
export function tokens(_length: Int, runs: Int, runsEnd: Int): void {
  for (let run = runs; run < runsEnd; run += 8) {
    const first = wordAt(run);
    const end = wordAt(run + 4);
    const last = end - first < LONGEST_PATH ? end - SHORTEST : first;
    for (let start = first; start <= last; start = find(SLASH, start, last) + 1) {
      if (mayBeToken(start, end)) list(start);
    }
    for (let start = first; start <= end - SHORTEST_OF_SHORT_PREFIX; start++) {
      if (isPairIn(SHORT_PREFIX, start) && !isIn(LETTER, start - 1)) list(start);
    }
  }
}
