import { wordlist } from '@scure/bip39/wordlists/english.js';
import { platform } from '#platform';
import type { Span } from '../decode/layer.ts';
import { runsOf } from '../decode/runs.ts';
import { type Hit, hitOf } from '../hit.ts';
import { before, lazily, matchesOf, skip, tableOf } from '../patterns.ts';

interface Word extends Span {
  readonly index: number;
  /** Its number, in a numbered list. */
  readonly number: number;
}

const LENGTHS = [24, 21, 18, 15, 12];
/** Nine words and their gaps take 36 bytes at least, so one look in 36 has three words of any phrase still ahead. */
const STRIDE = 36;
const LONGEST_WORD = 8;
const LONGEST_RUN = 96;
const WIDEST_GAP = 40;
const LETTERS = tableOf(/[A-Za-z]/);
const isLetter = (code = 0): boolean => LETTERS[code] === 1;
/** What may part two words: spaces, numbers, and the marks of lists and tables. */
const PARTING = tableOf(/[\s\d"'`,.:)(#|+*_[\]>-]/);
const NAMED = /mnemonic|seed|(?:recovery|backup|secret|wallet)[ _-]?(?:phrase|words)/i;

const INDEXES = lazily(() => new Map(wordlist.map((word, index) => [word, index])));
const slotOf = (letters: number): number => Math.imul(letters & 0x1f1f1f1f, 0x9e3779b1 | 0) >>> 16;
/** No two words of the list start with the same four letters. By a hash of those: a bit for the length of each word. */
const LENGTHS_BY_START = lazily(() => {
  const table = new Uint8Array(2 ** 16);
  for (const word of wordlist) {
    const slot = slotOf(
      word.charCodeAt(0) | (word.charCodeAt(1) << 8) | (word.charCodeAt(2) << 16) | (word.charCodeAt(3) << 24),
    );
    table[slot] = (table[slot] ?? 0) | (1 << (word.length - 3));
  }
  return table;
});

/** The end of the word at `start` if it may be in the list, in either letter case; else -1. */
function listedWordEnd(bytes: Uint8Array, start: number, lengths: Uint8Array): number {
  if (start + 3 > bytes.length) return -1;
  const fourth = start + 3 < bytes.length && isLetter(bytes[start + 3]) ? (bytes[start + 3] ?? 0) : 0;
  const letters = (bytes[start] ?? 0) | ((bytes[start + 1] ?? 0) << 8) | ((bytes[start + 2] ?? 0) << 16);
  const possible = lengths[slotOf(letters | (fourth << 24))] ?? 0;
  if (possible === 0) return -1;
  const end = skip(bytes, start, Math.min(bytes.length, start + LONGEST_WORD + 1), LETTERS);
  return (possible << 3) & (1 << (end - start)) ? end : -1;
}

/** The start of the word that holds a position or, from a gap, of the word before it. */
function wordStart(bytes: Uint8Array, from: number, parting: Uint8Array): number {
  let at = from;
  while (at > 0 && from - at < WIDEST_GAP && parting[bytes[at] ?? 0] === 1) at--;
  if (!isLetter(bytes[at])) return at;
  const limit = Math.max(0, at - 9);
  while (at > limit && isLetter(bytes[at - 1])) at--;
  return at;
}

const pastGap = (bytes: Uint8Array, at: number): number =>
  skip(bytes, at, Math.min(bytes.length, at + WIDEST_GAP), PARTING);

const wordsIn = (text: string, from: number, to: number): Word[] =>
  matchesOf(/[A-Za-z]+/g, text.slice(from, to)).flatMap(({ 0: word, index: at }) => {
    const [start, index] = [from + at, INDEXES().get(word.toLowerCase())];
    const number = Number(/(\d+)[^A-Za-z\d]*$/.exec(before(text, start, 8))?.[1]);
    return index === undefined ? [] : { start, end: start + word.length, index, number };
  });

/** BIP-39: the last bits of a phrase are the first of the SHA-256 of the others. */
function hasChecksum(words: readonly Word[]): boolean {
  const bits = words.map(({ index }) => index.toString(2).padStart(11, '0')).join('');
  const size = words.length / 3;
  const entropy = Uint8Array.from(bits.slice(0, -size).match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2));
  return (platform.sha256(entropy)[0] ?? 0) >> (8 - size) === Number.parseInt(bits.slice(-size), 2);
}

function phrasesIn(text: string, run: readonly Word[]): Hit[] {
  const indexes = run.map(({ index }) => index);
  // The list itself is in order, and the phrases that tools ship for tests repeat one word.
  const distinct = new Set(indexes).size;
  if (
    distinct < Math.max(5, run.length / 4) ||
    indexes.filter((index, at) => index < (indexes[at - 1] ?? 0)).length < 2
  )
    return [];
  const candidates = LENGTHS.flatMap((length) => run.slice(length - 1).map((_, at) => run.slice(at, at + length)));
  // A grid may be numbered down its columns.
  const inOrder = (words: Word[]) => words.toSorted((a, b) => a.number - b.number);
  const valid = candidates.filter((words) => hasChecksum(words) || (words[1]?.number && hasChecksum(inOrder(words))));
  const named = NAMED.test(before(text, (run[0]?.start ?? 0) + 20, 140));
  return (valid.length === 0 && named ? [run] : valid).map((words) => {
    const span = { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 };
    return hitOf('seed-phrase', span, { values: [words.map(({ index }) => wordlist[index]).join(' ')], bits: 128 });
  });
}

/** The start of the next word, from a look at every STRIDE-th byte, that may lead three words of the list; else -1. */
function nextLead(bytes: Uint8Array, from: number, lengths: Uint8Array): number {
  for (let probe = from; probe < bytes.length; probe += STRIDE) {
    let end = skip(bytes, probe, Math.min(bytes.length, probe + LONGEST_WORD), LETTERS);
    let lead = -1;
    for (let count = 0; end >= 0; count++) {
      if (count === 3) return lead;
      const start = pastGap(bytes, end);
      if (count === 0) lead = start;
      end = listedWordEnd(bytes, start, lengths);
    }
  }
  return -1;
}

function phrasesOf(text: string, bytes: Uint8Array): Hit[] {
  const hits: Hit[] = [];
  const lengths = LENGTHS_BY_START();
  for (
    let last = 0, first = nextLead(bytes, STRIDE - 1, lengths);
    first >= 0;
    first = nextLead(bytes, last + STRIDE, lengths)
  ) {
    let count = 0;
    for (let end = listedWordEnd(bytes, first, lengths); end >= 0 && count < LONGEST_RUN; count++) {
      last = end - 1;
      end = listedWordEnd(bytes, pastGap(bytes, end), lengths);
    }
    for (; first > 0 && count < 2 * LONGEST_RUN; count++) {
      const previous = wordStart(bytes, first - 1, PARTING);
      if (listedWordEnd(bytes, previous, lengths) < 0) break;
      first = previous;
    }
    const run = count >= 12 ? wordsIn(text, first, last + 1) : [];
    if (run.length >= 12) hits.push(...phrasesIn(text, run));
  }
  return hits;
}

const ITEM_TAG = /<\/?(?:li|td|tr|span|div|code|b|br)\b[^<>]{0,80}>/g;

/** BIP-39 phrases in English: with a valid checksum, or called a seed phrase. A page may put each word in an element. */
export function seedPhrases(text: string): Hit[] {
  const bare = text.includes('</') ? text.replace(ITEM_TAG, (tag) => ' '.repeat(tag.length)) : text;
  return phrasesOf(bare, bare === text ? runsOf(text).bytes : platform.fromLatin1(bare));
}
