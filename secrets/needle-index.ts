import { type Hit, hitOf } from './hit.ts';
import { type Needle, skeletonOf } from './needles.ts';
import { filterBit, filterByte, roll } from './sieve/loops/grams.ts';
import { GRAM_FILTER_BYTES } from './sieve/loops/layout.ts';
import { defineGrams, defineWeights, sift } from './sieve/sieve.ts';
import type { Span } from './spans.ts';

interface Entry extends Needle {
  readonly skeleton: string;
  /** The fewest characters of the skeleton that make a copy. */
  readonly least: number;
}

/** The rolling hash shifts by four bits a character, so it depends on the last eight. */
const GRAM = 8;
/** A line break with its indentation or border. */
const WIDEST_GAP = 48;
const MOST_NEEDLES_FOR_A_GRAM = 8;
/** Past this many grams, further values are sought only whole, so that memory stays bounded. */
const MOST_GRAMS = 200_000;

/** By character code: a letter or digit in lower case, and 0 for anything else. */
const FOLDED = new Uint8Array(128).map((_, code) => skeletonOf(String.fromCharCode(code)).charCodeAt(0) || 0);
const foldedAt = (text: string, at: number): number => FOLDED[text.charCodeAt(at)] ?? 0;
/** By character code: what a letter or digit adds to the hash, and 0 for anything else. */
const WEIGHTS = Int32Array.from({ length: 256 }, (_, code) => {
  const folded = FOLDED[code] ?? 0;
  return folded === 0 ? 0 : Math.imul(folded ** 3, 0x2545f491) | 4;
});
defineWeights(WEIGHTS);

/** The positions in `text` that go on matching the skeleton from `index`, in one direction. */
function follow(text: string, from: number, skeleton: string, first: number, step: 1 | -1): number[] {
  const positions: number[] = [];
  for (let at = from, index = first, gap = 0; index >= 0 && index < skeleton.length; at += step) {
    if (at < 0 || at >= text.length || text[at] === '\0' || gap > WIDEST_GAP) break;
    const folded = foldedAt(text, at);
    gap = folded === 0 ? gap + 1 : 0;
    if (folded === 0) continue;
    if (folded !== skeleton.charCodeAt(index)) break;
    positions.push(at);
    index += step;
  }
  return positions;
}

/** A copy is masked piece by piece, so that the quotes and line breaks between the pieces stay. */
function piecesOf(text: string, positions: readonly number[], { text: needle }: Entry): (Span & { count: number })[] {
  const pieces: { start: number; end: number; count: number }[] = [];
  for (const at of positions) {
    const last = pieces.at(-1);
    const gap = last ? text.slice(last.end, at) : '';
    if (last && (/^[+/_-]*$/.test(gap) || needle.includes(gap)))
      Object.assign(last, { end: at + 1, count: last.count + 1 });
    else pieces.push({ start: at, end: at + 1, count: 1 });
  }
  return pieces;
}

const isGlued = (text: string, { start, end }: Span): boolean => foldedAt(text, start - 1) + foldedAt(text, end) > 0;

const copyOf = ({ provenance }: Needle, span: Span, bits: number): Hit =>
  hitOf('known-value', span, { tier: provenance.tier, copyOf: provenance.from, values: [], bits });

/** The copy in which the character at `at` is the skeleton's at `index`, if enough of it is there. */
function copyAt(text: string, at: number, entry: Entry, index: number): Hit[] {
  const { skeleton, least } = entry;
  const back = follow(text, at, skeleton, index, -1);
  if (back.length < GRAM) return [];
  const positions = [...back.reverse(), ...follow(text, at + 1, skeleton, index + 1, 1)];
  const whole = positions.length === skeleton.length;
  // Past a gap, a character or two match by chance.
  const pieces = piecesOf(text, positions, entry).filter(
    (piece, order, all) =>
      piece.count >= 4 || (order > 0 && order < all.length - 1) || (whole && !isGlued(text, piece)),
  );
  const count = pieces.reduce((sum, piece) => sum + piece.count, 0);
  if (count < Math.min(least, whole ? GRAM : least)) return [];
  const [head = '', tail = ''] = [/^[^A-Za-z\d\s"']*/, /[^A-Za-z\d\s"']{0,8}$/].map(
    (edge) => edge.exec(entry.text)?.[0],
  );
  return pieces.map(({ start, end }, order) => {
    const from = order === 0 && text.endsWith(head, start) ? start - head.length : start;
    const to = order === pieces.length - 1 && text.startsWith(tail, end) ? end + tail.length : end;
    return copyOf(entry, { start: from, end: to }, (entry.bits * count) / skeleton.length);
  });
}

/**
 * Finds copies of many values in one pass. It compares letters and digits only, and in either case, so a copy may be
 * split across lines, regrouped, or in the other base64 alphabet.
 */
export class NeedleIndex {
  readonly #grams = new Map<number, [Entry, number][]>();
  readonly #filter = new Uint8Array(GRAM_FILTER_BYTES);
  /** With too few letters and digits to index, or too few random ones: these are sought exactly, and as whole words. */
  readonly #short: Needle[] = [];

  get full(): boolean {
    return this.#grams.size > MOST_GRAMS;
  }

  add(needle: Needle): void {
    const skeleton = skeletonOf(needle.text);
    if (skeleton.length < GRAM || needle.exact) {
      if (this.#short.length < 1000) this.#short.push(needle);
      return;
    }
    const entry = { ...needle, skeleton, least: Math.round(needle.share * skeleton.length) };
    // Every copy that is long enough holds one of the grams at this spacing.
    const spacing = this.full ? skeleton.length : Math.max(1, entry.least - GRAM + 1);
    for (let index = 0, hash = 0; index < skeleton.length; index++) {
      hash = roll(hash, WEIGHTS[skeleton.charCodeAt(index)] ?? 0);
      if (index < GRAM - 1 || (skeleton.length - 1 - index) % spacing !== 0) continue;
      const places = this.#grams.get(hash);
      if (!places) this.#grams.set(hash, [[entry, index]]);
      else if (places.length < MOST_NEEDLES_FOR_A_GRAM) places.push([entry, index]);
      this.#filter[filterByte(hash)] = (this.#filter[filterByte(hash)] ?? 0) | filterBit(hash);
    }
  }

  search(text: string): Hit[] {
    const hits = this.#short.flatMap((needle) => exactCopies(text, needle));
    const reached = new Map<Entry, number>();
    defineGrams(this.#filter);
    const candidates = sift(text, 'grams');
    for (let next = 0; next < candidates.length; next += 2) {
      const at = candidates[next] ?? 0;
      for (const [entry, index] of this.#grams.get(candidates[next + 1] ?? 0) ?? []) {
        if (at < (reached.get(entry) ?? 0)) continue;
        for (const hit of copyAt(text, at, entry, index)) {
          hits.push(hit);
          reached.set(entry, hit.end);
        }
      }
    }
    return hits;
  }
}

function exactCopies(text: string, needle: Needle): Hit[] {
  const { text: value, bits } = needle;
  const hits: Hit[] = [];
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    const span = { start, end: start + value.length };
    if (!isGlued(text, span)) hits.push(copyOf(needle, span, bits));
  }
  return hits;
}
