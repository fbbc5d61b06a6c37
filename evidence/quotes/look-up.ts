// Looks one piece of a quote up in a part of the evidence.

import { take } from '../groups.ts';
import { type Piece, wordsIn } from './pieces.ts';
import { Flag, type Scope, type WordIndex, type WordRange } from './word-index.ts';

export interface Match {
  /** `masked` means that the source has a mask where the piece has something else. */
  readonly result: 'found' | 'different' | 'masked' | 'absent';
  /** Where the piece is or, if it differs, what is there instead. */
  readonly at?: WordRange | undefined;
  /** How many of its words are there. */
  readonly matched: number;
  /** The source uses the same notation, so the quote is a copy of it and not a summary. */
  readonly alike?: boolean;
  /** Words were added or left out, as in a summary, and not only put in the place of others. */
  readonly reworded?: boolean;
}

const ABSENT: Match = { result: 'absent', matched: 0 };
/** How many places are tried for a near match. */
const [MOST_ANCHORS, MOST_PLACES] = [4, 24];
const SHORTEST_JOINED = 3;
const LONGEST_PREFIX = 8;

const within = (scope: Scope, at: number): boolean => scope.some(([from, to]) => from <= at && at < to);

/** Prefers the first place from `near`, since a quote mostly follows its source. */
function find(index: WordIndex, words: readonly number[], scope: Scope, near: number): number | undefined {
  if (within(scope, near) && index.matchLength(words, near) === words.length) return near;
  const onward = scope.flatMap(([from, to]): Scope => (to > near ? [[Math.max(from, near), to]] : []));
  return index.occurrences(words, onward).next().value ?? index.occurrences(words, scope).next().value;
}

/** Whole lines or sentences of the source may be quoted in a row, with nothing to show where one ends. */
function findJoined(index: WordIndex, words: readonly number[], scope: Scope, isFirst = true): number | undefined {
  if (words.length < SHORTEST_JOINED) return undefined;
  let best = -1;
  let longest = 0;
  for (const at of take(index.occurrences(words.slice(0, SHORTEST_JOINED), scope), MOST_PLACES)) {
    if (!isFirst && !index.has(at, Flag.opens)) continue;
    let length = index.matchLength(words, at);
    if (length === words.length) return at;
    while (length >= SHORTEST_JOINED && !index.has(at + length, Flag.opens)) length--;
    if (length >= SHORTEST_JOINED && length > longest) [best, longest] = [at, length];
  }
  return best >= 0 && findJoined(index, words.slice(longest), scope, false) !== undefined ? best : undefined;
}

function hasMask(index: WordIndex, [from, to]: WordRange): boolean {
  for (let at = from; at < to; at++) if (index.has(at, Flag.masked)) return true;
  return false;
}

/** Whether a mask comes before the value ends. It may follow a prefix that was kept. */
function endsInMask(index: WordIndex, from: number): boolean {
  let to = from + 1;
  while (to - from < LONGEST_PREFIX && !index.has(to, Flag.opens)) to++;
  return hasMask(index, [from, to + 1]);
}

/** A key and value differ if the source has that key, but never with that value. */
function byKey(index: WordIndex, piece: Piece, scope: Scope, near: number, exact: boolean): Match | undefined {
  const { form, key, value } = piece;
  let best: Match | undefined;
  let bestRank = -1;
  for (const at of take(index.occurrences(key, scope), 1000)) {
    const from = at + key.length;
    if (!index.has(from - 1, Flag.quotedKey | Flag.bareKey)) continue;
    const shared = index.matchLength(value, from);
    const matched = key.length + shared;
    // An author may go on after a field's value, as in "retry-after: 2 seconds".
    if (!exact && form === 'field' && shared > 0 && index.has(from + shared, Flag.opens)) {
      return { result: 'found', at: [at, at + matched], matched };
    }
    const masked = endsInMask(index, from + shared);
    const rank = (masked ? 1000 : 0) + 2 * shared + Number(at >= near);
    if (rank <= bestRank) continue;
    const alike = index.has(from - 1, form === 'member' ? Flag.quotedKey : Flag.bareKey);
    best = { result: masked ? 'masked' : 'different', at: [at, from + Math.max(1, value.length)], matched, alike };
    bestRank = rank;
  }
  return best;
}

/** The same for an element, which is known by its end tag. */
function byElement(index: WordIndex, { key, value }: Piece, scope: Scope, near: number): Match | undefined {
  const ends = take(index.occurrences(key, scope), 1000).filter((at) => index.has(at, Flag.endTag));
  const masked = ends.find((at) => index.has(at - 1, Flag.masked));
  const end = masked ?? ends.find((at) => at >= near) ?? ends[0];
  if (end === undefined) return undefined;
  const alike = byWords(index, value, scope);
  if (alike.at && masked === undefined && value.length > 2) return { ...alike, alike: true, reworded: false };
  let start = end - 1;
  while (end - start < 20 && !index.has(start, Flag.opens)) start--;
  return { result: masked === undefined ? 'different' : 'masked', at: [start, end], matched: key.length, alike: true };
}

/** The longest sequence that `words` share with a range, in order, and where it lies. */
function align(index: WordIndex, words: readonly number[], [from, to]: WordRange): { matched: number; at: WordRange } {
  const lengths = new Int32Array(words.length + 1);
  const starts = new Int32Array(words.length + 1);
  let matched: number = 0;
  let at: WordRange = [from, from];
  for (let position = from; position < to; position++) {
    const word = index.wordAt(position);
    for (let length = words.length; length > 0; length--) {
      const extended = (lengths[length - 1] ?? 0) + 1;
      if (words[length - 1] !== word) continue;
      const start = extended === 1 ? position : (starts[length - 1] ?? 0);
      for (let on = length; on <= words.length && (lengths[on] ?? 0) < extended; on++) {
        lengths[on] = extended;
        starts[on] = start;
      }
      if (extended > matched) [matched, at] = [extended, [start, position + 1]];
    }
  }
  index.spend((words.length * (to - from)) / 8);
  return { matched, at };
}

/** Whether the source has, near `at`, an unbroken run as long as `words`, with `matched` of them in the same places. */
function isWordForWord(index: WordIndex, words: readonly number[], matched: number, [at]: WordRange): boolean {
  for (let start = at - (words.length - matched); start <= at; start++) {
    const same = words.filter((word, place) => index.wordAt(start + place) === word).length;
    if (same === matched && words.every((_, place) => place === 0 || !index.has(start + place, Flag.opens)))
      return true;
  }
  return false;
}

/** Widens a range by up to `most` words of its sentence, at each end where the quote's word differs from the source's. */
function withEnds(index: WordIndex, words: readonly number[], [from, to]: WordRange, most: number): WordRange {
  let start = from;
  let end = to;
  while (index.wordAt(from) !== words[0] && from - start < most && !index.has(start, Flag.opens)) start--;
  while (index.wordAt(to - 1) !== words.at(-1) && end - to < most && !index.has(end, Flag.opens)) end++;
  return [start, end];
}

/** Words differ if over half of a run of them is in one place of the source, but not all. */
function byWords(index: WordIndex, words: readonly number[], scope: Scope): Match {
  const slack = 2 + (words.length >> 2);
  const anchors = [...words.entries()].sort(([, a], [, b]) => index.frequency(a) - index.frequency(b));
  let best = { matched: 0, at: [0, 0] as WordRange };
  let tried = 0;
  for (const [place, word] of anchors) {
    const positions = take(index.occurrences([word], scope), MOST_PLACES);
    for (const position of positions) {
      const [from = 0, to = 0] = scope.find((range) => position < range[1]) ?? [];
      const start = position - place;
      const near = align(index, words, [Math.max(from, start - slack), Math.min(to, start + words.length + slack)]);
      if (near.matched > best.matched) best = near;
    }
    if (positions.length > 0 && ++tried === MOST_ANCHORS) break;
  }
  const { matched, at } = best;
  const missing = words.length - matched;
  const masked = matched > 0 && hasMask(index, [at[0] - Math.min(missing, 1), at[1] + Math.min(missing, 2)]);
  // A mask stands for a word or two. Past that, a few shared words, such as an address's host, are no more than chance.
  if (masked && (2 * matched > words.length || missing <= 2)) return { result: 'masked', at, matched };
  if (2 * matched <= words.length) return ABSENT;
  const reworded = !isWordForWord(index, words, matched, at);
  const alike = 3 * matched >= 2 * words.length;
  return { result: 'different', at: withEnds(index, words, at, missing), matched, alike, reworded };
}

/** `near` is where the piece before it ended. Unless it is `exact`, the author may have put a label or a unit to it. */
export function lookUp(index: WordIndex, piece: Piece, scope: Scope, near: number, exact: boolean): Match {
  if (scope.length === 0) return ABSENT;
  const { form, key, value } = piece;
  const found = (words: readonly number[]): Match | undefined => {
    const at = find(index, words, scope, near) ?? findJoined(index, words, scope);
    return at === undefined ? undefined : { result: 'found', at: [at, at + words.length], matched: words.length };
  };
  const whole = found(wordsIn(piece));
  if (whole || value.length === 0) return whole ?? ABSENT;
  const keyed =
    form === 'element'
      ? byElement(index, piece, scope, near)
      : key.length > 0 && byKey(index, piece, scope, near, exact);
  if (keyed) return keyed;
  if (form === 'member') return ABSENT;
  if (form === 'words' || exact) return byWords(index, wordsIn(piece), scope);
  const alone = found(value);
  // A single word under a label that the source lacks neither confirms nor contradicts the quote.
  return alone && value.length === 1 ? ABSENT : (alone ?? byWords(index, value, scope));
}
