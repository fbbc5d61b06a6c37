// Amounts of money as people write them.

export interface Amount {
  readonly number: number;
  /** In upper case, with `USD` for `$` and for the coins that stand for it; absent if none is given. */
  readonly currency: string | undefined;
  readonly written: string;
  /** False if the words go on to add to it or multiply it, so that `number` is only the least that it can be. */
  readonly whole: boolean;
}

const CURRENCY = '[$€£¥]|(?!(?:HTTP|TODO|POST|GET|API|UTC)\\b)[A-Z]{3,4}\\b';
const DIGITS = String.raw`\d{1,3}(?:[ '’\u202f]\d{3}){1,3}(?!\d)(?:[.,]\d{1,9})?|\d{1,12}(?:[.,]\d{1,18}){0,4}|\.\d{1,9}`;
const AMOUNT = String.raw`(?:US(?=\$))?(?<before>${CURRENCY})? ?(?<digits>${DIGITS})(?: ?(?<after>¢|(?:${CURRENCY})(?!\d)|(?:cent|dollar|euro)s?\b))?`;
const OPENING = new RegExp(String.raw`^(?:[~≈"'\s]|[Aa]bout|[Aa]pprox\.?|[Ee]xactly)*${AMOUNT}`);
const ANYWHERE = new RegExp(String.raw`(?<![\w.])${AMOUNT}`, 'g');
const CURRENCIES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(['$', 'USDC', 'USDT', 'DOLLAR'].map((name) => [name, 'USD'])),
  ...{ '€': 'EUR', EURO: 'EUR', '£': 'GBP', '¥': 'JPY' },
};

/** Straight after the number: more digits, a suffix such as "k", a range or a factor. */
const GOES_ON =
  /^(?:[\w+]|[ ,'’_]\d| ?[–-]\W?\d| (?:k|m|bn|grand|hundred|thousand|million|to \W?\d)\b| ?[×x*] ?\d|(?:\/| per )[a-z]| each\b| or more)/i;
/** Later in the sentence: another amount that is joined to it. */
const IS_ADDED =
  /\+|\b(?:plus|times)\b|(?:\b(?:and|then|also|another|further)|[,;&]) (?:an? )?(?:[$€£¥]\d|\d[\d.,]* ?(?:[A-Z]{3}|cents))(?![\d.,]* (?:cap|budget|limit|left|remain))/;
export const PLAY_MONEY = /\b(?:sandbox|test(?:net)?|play|simulated|fake|trial|free|credits?)\b/i;
const NOTHING = /^(?:none|no|nil|nothing|zero|free|n\/a)\b/i;

function amountOf({ 0: written, groups = {} }: RegExpExecArray, rest: string, unit?: string): Amount | undefined {
  const { before, digits = '', after } = groups;
  // A comma before exactly three digits separates thousands, unless the number starts with 0. Any other comma is a
  // decimal mark.
  const isDecimalComma = /,(?:\d{1,2}|\d{4,})$|^0,/.test(digits);
  const decimal = isDecimalComma ? digits.replaceAll('.', '').replace(',', '.') : digits.replaceAll(',', '');
  const inCents = /^(?:¢|cent)/.test(after ?? '');
  const currency = inCents ? undefined : (before ?? after?.replace(/s$/, '') ?? unit)?.toUpperCase();
  const number = Number(decimal.replace(/[^\d.]/g, '')) / (inCents ? 100 : 1);
  const [sentence = ''] = rest.replace(/\((?!\+|plus)[^()]*\)/g, '').split(/\.\s|\s[—–]\s/, 1);
  const isAdded = IS_ADDED.test(sentence);
  // Zero stays zero when it is multiplied, and "$0, and $5 of test credit" is still zero.
  const whole = number === 0 ? !isAdded || PLAY_MONEY.test(sentence) : !isAdded && !GOES_ON.test(rest);
  const countsOther =
    number > 0 && !before && !after && !unit && /^ [a-z]/.test(rest) && !/^ (?:of|against|under)\b/.test(rest);
  if (Number.isNaN(number) || countsOther) return undefined;
  return { number, currency: currency && (CURRENCIES[currency] ?? currency), written: written.trim(), whole };
}

/** The amount that `words` open with or, if they add it up, what they say that it comes to. `unit` is for a bare number. */
export function readAmount(words: string, unit?: string): Amount | undefined {
  if (NOTHING.test(words)) return { number: 0, currency: undefined, written: 'nothing', whole: true };
  const match = OPENING.exec(words);
  const amount = match ? amountOf(match, words.slice(match[0].length), unit) : undefined;
  const total = amount && !amount.whole ? /^[^=]*= ?([^=]+)$/.exec(words)?.[1] : undefined;
  return (total && readAmount(total, unit)) || amount;
}

/** Each amount with a currency in `words`, and the words on either side of it. */
export const amountsIn = (words: string): { amount: Amount; before: string; after: string }[] =>
  [...words.matchAll(ANYWHERE)].flatMap((match) => {
    const before = words.slice(0, match.index);
    const after = words.slice(match.index + match[0].length);
    const amount = (match.groups?.before ?? match.groups?.after) ? amountOf(match, after) : undefined;
    const isBound = /\b(?:over|more than|at least|above) $|[>≥] ?$|\d ?[×x*] ?$/i.test(before);
    return amount ? [{ amount: isBound ? { ...amount, whole: false } : amount, before, after }] : [];
  });
