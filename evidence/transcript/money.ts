import type { Claim } from '../../rubric/claim.ts';
import { isQuoted, readPassages } from './passages.ts';
import { plainText } from './read-blocks.ts';
import type { Transcript } from './transcript.ts';

export interface Amount {
  readonly number: number;
  /** In upper case, with `USD` for `$`; absent if none is given. */
  readonly currency: string | undefined;
  readonly written: string;
}

interface Spending {
  /** With no value where the row gives no amount. */
  readonly spent: readonly Claim<Amount | undefined>[];
  readonly caps: readonly Amount[];
}

const AMOUNT =
  /^(?:[~≈"']|[Aa]bout|[Aa]pprox\.?)? ?(?<before>US\$|[$€£]|[A-Z]{3,4}\b)? ?(?<digits>\d{1,12}(?:[.,]\d{1,9}){0,4})(?: ?(?<after>[$€£¢]|[A-Z]{3,4}\b|cents?\b))?/;
/** A setting such as `…SPEND_CAP_USD=5`, or "spend cap: $5". */
const CAP = /spend(?:ing)?[ _-]cap(?:[ _-](?<currency>(?!was)[a-z]{3})\b)? ?(?:[=:]|of|is|was)? ?(?<rest>.{1,40})/i;
/** Targets have spend caps too. The run's own opens its sentence, is a setting, or follows a word for the run. */
const OWN_CAP = /(?:\b(?:The|[Oo]ur) |_)(?:spend|SPEND)$|Spend$|\b(?:run|ran|probe)\b[^.;]{0,40}spend$/;
const OTHER_CAP = /\b(?:would|could|if|previous|earlier|last|default|per|keys?|accounts?|plans?|their|its)\b/i;
const SENTENCE_END = /[.!?]\s/;
const MOST_CAPS = 20;
const PLAY_MONEY = /^(?:sandbox|test|play|simulated)\b/;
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

const NOTHING: Amount = { number: 0, currency: undefined, written: 'nothing' };

const spentIn = (text: string): Amount | undefined =>
  amountIn(text) ?? (/^(?:none|no|nil|nothing|zero|free|n\/a)\b/i.test(text) ? NOTHING : undefined);

function capIn(label: string, text: string): Amount | undefined {
  if (/^spend(?:ing)? cap$/.test(label)) return amountIn(text);
  const { rest = '', currency } = CAP.exec(text)?.groups ?? {};
  return amountIn(rest, currency);
}

/** The highest cap that the prose puts on this run, since a cap may have been raised. */
function capInProse(transcript: Transcript): Amount[] {
  const caps = readPassages(transcript.blocks).flatMap(({ text, start }) =>
    [...text.matchAll(/spend(?=(?:ing)?[\s_-]cap)/gi)].slice(0, MOST_CAPS).flatMap(({ 0: word, index }) => {
      const lead = plainText(
        text
          .slice(Math.max(0, index - 80), index + word.length)
          .split(SENTENCE_END)
          .at(-1) ?? '',
      );
      const rest = plainText(text.slice(index, index + 100).split(SENTENCE_END, 1)[0] ?? '');
      const own = OWN_CAP.test(lead) && !OTHER_CAP.test(`${lead} ${rest}`) && !isQuoted(transcript, start + index);
      return (own && capIn('', rest)) || [];
    }),
  );
  return caps.sort((a, b) => b.number - a.number).slice(0, 1);
}

/** What the header says was spent, and every cap that it puts on that or, failing any, the one in the prose. */
export function readSpending(transcript: Transcript): Spending {
  const { file, header } = transcript;
  const caps = header.flatMap(({ label, cell }) => capIn(label, cell.plain) ?? []);
  return {
    spent: header
      .filter(({ label, remark }) => /^(?:real )?(?:money )?spent$/.test(label) && !PLAY_MONEY.test(remark))
      .map(({ cell }) => ({ value: spentIn(cell.plain), place: file.place(cell.start) })),
    caps: caps.length > 0 ? caps : capInProse(transcript),
  };
}
