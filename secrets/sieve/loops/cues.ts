/** Finds many short strings at once, in either letter case. */
import { list } from './found.ts';
import { CUE_CHAINS, CUE_FILTER, CUE_RECORDS, TEXT, textAt } from './layout.ts';
import { byteAt, type Int, setByte, setWord, smaller, times, wordAt } from './machine.ts';

/** The bits of a byte that count. */
const FOLD = 0x5f;
/** A record holds the address of the next in its chain, a pattern's number, and a cue with its length before it. */
const PATTERN = 4;
const LENGTH = 5;
const CUE = 6;
const RECORD_BYTES = 16;

let free: Int = CUE_RECORDS;

/** Of the three characters at a place. */
function hashAt(at: Int): Int {
  return times(wordAt(TEXT + at) & (FOLD * 0x010101), 0x2545f491) >>> 16;
}

/** A bit for each sort of fourth character that follows these three in a cue. */
function filterAt(at: Int): Int {
  return byteAt(CUE_FILTER + hashAt(at));
}

function fourthBit(at: Int): Int {
  return 1 << (textAt(at + 3) & 7);
}

function chainOf(hash: Int): Int {
  return CUE_CHAINS + 4 * (hash & 0x3ff);
}

/** Takes the start of the text as a cue for a pattern. False if there is no room for it. */
export function learnCue(length: Int, pattern: Int): boolean {
  if (free === CUE_FILTER || pattern > 0xff) return false;
  const kept = smaller(length, RECORD_BYTES - CUE);
  setByte(CUE_FILTER + hashAt(0), filterAt(0) | (length > 3 ? fourthBit(0) : 0xff));
  setWord(free, wordAt(chainOf(hashAt(0))));
  setWord(chainOf(hashAt(0)), free);
  setByte(free + PATTERN, pattern);
  setByte(free + LENGTH, kept);
  for (let at = 0; at < kept; at++) setByte(free + CUE + at, textAt(at) & FOLD);
  free += RECORD_BYTES;
  return true;
}

function listCuesAt(at: Int): void {
  for (let record = wordAt(chainOf(hashAt(at))); record !== 0; record = wordAt(record)) {
    let left = byteAt(record + LENGTH);
    while (left > 0 && (textAt(at + left - 1) & FOLD) === byteAt(record + CUE + left - 1)) left--;
    if (left > 0) continue;
    list(at);
    list(byteAt(record + PATTERN));
  }
}

/** Every byte of every text passes through this loop, so it calls nothing that is not inlined. */
function nextCue(from: Int, length: Int): Int {
  for (let at = from; at < length; at += 2) {
    if ((filterAt(at) | filterAt(at + 1)) === 0) continue;
    if (filterAt(at) & fourthBit(at)) return at;
    if (filterAt(at + 1) & fourthBit(at + 1)) return at + 1;
  }
  return length;
}

/** Lists a place and a pattern's number for each cue. */
export function cues(length: Int): void {
  for (let at = nextCue(0, length); at < length; at = nextCue(at + 1, length)) listCuesAt(at);
}
