import { isWordy } from '../randomness.ts';
import { VENDORS, type Vendor } from './vendors.ts';

export interface Prefix {
  readonly text: string;
  readonly vendor: Vendor;
}

export const PREFIXES: readonly Prefix[] = VENDORS.flatMap((vendor) =>
  vendor[1].split(' ').map((text) => ({ text, vendor })),
);

const pairAt = (text: string, at: number): number => (text.charCodeAt(at) << 8) | text.charCodeAt(at + 1);
const BY_PAIR = new Map<number, Prefix[]>();
for (const prefix of PREFIXES) {
  const pair = pairAt(prefix.text, 0);
  BY_PAIR.set(pair, [...(BY_PAIR.get(pair) ?? []), prefix]);
}

/** The vendors' prefixes that stand at a position, in the table's order. */
export const vendorPrefixesAt = (text: string, at: number): Prefix[] =>
  BY_PAIR.get(pairAt(text, at))?.filter((prefix) => text.startsWith(prefix.text, at)) ?? [];

/** Short words in one letter case, each with its separator. A group of hex digits before a dash is no word. */
const WORD = /(?![\da-fA-F]{2,}-)([a-z]{2,10}|[A-Z]{2,6}|v(?=\d))\d{0,2}[_-]/y;
const LONGEST = 24;

/** The start of a token that says what kind it is, and that every token of that kind shares. */
export function publicPrefix(value: string): string {
  if (/^0x[\da-f*]/i.test(value)) return value.slice(0, 2);
  const listed = vendorPrefixesAt(value, 0).find(({ text }) => text.length > 3);
  if (listed) return listed.text;
  let end = 0;
  for (WORD.lastIndex = 0; WORD.lastIndex < LONGEST; end = WORD.lastIndex) {
    const word = WORD.exec(value)?.[1];
    if (!word || (word.length > 4 && !isWordy(word))) break;
  }
  return value.slice(0, end);
}
