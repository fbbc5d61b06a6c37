import { isWordy } from '../randomness.ts';
import { VENDORS, type Vendor } from './vendors.ts';

export interface Prefix {
  readonly text: string;
  readonly vendor: Vendor;
}

const pairAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 127) << 7) | (text.charCodeAt(at + 1) & 127);

const BY_FIRST_PAIR = new Map<number, Prefix[]>();
for (const vendor of VENDORS) {
  for (const text of vendor[1].split(' ')) {
    BY_FIRST_PAIR.set(pairAt(text, 0), [...(BY_FIRST_PAIR.get(pairAt(text, 0)) ?? []), { text, vendor }]);
  }
}

/** The vendors' prefixes that stand at a position, in the table's order. */
export const vendorPrefixesAt = (text: string, at: number): Prefix[] | undefined =>
  BY_FIRST_PAIR.get(pairAt(text, at))?.filter((prefix) => text.startsWith(prefix.text, at));

/** Short lower-case words, each with its separator. A group of hex digits before a dash is no word. */
const WORD = /(?![\da-f]{2,}-)([a-z]{2,10})\d{0,2}[_-]/y;
const LONGEST = 24;

/** The start of a token that says what kind it is, and that every token of that kind shares. */
export function publicPrefix(value: string): string {
  if (/^0x[\da-f*]/i.test(value)) return value.slice(0, 2);
  let end = vendorPrefixesAt(value, 0)?.find(({ text }) => text.length > 3)?.text.length ?? 0;
  if (end > 0) return value.slice(0, end);
  for (WORD.lastIndex = 0; WORD.lastIndex < LONGEST; end = WORD.lastIndex) {
    const word = WORD.exec(value)?.[1];
    if (!word || (word.length > 4 && !isWordy(word))) break;
  }
  return value.slice(0, end);
}
