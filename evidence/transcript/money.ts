import type { Claim } from '../claim.ts';
import type { Cell } from './blocks.ts';
import type { Transcript } from './transcript.ts';

export interface Amount {
  readonly number: number;
  /** In upper case, with `USD` for `$`; absent if none is given. */
  readonly currency: string | undefined;
  readonly written: string;
}

export interface Spending {
  readonly spent: readonly Claim<Amount>[];
  readonly caps: readonly Claim<Amount>[];
}

const AMOUNT =
  /^[~≈"']? ?(?<before>US\$|[$€£]|[A-Z]{3,4}\b)? ?(?<digits>\d{1,12}(?:[.,]\d{1,9}){0,4})(?: ?(?<after>[$€£¢]|[A-Z]{3,4}\b|cents?\b))?/;
/** A setting such as `…SPEND_CAP_USD=5`, or "spend cap: $5". */
const CAP = /spend(?:ing)?[ _-]cap(?:[ _-](?<currency>(?!was)[a-z]{3})\b)? ?(?:[=:]|of|is|was)? ?(?<rest>.{1,40})/i;
const SYMBOLS: Readonly<Record<string, string>> = { $: 'USD', US$: 'USD', '€': 'EUR', '£': 'GBP' };

function amountIn(text: string, unit?: string): Amount | undefined {
  const match = AMOUNT.exec(text);
  const { before, digits, after } = match?.groups ?? {};
  if (!match || !digits) return undefined;
  // A comma before three digits parts thousands; before one or two final digits it is a decimal mark.
  const decimal = /,\d{1,2}$/.test(digits) ? digits.replaceAll('.', '').replace(',', '.') : digits.replaceAll(',', '');
  const inCents = /^(?:¢|cent)/.test(after ?? '');
  const currency = inCents ? undefined : (before ?? after ?? unit)?.toUpperCase();
  const number = Number(decimal) / (inCents ? 100 : 1);
  return Number.isNaN(number)
    ? undefined
    : { number, currency: currency && (SYMBOLS[currency] ?? currency), written: match[0] };
}

function capIn(text: string): Amount | undefined {
  const { rest = '', currency } = CAP.exec(text)?.groups ?? {};
  return amountIn(rest, currency);
}

/** What the header says was spent, and every cap that it puts on that. */
export function readSpending({ file, header }: Transcript): Spending {
  const claim = (cell: Cell, value: Amount | undefined) => (value ? [{ value, place: file.place(cell.start) }] : []);
  return {
    spent: header.flatMap(({ label, cell }) =>
      /^(?:real )?(?:money )?spent$/.test(label) ? claim(cell, amountIn(cell.plain)) : [],
    ),
    caps: header.flatMap(({ label, cell }) =>
      claim(cell, /^spend(?:ing)? cap$/.test(label) ? amountIn(cell.plain) : capIn(cell.plain)),
    ),
  };
}
