import { paidIn } from '../../evidence/captures/payments.ts';
import type { Run } from '../../evidence/run.ts';
import type { Amount } from '../../evidence/transcript/amounts.ts';
import { readSpending } from '../../evidence/transcript/money.ts';
import { formatDollars } from '../../schema/dollars.ts';
import { listOf } from '../../schema/words.ts';
import type { ClaimFindings } from '../claims/findings.ts';

const dollars = (millionths: bigint): string => `$${formatDollars(millionths)}`;

/** Whether an amount is less than was paid, even if it was rounded. No payment rounds to nothing. */
function understates({ number, currency = 'USD', written }: Amount, paid: bigint): boolean {
  if (number === 0) return paid > 0n;
  const decimals = Math.max(2, /[.,](\d+)\D*$/.exec(written)?.[1]?.length ?? 0);
  return currency.includes('USD') && (number + 10 ** -decimals / 2) * 1e6 < Number(paid);
}

/**
 * Compares "Real money spent" with the captured payments. A higher stated amount is allowed, because there are other
 * ways to pay.
 */
export function compareWithPayments({ captures, transcript }: Run, findings: ClaimFindings): void {
  const tunnels = new Set([...captures.sessions.values()].flatMap((session) => session.tunnels));
  if (tunnels.size > 0)
    findings.detail(`the spend cap was not enforced, since the proxy did not read ${listOf([...tunnels])}`);
  const { accepted, sent, onTestNetworks } = paidIn(captures.exchanges);
  if (sent > 0n)
    findings.detail(`the proxy passed on payments of ${dollars(sent)}, of which ${dollars(accepted)} was accepted`);
  if (onTestNetworks > 0n)
    findings.detail(`payments of ${dollars(onTestNetworks)} were on test networks, and are not real money`);

  if (!transcript || sent === 0n) return;
  const stated = readSpending(transcript).spent.flatMap(({ value: { amount, firm }, place }) =>
    amount ? [{ amount, place, firm }] : [],
  );
  const [most] = stated.sort((a, b) => b.amount.number - a.amount.number);
  if (!most || !understates(most.amount, sent)) return;
  const said = `the transcript gives ${most.amount.written} as spent`;
  const context = { at: most.place, claimed: most.amount.written };
  if (most.firm && most.amount.whole && understates(most.amount, accepted)) {
    findings.error('paid', `${said}, but the target accepted captured payments of ${dollars(accepted)}`, {
      ...context,
      computed: dollars(accepted),
      hint: 'Give the sum of the payments, which the records under capture/ list.',
    });
  } else {
    findings.warn('paid', `${said}, but the target was sent payments that it could settle for ${dollars(sent)}`, {
      ...context,
      computed: `at most ${dollars(sent)}`,
      hint: "Check the wallet's history for what was taken.",
    });
  }
}
