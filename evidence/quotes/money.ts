// Amounts of money in a transcript's prose. That a file has the same number proves little, so one is never counted as found.

import { eachMatch } from '../../secrets/patterns.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { factsIn } from './find.ts';
import type { Scope, WordIndex } from './word-index.ts';
import { wordsOf } from './words.ts';

interface AmountInProse extends Range {
  readonly text: string;
  /** As a file might write it. */
  readonly spellings: readonly string[];
}

const CURRENCY = /[$€£¥]|(?<![a-zA-Z_])(?:USD|EUR|GBP|dollar|euro)/;
const NUMBER = String.raw`\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{1,12}(?:[.,]\d{1,2}(?!\d)|\.\d{1,9})?`;
const AMOUNT = new RegExp(
  String.raw`(?:[$€£¥]|\b(?:USDC?|EUR|GBP) )(${NUMBER})(?![\dkKMB])|(?<![\w.,$])(${NUMBER}) ?(?:(?:USD[CT]?|EUR|GBP|dollars?|euros?)\b|€)`,
  'g',
);

/** In whole units, in cents and in a stablecoin's millionths. A count of cents under 100 would be in any file. */
function spellingsOf(written: string): string[] {
  const plain = /,\d{3}/.test(written) ? written.replaceAll(',', '') : written.replace(',', '.');
  const scaled = [100, 1e6]
    .map((scale) => Math.round(Number(plain) * scale * 1000) / 1000)
    .filter((value) => value >= 100);
  return Number(plain) === 0 ? [] : [written, plain, ...scaled.map(String)];
}

/** What the run itself spent, in its header, is for the `claims` check. */
export function* findAmounts(transcript: Transcript): Generator<AmountInProse> {
  const { file, passages, blocks } = transcript;
  const hasFact = factsIn(transcript);
  const cells = blocks.flatMap((block) => (block.kind === 'table' ? block.rows.flat() : []));
  for (const { start, end, shown } of [...passages.filter(({ quoted }) => !quoted), ...cells]) {
    if (!CURRENCY.test(shown) || hasFact({ start, end })) continue;
    let passed = 0;
    for (const { 0: text, 1: after, 2: before } of eachMatch(AMOUNT, shown)) {
      const spellings = spellingsOf(after ?? before ?? '');
      const at = file.text.slice(start + passed, Math.min(end, start + passed + 4000)).indexOf(text);
      passed += at + 1;
      const from = start + Math.max(0, passed - 1);
      if (spellings.length > 0) yield { start: from, end: Math.min(end, from + text.length), text, spellings };
    }
  }
}

export const isStored = ({ spellings }: AmountInProse, index: WordIndex, scope: Scope): boolean =>
  spellings.some((spelling) => !index.occurrences(wordsOf(spelling), scope).next().done);
