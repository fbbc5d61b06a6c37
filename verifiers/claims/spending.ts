import { type Amount, readSpending } from '../../evidence/transcript/money.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import type { Place } from '../../schema/text.ts';
import { type ClaimFindings, UNFINISHED } from './findings.ts';

/** Nothing is nothing in any currency. */
const comparable = (spent: Amount, cap: Amount): boolean =>
  cap.number === 0 || !spent.currency || !cap.currency || spent.currency === cap.currency;

function holdToCap(amount: Amount, at: Place, caps: readonly Amount[], findings: ClaimFindings): void {
  const [cap] = caps.filter((other) => comparable(amount, other)).sort((a, b) => a.number - b.number);
  if (!cap) {
    findings.warn('uncapped', `the run spent ${amount.written}, and its transcript gives no cap in that currency`, {
      at,
      hint: 'Add a "Spend cap" row to the header.',
    });
  } else if (amount.number > cap.number) {
    findings.error('overspent', `the run spent ${amount.written}, over its cap of ${cap.written}`, {
      at,
      claimed: `at most ${cap.written}`,
      computed: amount.written,
      hint: 'Correct whichever figure is wrong. A run that overspent broke its own rules: probe again.',
    });
  }
}

/** The largest amount spent against the lowest cap. Returns why that is unfinished, if it is. */
export function compareSpending(transcript: Transcript, findings: ClaimFindings): string[] {
  const { spent, caps } = readSpending(transcript);
  const [most] = spent.toSorted((a, b) => (b.value?.number ?? 0) - (a.value?.number ?? 0));
  if (most?.value?.number) holdToCap(most.value, most.place, caps, findings);
  const unread = spent.find(({ value }) => value === undefined);
  if (!unread) return [];
  findings.warn('unfinished', 'the transcript gives no amount for the money spent', {
    at: unread.place,
    hint: 'Open the cell with the amount, such as $0.00.',
  });
  return [UNFINISHED];
}
