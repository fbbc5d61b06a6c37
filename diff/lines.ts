import { align } from './align.ts';
import type { Sides } from './model.ts';
import { Position } from './position.ts';
import { type Comparer, type Difference, type Extent, isGappy } from './values.ts';

interface LineDifference extends Difference {
  readonly line: number;
}

interface Line {
  readonly text: string;
  readonly number: number;
}

/** What curl says of the connection, its progress meter, and the response headers, which are compared elsewhere. */
export const CURL_CHATTER =
  /^(?:[\d:.]{8,15} )?(?:[*<](?: |$)|[{}] \[|> content-length:)|^ *(?:% Total|Dload)|--:--:--|^100 .*\d:\d\d:\d\d/i;

const linesOf = (text: string, skip?: RegExp): Line[] =>
  text
    .split('\n')
    .map((line, index) => ({ text: line.trimEnd(), number: index + 1 }))
    .filter(({ text }) => text !== '' && !skip?.test(text));

/** From 2, for lines with all their words in common, to 12. */
function wordDistance(a: string, b: string): number {
  const [wordsA, wordsB] = [a, b].map((line) => new Set(line.slice(0, 400).match(/\w+/g)));
  const all = new Set([...(wordsA ?? []), ...(wordsB ?? [])]);
  const unshared = [...all].filter((word) => !wordsA?.has(word) || !wordsB?.has(word)).length;
  return 2 + Math.round((10 * unshared) / Math.max(all.size, 1));
}

/** Compares texts by line. Blank lines and blanks at the end of a line do not count. */
export function lineDifferences(
  comparer: Comparer,
  textA: string,
  textB: string,
  extent: Sides<Extent>,
  skip?: RegExp,
) {
  if (textA === textB) return [];
  const [a, b] = [linesOf(textA, skip), linesOf(textB, skip)];
  const pairs = align(a, b, {
    distance(from, to, most) {
      if (comparer.distance(from.text, to.text, Position.ROOT, 1, extent) === 0) return 0;
      return most === 1 ? 1 : wordDistance(from.text, to.text);
    },
    text: ({ text }) => text,
    exhausted: comparer.exhausted,
  });
  const gappy = isGappy(a, b, extent);
  const found = pairs.flatMap((pair): LineDifference[] => {
    const [from, to] = [a[pair.from ?? -1], b[pair.to ?? -1]];
    const differences = comparer.differences(from?.text, to?.text, Position.ROOT, extent);
    const line = to?.number ?? from?.number ?? 0;
    return differences.flatMap((difference) => (gappy && !difference.rule ? [] : { ...difference, line }));
  });
  const moved = gappy ? undefined : b[pairs.find(({ moved }) => moved)?.to ?? -1];
  return moved ? [...found, { at: Position.ROOT, from: textA, to: textB, reordered: true, line: moved.number }] : found;
}
