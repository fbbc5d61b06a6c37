import type { Content } from '../../schema/bytes.ts';
import type { Origin } from '../decode/layer.ts';
import { fingerprintOf } from '../fingerprint.ts';
import { hitOf } from '../hit.ts';
import type { KnownSecrets } from '../known.ts';
import { UNGUESSABLE_BITS } from '../marks.ts';
import { MASK } from '../mask.ts';
import { bitsOf } from '../randomness.ts';
import type { Scanned } from '../scan-files.ts';
import { byPlace, type Found } from '../search.ts';
import { mergeSpans, overlapsAny } from '../spans.ts';

/** A value that the operator masked in the transcript. The span is what `hidden`, a part of `value`, takes up in a raw file. */
export interface HiddenValue extends Origin {
  readonly key: string;
  readonly value: string;
  readonly hidden: string;
}

/** The line of each offset in a file. */
async function linesAt(content: Content, offsets: readonly number[]): Promise<Map<number, number>> {
  const lines = new Map<number, number>();
  const left = offsets.toSorted((a, b) => b - a);
  let base = 0;
  let line = 1;
  for await (const chunk of content.chunks()) {
    for (let at = 0; at < chunk.length && left.length > 0; at++) {
      while (left.at(-1) === base + at) lines.set(left.pop() ?? 0, line);
      if (chunk[at] === 0x0a) line++;
    }
    base += chunk.length;
  }
  return lines;
}

/**
 * A finding for each hidden value, whatever the rules think of it. Those that are random enough go into `known`, unless
 * they are waived.
 */
export async function markHidden(
  { safePath: path, content }: Scanned,
  values: readonly HiddenValue[],
  known: KnownSecrets,
  waived: ReadonlySet<string>,
): Promise<Found[]> {
  if (values.length === 0) return [];
  const lines = await linesAt(
    content,
    values.filter(({ form }) => form !== 'packed').map(({ start }) => start),
  );
  return values.map(({ start, end, form, key, value, hidden }, count) => {
    const hit = hitOf('operator-masked', { start, end });
    const fingerprint = fingerprintOf(hit.rule, path, key, count);
    const from = { file: path, rule: hit.rule, fingerprint };
    // The rest of an object is its keys, and the rest of a partly masked value is that mask.
    const isOneValue = !/^[[{]|redacted/.test(value);
    if (isOneValue && !waived.has(fingerprint)) known.learn(hidden, { tier: hit.tier, from });
    const guessable = bitsOf(hidden) < UNGUESSABLE_BITS || !isOneValue;
    const line = lines.get(start) ?? 1;
    return { ...hit, form, offset: start, mask: MASK, guessable, values: [], inCode: false, line, fingerprint };
  });
}

/** A file's findings and its hidden values, in order. A hidden value replaces the copy of itself that was found there. */
export function withHidden(found: readonly Found[], hidden: readonly Found[]): readonly Found[] {
  const marks = mergeSpans(hidden.filter(({ form }) => form !== 'packed'));
  if (marks.length === 0) return found;
  const others = found.filter((one) => one.rule !== 'known-value' || one.line === 0 || !overlapsAny(marks, one));
  return [...others, ...marks].sort(byPlace);
}
