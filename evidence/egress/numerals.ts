// Small numbers, in digits or in English words.

const UNITS = [
  ...'zero one two three four five six seven eight nine ten'.split(' '),
  ...'eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' '),
];
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const WORTH = new Map([
  ...UNITS.map((word, index) => [word, index] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
  ['single', 1],
]);

/** The source of a pattern, with no group that captures. */
export const NUMERAL = [
  String.raw`\d{1,3}(?:,\d{3}){1,2}|\d{1,7}`,
  `(?:${TENS.join('|')})(?:[ -](?:${UNITS.slice(1, 10).join('|')}))?`,
  ...UNITS.toReversed(),
  'nothing|none|no|a single',
].join('|');

export function numberOf(numeral: string): number {
  if (/\d/.test(numeral)) return Number(numeral.replaceAll(',', ''));
  const words = numeral.toLowerCase().split(/[ -]/);
  return words.reduce((sum, word) => sum + (WORTH.get(word) ?? 0), 0);
}
