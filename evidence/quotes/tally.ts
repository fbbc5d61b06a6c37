// Looks up every piece of a quote in one part of the evidence, and counts what is there.

import { lookUp, type Match } from './look-up.ts';
import { type Piece, piecesOf, wordsIn } from './pieces.ts';
import type { Source } from './sources.ts';
import type { Scope, WordIndex, WordRange } from './word-index.ts';

export interface Miss extends Match {
  readonly piece: Piece;
}

export interface Tally {
  pieces: number;
  found: number;
  absent: number;
  words: number;
  matched: number;
  /** Where the first piece was found. */
  first: number | undefined;
  /** The first few of each kind of piece that were not found. */
  readonly misses: Miss[];
  /** What the source has between two runs of words that an elision joins. */
  readonly leftOut: WordRange[];
  /** For each source, a score of how likely it is to be the quote's. A rare word counts for more. */
  readonly votes: Map<Source | undefined, number>;
}

/** A quote that is ready to be looked up. */
export interface Query {
  readonly text: string;
  /** `text` with its gaps blanked. */
  readonly blanked: string;
  /** Every word must be there, as in a cited quote. */
  readonly exact: boolean;
  readonly rewritten: boolean | undefined;
}

const MOST_MISSES = 10;
const MOST_LEFT_OUT = 200;
/** What an author notes of a step beside its output. */
const MEASURE =
  /^(?:http\w*|status(?:_code)?|code|exit\w*|rc|time\w*|size\w*|bytes|elapsed|took|duration\w*|latency\w*)\W+\d/i;

const isNote = (text: string, { form, start, end, value }: Piece): boolean =>
  form === 'field' && (value.length === 0 || MEASURE.test(text.slice(start, Math.min(end, start + 40))));

/** What lies between some words and a position shortly after them. */
function rangeBetween(index: WordIndex, words: readonly number[], to: number): WordRange | undefined {
  const at = [...index.occurrences(words, [[Math.max(0, to - MOST_LEFT_OUT - words.length), to - 1]])].at(-1);
  return at === undefined || index.sourceAt(at) !== index.sourceAt(to) ? undefined : [at + words.length, to];
}

export function tally(index: WordIndex, { text, blanked, exact, rewritten }: Query, scope: Scope): Tally {
  const misses: Miss[] = [];
  const leftOut: WordRange[] = [];
  const votes: Tally['votes'] = new Map();
  const sum: Tally = { pieces: 0, found: 0, absent: 0, words: 0, matched: 0, first: undefined, misses, leftOut, votes };
  const kept = { found: 0, different: 0, masked: 0, absent: 0 };
  let near: number = -1;
  let previous: Piece | undefined;
  for (const piece of piecesOf(blanked)) {
    const { form, key, value } = piece;
    let match = lookUp(index, piece, scope, near, exact);
    if (match.result !== 'found' && rewritten && key.length > 0) {
      if (value.length === 0) continue;
      const bare = lookUp(index, { ...piece, form: 'words', key: [] }, scope, near, exact);
      if (bare.result === 'found') match = bare;
    }
    const { result, at, matched, alike } = match;
    if (result !== 'found' && !exact && !alike && isNote(text, piece)) continue;

    sum.pieces++;
    sum.words += key.length + value.length;
    sum.matched += matched;
    if (result === 'found') sum.found++;
    else if (kept[result]++ < MOST_MISSES) misses.push({ ...match, piece });
    if (result === 'absent') sum.absent++;
    if (at) {
      const source = index.sourceAt(at[0]);
      const word = value.at(-1) ?? key[0] ?? 0;
      votes.set(source, (votes.get(source) ?? 0) + matched / Math.max(1, index.frequency(word)));
      const joins = piece.afterElision && form === 'words' && result === 'found' && leftOut.length < MOST_MISSES;
      const between = joins && previous && rangeBetween(index, wordsIn(previous), at[0]);
      if (between) leftOut.push(between);
      if (result === 'found') sum.first ??= at[0];
      near = at[1];
    }
    previous = piece;
  }
  return sum;
}
