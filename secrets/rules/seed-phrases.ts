import { wordlist } from '@scure/bip39/wordlists/english.js';
import { platform } from '#platform';
import { type Hit, hitOf } from '../hit.ts';
import { lazily } from '../memo.ts';
import { before, matchesOf } from '../patterns.ts';
import { WORDS } from '../randomness.ts';
import { PARTS_WORDS } from '../sieve/loops/layout.ts';
import { defineClass, defineWords, sift } from '../sieve/sieve.ts';
import type { Span } from '../spans.ts';

interface Word extends Span {
  readonly index: number;
  /** Its number, in a numbered list. */
  readonly number: number;
}

const LENGTHS = [24, 21, 18, 15, 12];
const NAMED = /mnemonic|seed|(?:recovery|backup|secret|wallet)[ _-]?(?:phrase|words)/i;
const INDEXES = lazily(() => new Map(wordlist.map((word, index) => [word, index])));

// Spaces, numbers, and the marks of lists and tables.
defineClass(PARTS_WORDS, /[\s\d"'`,.:)(#|+*_[\]>-]/g);
defineWords(WORDS);

const wordsIn = (text: string, from: number, to: number): Word[] =>
  matchesOf(/[A-Za-z]+/g, text.slice(from, to)).flatMap(({ 0: word, index: at }) => {
    const start = from + at;
    const index = INDEXES().get(word.toLowerCase());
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

/**
 * Code has rows of plain words too, and one in 16 of them has a valid checksum. But a phrase seldom repeats a word, and
 * its words are not joined into names by more than one sort of mark.
 */
function isWrittenOut(text: string, words: readonly Word[]): boolean {
  const gaps = new Set(words.slice(1).map(({ start }, at) => text.slice(words[at]?.end, start)));
  const joined = gaps.size > 1 && ['-', '.', '_'].some((mark) => gaps.has(mark));
  return !joined && new Set(words.map(({ index }) => index)).size >= 0.75 * words.length;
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
  const candidates = LENGTHS.flatMap((length) =>
    run.slice(length - 1).map((_, at) => run.slice(at, at + length)),
  ).filter((words) => isWrittenOut(text, words));
  // A grid may be numbered down its columns.
  const inOrder = (words: Word[]) => words.toSorted((a, b) => a.number - b.number);
  const valid = candidates.filter((words) => hasChecksum(words) || (words[1]?.number && hasChecksum(inOrder(words))));
  const named = NAMED.test(before(text, (run[0]?.start ?? 0) + 20, 140));
  return (valid.length === 0 && candidates.length > 0 && named ? [run] : valid).map((words) => {
    const span = { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 };
    const values = [words.map(({ index }) => wordlist[index]).join(' ')];
    return hitOf('seed-phrase', span, { tier: valid.length > 0 ? 'certain' : 'likely', values, bits: 128 });
  });
}

const ITEM_TAG = /<\/?(?:li|td|tr|span|div|code|b|br)\b[^<>]{0,80}>/g;

/** BIP-39 phrases in English: with a valid checksum, or called a seed phrase. A page may put each word in an element. */
export function seedPhrases(text: string): Hit[] {
  const bare = text.includes('</') ? text.replace(ITEM_TAG, (tag) => ' '.repeat(tag.length)) : text;
  const bounds = sift(bare, 'phrases');
  return bounds.flatMap((start, at) => {
    const run = at % 2 === 0 ? wordsIn(bare, start, bounds[at + 1] ?? start) : [];
    return run.length >= 12 ? phrasesIn(bare, run) : [];
  });
}
