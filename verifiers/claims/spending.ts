import { type Amount, readSpending } from '../../evidence/transcript/money.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import type { ClaimFindings } from './findings.ts';

/** Nothing is nothing in any currency. */
const comparable = (spent: Amount, cap: Amount): boolean =>
  cap.number === 0 || !spent.currency || !cap.currency || spent.currency === cap.currency;

export function compareSpending(transcript: Transcript, findings: ClaimFindings): void {
  const { spent, caps } = readSpending(transcript);
  const [most] = spent.toSorted((a, b) => b.value.number - a.value.number);
  if (!most || most.value.number === 0) return;
  const { value: amount, place: at } = most;
  const [cap] = caps
    .map(({ value }) => value)
    .filter((cap) => comparable(amount, cap))
    .sort((a, b) => a.number - b.number);
  if (!cap) {
    findings.warn('uncapped', `the run spent ${amount.written}, and its header gives no cap in that currency`, {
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
