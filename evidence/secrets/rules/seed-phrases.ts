import { wordlist } from '@scure/bip39/wordlists/english.js';
import { platform } from '#platform';
import { before, matchAt, type Span } from '../decode/layer.ts';
import { tableOf } from '../decode/runs.ts';
import { type Hit, hitOf } from '../hit.ts';

interface Word extends Span {
  readonly index: number;
  /** Its number, in a numbered list. */
  readonly number: number;
}

const LENGTHS = [24, 21, 18, 15, 12];
/** Twelve words take 47 characters at least, so a look at every 40th falls among the first eleven. */
const STRIDE = 40;
const LONGEST_RUN = 96;
const LETTER = tableOf(/[A-Za-z]/);
const NEXT_WORD = /([\s\d"'`,.:)(#|+*_[\]-]{0,40})([A-Za-z]{3,8})(?![A-Za-z])/y;
const NAMED = /mnemonic|seed|(?:recovery|backup|secret|wallet) (?:phrase|words)/i;

/** Five bits for each of a word's letters, up to six; the list tells its words apart by four. */
function codeOf(text: string, start: number, end: number): number {
  let code = 0;
  for (let at = start; at < Math.min(end, start + 6); at++) code = (code << 5) | (text.charCodeAt(at) & 31);
  return code;
}

let indexes: Map<number, number> | undefined;

function indexOf(text: string, start: number, end: number): number | undefined {
  indexes ??= new Map(wordlist.map((word, index) => [codeOf(word, 0, word.length), index]));
  const index = end - start < 3 || end - start > 8 ? undefined : indexes.get(codeOf(text, start, end));
  return index !== undefined && wordlist[index]?.length === end - start ? index : undefined;
}

/** BIP-39: the last bits of a phrase are the first of the SHA-256 of the others. */
function hasChecksum(words: readonly Word[]): boolean {
  const bits = words.map(({ index }) => index.toString(2).padStart(11, '0')).join('');
  const size = words.length / 3;
  const entropy = Uint8Array.from(bits.slice(0, -size).match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2));
  return (platform.sha256(entropy)[0] ?? 0) >> (8 - size) === Number.parseInt(bits.slice(-size), 2);
}

/** The words of the list that follow one another from a position, parted only by spaces, marks and numbers. */
function runFrom(text: string, from: number): Word[] {
  const words: Word[] = [];
  for (let at = from; words.length < LONGEST_RUN; ) {
    const [all, gap = ''] = matchAt(NEXT_WORD, text, at) ?? [];
    const index = all && indexOf(text, at + gap.length, at + all.length);
    if (!all || typeof index !== 'number') break;
    words.push({ start: at + gap.length, end: at + all.length, index, number: Number(/(\d+)\D*$/.exec(gap)?.[1]) });
    at += all.length;
  }
  return words;
}

/** The word that ends before a position, if it is in the list. */
function startOfWordBefore(text: string, at: number): number | undefined {
  let end = at;
  while (end > 0 && at - end < 40 && LETTER[text.charCodeAt(end - 1)] !== 1) end--;
  let start = end;
  while (start > 0 && end - start < 9 && LETTER[text.charCodeAt(start - 1)] === 1) start--;
  return indexOf(text, start, end) === undefined ? undefined : start;
}

function phrasesIn(text: string, run: readonly Word[]): Hit[] {
  const indexes = run.map(({ index }) => index);
  // The list itself is in order, and the phrases that tools ship for tests repeat one word.
  if (new Set(indexes).size < 8 || indexes.every((index, at) => index >= (indexes[at - 1] ?? 0))) return [];
  const candidates = LENGTHS.flatMap((length) => run.slice(length - 1).map((_, at) => run.slice(at, at + length)));
  // A grid may be numbered down its columns.
  const inOrder = (words: Word[]) => words.toSorted((a, b) => (a.number || 1) - (b.number || 1));
  const valid = candidates.filter((words) => hasChecksum(words) || hasChecksum(inOrder(words)));
  const [first] = run;
  const named = first && NAMED.test(before(text, first.start + 20, 140));
  return (valid.length === 0 && named ? [run] : valid).map((words) => {
    const span = { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 };
    return hitOf('seed-phrase', span, { values: [words.map(({ index }) => wordlist[index]).join(' ')], bits: 128 });
  });
}

/** BIP-39 phrases in English: with a valid checksum, or called a seed phrase. */
export function seedPhrases(text: string): Hit[] {
  const hits: Hit[] = [];
  for (let at = STRIDE, done = 0; at < text.length; at += STRIDE) {
    let probe = at;
    while (probe > at - 9 && LETTER[text.charCodeAt(probe)] === 1) probe--;
    let start = probe;
    let count = 0;
    for (let earlier = startOfWordBefore(text, probe); earlier !== undefined && earlier >= done; count++) {
      start = earlier;
      earlier = count < LONGEST_RUN ? startOfWordBefore(text, start) : undefined;
    }
    if (count === 0) continue;
    const run = runFrom(text, start);
    if (run.length < 12) continue;
    hits.push(...phrasesIn(text, run));
    done = run.at(-1)?.end ?? at;
    at = Math.max(at, done);
  }
  return hits;
}
