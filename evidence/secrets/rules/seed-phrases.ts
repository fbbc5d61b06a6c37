import { wordlist } from '@scure/bip39/wordlists/english.js';
import { platform } from '#platform';
import type { Span } from '../decode/layer.ts';
import { runsOf } from '../decode/runs.ts';
import { type Hit, hitOf } from '../hit.ts';
import { before, lazily, matchAt, tableOf } from '../patterns.ts';

interface Word extends Span {
  readonly index: number;
  /** Its number, in a numbered list. */
  readonly number: number;
}

const LENGTHS = [24, 21, 18, 15, 12];
/** Twelve words take 47 characters at least, so a look at every 47th falls in any phrase. */
const STRIDE = 47;
const LONGEST_RUN = 96;
const WIDEST_GAP = 40;
const LETTER = tableOf(/[A-Za-z]/);
/** What may part two words: spaces, numbers, and the marks of lists and tables. */
const PARTING = tableOf(/[\s\d"'`,.:)(#|+*_[\]-]/);
const NAMED = /mnemonic|seed|(?:recovery|backup|secret|wallet)[ _-]?(?:phrase|words)/i;

const INDEXES = lazily(() => new Map(wordlist.map((word, index) => [word, index])));
const extend = (hash: number, code: number): number => (hash * 37 + (code & 31)) & 0xffff;
/** By a word's hash: whether it may be in the list. It spares making a string of nearly every word. */
const HASHES = lazily(() => {
  const table = new Uint8Array(2 ** 16);
  for (const word of wordlist) {
    let hash = 0;
    for (let at = 0; at < word.length; at++) hash = extend(hash, word.charCodeAt(at));
    table[hash] = 1;
  }
  return table;
});

/** The end of the word at `start` if it may be in the list, in either letter case; else -1. */
function listedWordEnd(bytes: Uint8Array, start: number, hashes: Uint8Array): number {
  let end = start;
  let hash = 0;
  for (; end < bytes.length && end - start < 9 && LETTER[bytes[end] ?? 0] === 1; end++)
    hash = extend(hash, bytes[end] ?? 0);
  return end - start >= 3 && end - start <= 8 && hashes[hash] === 1 ? end : -1;
}

/** The start of the word that holds a position or, from a gap, of the word before it. */
function wordStart(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at > 0 && from - at < WIDEST_GAP && PARTING[bytes[at] ?? 0] === 1) at--;
  const last = at;
  while (at > 0 && last - at < 9 && LETTER[bytes[at] ?? 0] === 1 && LETTER[bytes[at - 1] ?? 0] === 1) at--;
  return at;
}

/** Where each word starts, in the run of listed words that has one at `start`. */
function runAround(bytes: Uint8Array, start: number, hashes: Uint8Array): number[] {
  const starts: number[] = [];
  for (let at = start; at > 0 && starts.length < LONGEST_RUN; starts.unshift(at)) {
    at = wordStart(bytes, at - 1);
    if (listedWordEnd(bytes, at, hashes) < 0) break;
  }
  for (let at = start; starts.length < 2 * LONGEST_RUN; ) {
    const end = listedWordEnd(bytes, at, hashes);
    if (end < 0) break;
    starts.push(at);
    for (at = end; at < bytes.length && at - end < WIDEST_GAP && PARTING[bytes[at] ?? 0] === 1; ) at++;
  }
  return starts;
}

function wordAt(text: string, start: number): Word | [] {
  const word = matchAt(/[A-Za-z]+/y, text, start)?.[0] ?? '';
  const index = INDEXES().get(word.toLowerCase());
  const number = Number(/(\d+)[^A-Za-z\d]*$/.exec(before(text, start, 8))?.[1]);
  return index === undefined ? [] : { start, end: start + word.length, index, number };
}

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

/** BIP-39 phrases in English: with a valid checksum, or called a seed phrase. */
export function seedPhrases(text: string): Hit[] {
  const hits: Hit[] = [];
  const { bytes } = runsOf(text);
  const hashes = HASHES();
  for (let at = STRIDE - 1; at < bytes.length; at += STRIDE) {
    const start = wordStart(bytes, at);
    let next = listedWordEnd(bytes, start, hashes);
    if (next < 0) continue;
    while (next - start < WIDEST_GAP && PARTING[bytes[next] ?? 0] === 1) next++;
    const alone =
      listedWordEnd(bytes, next, hashes) < 0 && listedWordEnd(bytes, wordStart(bytes, start - 1), hashes) < 0;
    if (alone) continue;
    const starts = runAround(bytes, start, hashes);
    if (starts.length < 12) continue;
    const run = starts.flatMap((start) => wordAt(text, start));
    if (run.length >= 12) hits.push(...phrasesIn(text, run));
    at = Math.max(at, starts.at(-1) ?? at);
  }
  return hits;
}
