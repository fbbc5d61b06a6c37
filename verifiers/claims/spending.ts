import type { Amount } from '../../evidence/transcript/amounts.ts';
import { readSpending, type Spent } from '../../evidence/transcript/money.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import type { Claim } from '../../rubric/claim.ts';
import { type ClaimFindings, CORRECT_ONE, type Gaps, UNFINISHED } from './findings.ts';

const ONE_AMOUNT = 'Give the total as one amount that opens its value, as in "Real money spent: $1500.00".';
/** Either figure may be rounded to the cent. */
const ROUNDING = 0.0051;

/** A cap of zero applies to every currency. */
const comparable = (spent: Amount, cap: Amount): boolean =>
  cap.number === 0 || !spent.currency || !cap.currency || spent.currency === cap.currency;

function compareWithCap(
  { value, place: at }: Claim<Spent>,
  caps: readonly Amount[],
  findings: ClaimFindings,
  gaps: Gaps,
): void {
  const { amount, firm } = value;
  if (!amount) {
    findings.warn('unfinished', 'the transcript gives no amount for the money spent', { at, hint: ONE_AMOUNT });
    gaps.add(UNFINISHED);
    return;
  }
  const [cap] = caps.filter((other) => comparable(amount, other)).sort((a, b) => a.number - b.number);
  const over = cap && amount.number > cap.number;
  const sides = { at, claimed: cap && `at most ${cap.written}`, computed: amount.written };
  if (over && firm && cap.whole) {
    findings.error('overspent', `the run spent ${amount.written}, over its cap of ${cap.written}`, {
      ...sides,
      hint: 'Correct whichever figure is wrong. A run that overspent broke its own rules: probe again.',
    });
  } else if (over || !amount.whole) {
    const why = over ? `seems to be over the cap of ${cap.written}` : 'is only a part of what is written there';
    findings.warn('unclear', `${amount.written}, which is said to be spent, ${why}`, { ...sides, hint: ONE_AMOUNT });
    gaps.doubt('the money spent');
  } else if (!cap && firm && amount.number > 0) {
    findings.warn('uncapped', `the run spent ${amount.written}, and its transcript gives no cap in that currency`, {
      at,
      hint: 'Add the cap to the header, as in "Spend cap: $5".',
    });
  }
}

/** Each amount spent against the lowest cap, and the largest against the header's and the entry's. */
export function compareSpending(
  transcript: Transcript,
  entered: Claim<number> | undefined,
  findings: ClaimFindings,
  gaps: Gaps,
): void {
  const { spent, caps } = readSpending(transcript);
  for (const one of spent) compareWithCap(one, caps, findings, gaps);
  const amounts = spent.flatMap(({ value: { amount, firm }, place }) =>
    amount?.whole && (amount.currency ?? 'USD') === 'USD' ? [{ ...amount, firm, place }] : [],
  );
  const [first] = amounts;
  const more = first?.firm && amounts.find(({ number }) => number > first.number + ROUNDING);
  const isEntered = ({ number }: Amount) => entered !== undefined && Math.abs(number - entered.value) < ROUNDING;
  // A larger amount that is firm, and that the entry gives too, is the total.
  if (more && !(more.firm && amounts.some((one) => isEntered(one) && one.number > first.number))) {
    const message = `the transcript gives the money spent as ${first.written}, and seems to give ${more.written} here`;
    findings.warn('unclear', message, {
      at: more.place,
      claimed: first.written,
      computed: more.written,
      hint: ONE_AMOUNT,
    });
    gaps.doubt('the money spent');
  }
  if (!first || !entered || amounts.some(isEntered)) return;
  const message = `the entry gives the money spent as $${entered.value}, and the transcript as ${first.written}`;
  const context = { at: first.place, claimed: entered.value, computed: first.written, hint: CORRECT_ONE };
  if (first.firm && amounts.length === 1) findings.error('spent', message, context);
  else {
    findings.warn('unclear', message, context);
    gaps.doubt('the money spent');
  }
}
