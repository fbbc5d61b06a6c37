import { type Code, codeAround, isLiteral } from './code.ts';
import type { Layer, Origin } from './decode/layer.ts';
import { type Hit, isWarning } from './hit.ts';
import { maskFor } from './mask.ts';
import { bitsOf, randomCharacters } from './randomness.ts';
import { publicPrefix } from './rules/prefixes.ts';
import { MOST_SHOWN } from './rules/values.ts';
import { mergeSpans, overlapsAny } from './spans.ts';

/** A digest of a file lets anyone test guesses at what was removed from it. docs/secrets.md gives the test. */
export const UNGUESSABLE_BITS = 96;

/** A hit, in the bytes of its file. The span is what a mask replaces. */
export interface Mark extends Origin, Pick<Hit, 'rule' | 'what' | 'tier' | 'copyOf'> {
  /** Where the value starts, which is before `start` if its prefix stays. */
  readonly offset: number;
  readonly mask: string;
  readonly guessable: boolean;
  readonly values: readonly string[];
  /** It was found only by its name, and it stands in a program, a script or a stylesheet. */
  readonly inCode: boolean;
}

/** No part of these is public, however it reads. */
const HAS_NO_PREFIX = /password|known-value|seed-phrase|private-key/;

/** These rules say which part of their span is worth seeking elsewhere, since the rest is no secret. */
const PARTLY_PUBLIC = /^(?:jwt|private-key)$/;

/** The marks for a hit: one, or one for each piece if it is written in pieces. `file` is set if the whole file is code. */
export function marksOf(layer: Layer, hit: Hit, file?: Code): Mark[] {
  const code = codeAround(layer.text, hit, file);
  if (code && !isLiteral(layer.text, hit, code)) return [];
  const value = layer.text.slice(hit.start, hit.end);
  const prefix = HAS_NO_PREFIX.test(hit.rule) ? 0 : publicPrefix(value).length;
  const kept = prefix > 0 && randomCharacters(value.slice(prefix)) > MOST_SHOWN;
  const hidden = { start: hit.start + (kept ? prefix : 0), end: hit.end };
  const { rule, what, tier, copyOf, values = [value] } = hit;
  return (layer.piecesOf?.(hidden) ?? [hidden]).flatMap((piece, order) => {
    const whole = layer.locate(order === 0 ? { start: hit.start, end: piece.end } : piece);
    if (!whole) return [];
    const { start, end, form } = layer.locate(piece) ?? whole;
    const guessable = (hit.bits ?? Math.min(...values.map(bitsOf))) < UNGUESSABLE_BITS;
    const mask = maskFor(layer.text, hit);
    return { start, end, form, offset: whole.start, rule, what, tier, copyOf, inCode: !!code, mask, guessable, values };
  });
}

/** What to seek for marks that overlap. A likely secret that overlaps a certain one adds nothing to it. */
function joinValues(first: Mark, second: Mark): readonly string[] {
  if (first.tier !== second.tier && second.rule !== 'known-value')
    return (first.tier === 'certain' ? first : second).values;
  if (PARTLY_PUBLIC.test(first.rule) && second.end <= first.end) return first.values;
  return [...new Set([...first.values, ...second.values])].slice(0, 1000);
}

/** One mask for marks that overlap. A fragment inside a wider secret tells nothing of how hard that is to guess. */
export const joinMarks = <T extends Mark>(first: T, second: T): T => ({
  ...first,
  offset: Math.min(first.offset, second.offset),
  guessable: first.guessable || (second.guessable && (second.rule !== 'known-value' || second.end > first.end)),
  tier: second.tier === 'certain' ? 'certain' : first.tier,
  inCode: first.inCode && second.inCode,
  values: joinValues(first, second),
});

/** One mark for each secret, in file order. What is packed has no span, so it is told apart by value. */
export function distinctMarks(marks: readonly Mark[]): Mark[] {
  if (marks.length < 2) return [...marks];
  const packed = new Map<string, Mark>();
  const errors: Mark[] = [];
  const warnings: Mark[] = [];
  for (const mark of marks) {
    const key = mark.values.join();
    if (mark.form !== 'packed') (isWarning(mark.rule) ? warnings : errors).push(mark);
    else if (!packed.has(key)) packed.set(key, mark);
  }
  const secrets = mergeSpans(errors, joinMarks);
  const apart = mergeSpans(warnings).filter((warning) => !overlapsAny(secrets, warning));
  return [...packed.values(), ...secrets, ...apart].sort((a, b) => a.offset - b.offset);
}
