import type { Origin } from '../decode/layer.ts';
import { fingerprintOf } from '../fingerprint.ts';
import { hitOf } from '../hit.ts';
import type { KnownSecrets } from '../known.ts';
import { UNGUESSABLE_BITS } from '../marks.ts';
import { MASK } from '../mask.ts';
import { bitsOf } from '../randomness.ts';
import type { Found } from '../search.ts';

/** A value that the operator masked in the transcript. The span is what `hidden`, a part of `value`, takes up in a raw file. */
export interface HiddenValue extends Origin {
  readonly key: string;
  readonly value: string;
  readonly hidden: string;
}

/** Marks for such values, whatever the rules think of them. Those that are random enough go into `known`, unless they are waived. */
export function markHidden(
  path: string,
  values: readonly HiddenValue[],
  known: KnownSecrets,
  waived: ReadonlySet<string>,
): Found[] {
  return values.map(({ start, end, form, key, value, hidden }, count) => {
    const hit = hitOf('operator-masked', { start, end });
    const fingerprint = fingerprintOf(hit.rule, path, key, count);
    const from = { file: path, rule: hit.rule, fingerprint };
    // The rest of an object is its keys, and the rest of a partly masked value is that mask.
    const isOneValue = !/^[[{]|redacted/.test(value);
    if (isOneValue && !waived.has(fingerprint)) known.learn(hidden, { tier: hit.tier, from });
    const guessable = bitsOf(hidden) < UNGUESSABLE_BITS || !isOneValue;
    return { ...hit, form, offset: start, mask: MASK, guessable, values: [], inCode: false, line: 1, fingerprint };
  });
}
