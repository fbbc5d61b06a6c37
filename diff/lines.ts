import { align } from './align.ts';
import { Listing } from './listing.ts';
import type { Sides } from './model.ts';
import { Position } from './position.ts';
import { type Comparer, type Difference, type Extent, mayLackItems } from './values.ts';

interface LineDifference extends Difference {
  readonly line: number;
}

/** What curl says of the connection, its progress meter, and the response headers, which are compared elsewhere. */
export const CURL_CHATTER =
  /^(?:[\d:.]{8,15} )?(?:[*<](?: |$)|[{}] \[|> content-length:)|^ *(?:% Total|Dload)|--:--:--|^100 .*\d:\d\d:\d\d/i;

export function* numberedLines(text: string): Generator<[line: string, number: number]> {
  for (let [start, number] = [0, 1]; start < text.length; number++) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    yield [text.slice(start, end), number];
    start = end + 1;
  }
}

/** Two lists, since an object for each line would take more memory than the text. */
function linesOf(text: string, skip?: RegExp): [lines: string[], numbers: number[]] {
  const [lines, numbers]: [string[], number[]] = [[], []];
  for (const [whole, number] of numberedLines(text)) {
    const line = whole.trimEnd();
    if (line === '' || skip?.test(line)) continue;
    lines.push(line);
    numbers.push(number);
  }
  return [lines, numbers];
}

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
  const [[a, numbersA], [b, numbersB]] = [linesOf(textA, skip), linesOf(textB, skip)];
  const pairs = align(a, b, {
    distance(from, to, most) {
      if (comparer.distance(from, to, Position.ROOT, 1, extent) === 0) return 0;
      return most === 1 ? 1 : wordDistance(from, to);
    },
    text: (line) => line,
    exhausted: comparer.exhausted,
  });
  const lacksItems = mayLackItems(a, b, extent);
  const listing = new Listing<LineDifference>(comparer.unlisted);
  for (const { from = -1, to = -1 } of pairs) {
    const line = numbersB[to] ?? numbersA[from] ?? 0;
    const visit = (difference: Difference) => (lacksItems && !difference.rule) || listing.add({ ...difference, line });
    comparer.eachDifference(a[from], b[to], Position.ROOT, extent, visit);
  }
  const moved = lacksItems ? undefined : numbersB[pairs.find(({ moved }) => moved)?.to ?? -1];
  if (moved) listing.add({ at: Position.ROOT, from: textA, to: textB, reordered: true, line: moved });
  return listing.items;
}
