// Every word of a run's evidence, with a way to find where a sequence of them occurs. It is built once, in linear time.

import { remembering } from '../../secrets/memo.ts';
import { countAtMost } from '../../secrets/spans.ts';
import type { Source } from './sources.ts';
import { forEachWord, unescaped, withoutMarkup } from './words.ts';

/** What is known of a word from its surroundings. */
export const Flag = {
  /** It opens a line, a sentence, a string or a member. */
  opens: 1,
  /** It ends the key of a plain value: `"key": 1`. */
  quotedKey: 2,
  /** The same, in another notation: `key: 1`, `key=1` or `<key>1`. */
  bareKey: 4,
  /** It opens the name in an end tag. */
  endTag: 8,
  masked: 16,
} as const;

/** Positions in the index, from the first to just before the second. */
export type WordRange = readonly [from: number, to: number];
/** The ranges in which a search is made, in order. */
export type Scope = readonly WordRange[];

const BREAK = /[\n"{}[\]<>|]|[.!?:;]\s/;
const AFTER_KEY = /^(?:(\\*["'])\s*:|:\s|\s?=|>)(?!\s*[{[<])/;
/** Positions that a run's searches may try, besides a share for each word. Past that they give up, so time stays linear. */
const [EFFORT, EFFORT_FOR_WORD] = [50e6, 10];

/** The flags that the marks between two words give to the one before and the one after. Cached, since few marks occur. */
const flagsOf = remembering((between): number => {
  const key = AFTER_KEY.exec(between);
  const opens = (BREAK.test(between) ? Flag.opens : 0) | (between.endsWith('</') ? Flag.endTag : 0);
  return opens | (key ? (key[1] ? Flag.quotedKey : Flag.bareKey) : 0);
});

function grown<T extends Int32Array | Uint8Array>(array: T, larger: T): T {
  larger.set(array);
  return larger;
}

export class WordIndex {
  #words: Int32Array;
  #offsets: Int32Array;
  #flags: Uint8Array;
  #length = 0;
  readonly #sources: readonly Source[];
  readonly #ranges = new Map<Source, WordRange>();
  /** Positions, grouped by the top bits of their word, and where each group starts. */
  readonly #positions: Int32Array;
  readonly #groups: Int32Array;
  readonly #shift: number;
  #effort = EFFORT;

  constructor(sources: readonly Source[]) {
    const room = sources.reduce((sum, { size }) => sum + (size >> 2), 1024);
    [this.#words, this.#offsets, this.#flags] = [new Int32Array(room), new Int32Array(room), new Uint8Array(room)];
    this.#sources = sources;
    for (const source of sources) this.#addSource(source);
    this.#effort += EFFORT_FOR_WORD * this.#length;

    this.#shift = Math.max(12, Math.clz32(this.#length));
    this.#groups = new Int32Array(2 ** (32 - this.#shift) + 1);
    this.#positions = new Int32Array(this.#length);
    const groups = this.#groups;
    const count = (group: number, by: number) => (groups[group] = (groups[group] ?? 0) + by);
    for (let at = 0; at < this.#length; at++) count(this.#groupOf(this.wordAt(at)), 1);
    for (let group = 1; group < groups.length; group++) count(group, groups[group - 1] ?? 0);
    for (let at = this.#length - 1; at >= 0; at--) this.#positions[count(this.#groupOf(this.wordAt(at)), -1)] = at;
  }

  /** Searches have given up, so what they did not find may be there. */
  get exhausted(): boolean {
    return this.#effort <= 0;
  }

  spend(effort: number): void {
    this.#effort -= effort;
  }

  wordAt = (at: number): number => this.#words[at] ?? 0;

  /** Into the text of the word's source. */
  offsetAt = (at: number): number => this.#offsets[at] ?? 0;

  has = (at: number, flag: number): boolean => ((this.#flags[at] ?? 0) & flag) !== 0;

  sourceAt(at: number): Source | undefined {
    const endOf = (index: number) => this.#ranges.get(this.#sources[index] as Source)?.[1] ?? 0;
    return this.#sources[countAtMost(this.#sources.length, endOf, at)];
  }

  scopeOf(sources: readonly Source[]): Scope {
    const scope: [number, number][] = [];
    const ranges = sources.map((source) => this.#ranges.get(source) ?? ([0, 0] as const));
    for (const [from, to] of ranges.sort((a, b) => a[0] - b[0])) {
      const last = scope.at(-1);
      if (last && last[1] >= from) last[1] = Math.max(last[1], to);
      else scope.push([from, to]);
    }
    return scope;
  }

  /** At least as many as the word's occurrences. */
  frequency(word: number): number {
    const group = this.#groupOf(word);
    return (this.#groups[group + 1] ?? 0) - (this.#groups[group] ?? 0);
  }

  /** How many of `words` stand in order from a position. */
  matchLength(words: readonly number[], at: number): number {
    let length = 0;
    while (length < words.length && words[length] === this.#words[at + length]) length++;
    this.#effort -= length + 1;
    return length;
  }

  /** Each position at which `words` stand in order. */
  *occurrences(words: readonly number[], scope: Scope): Generator<number> {
    const frequencies = words.map((word) => this.frequency(word));
    const rarest = frequencies.reduce((best, count, at) => (count < (frequencies[best] ?? 0) ? at : best), 0);
    const group = this.#groupOf(words[rarest] ?? 0);
    const first = this.#groups[group] ?? 0;
    const last = this.#groups[group + 1] ?? 0;
    const startOf = (index: number) => (this.#positions[index] ?? 0) - rarest;
    for (const [from, to] of scope) {
      let index = first + countAtMost(last - first, (one) => startOf(first + one), from - 1);
      for (this.#effort--; index < last && startOf(index) + words.length <= to && !this.exhausted; index++) {
        if (this.matchLength(words, startOf(index)) === words.length) yield startOf(index);
      }
    }
  }

  #groupOf(word: number): number {
    return Math.imul(word, 0x9e3779b1) >>> this.#shift;
  }

  /** A source with markup goes in twice: a quote may show it as it was sent, or as a page shows it. */
  #addSource(source: Source): void {
    const from = this.#length;
    const read = source.read();
    const masks = read.masks();
    const written = unescaped(read.text);
    for (const view of new Set([written, withoutMarkup(written)])) {
      let passed = 0;
      let mask = 0;
      const add = (word: number, start: number, end: number) => {
        const spaced = start === passed + 1 && view[passed] === ' ';
        const flags = spaced ? 0 : flagsOf(view.slice(passed, Math.min(start, passed + 80)));
        while (mask < masks.length && (masks[mask]?.end ?? end) <= start) mask++;
        const masked = mask < masks.length && (masks[mask]?.start ?? end) < end ? Flag.masked : 0;
        this.#push(word, start, (passed === 0 || start === end ? Flag.opens : 0) | masked | flags);
        passed = end;
      };
      forEachWord(view, add);
      // A word that no quote has, so that nothing is found across two texts.
      add(0, view.length, view.length);
    }
    this.#ranges.set(source, [from, this.#length]);
  }

  #push(word: number, offset: number, flags: number): void {
    const at = this.#length++;
    if (at === this.#words.length) {
      const room = Math.ceil(at * 1.5);
      this.#words = grown(this.#words, new Int32Array(room));
      this.#offsets = grown(this.#offsets, new Int32Array(room));
      this.#flags = grown(this.#flags, new Uint8Array(room));
    }
    const ofKey = flags & (Flag.quotedKey | Flag.bareKey);
    this.#words[at] = word;
    this.#offsets[at] = offset;
    this.#flags[at] = flags - ofKey;
    if (ofKey) this.#flags[at - 1] = (this.#flags[at - 1] ?? 0) | ofKey;
  }
}
