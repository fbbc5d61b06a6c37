import { parseDollars } from '../../schema/dollars.ts';
import type { Payment } from '../../schema/generated/capture.ts';
import type { Capture } from '../../verifiers/core/steps/captures.ts';

/** In millionths of a dollar. A payment that was sent again counts once. */
interface Paid {
  /** Real money in an exact amount, to which the target answered with success. */
  readonly accepted: bigint;
  /** All real money that left the proxy, whatever the answer. */
  readonly sent: bigint;
  /** What left it on test networks. */
  readonly onTestNetworks: bigint;
}

export function paidIn(captures: readonly Capture[]): Paid {
  const total = (counts: (payment: Payment, status: number) => boolean): bigint => {
    const payments = captures.flatMap(({ record, status = 0 }) =>
      (record.payments ?? []).filter((payment) => payment.sent && counts(payment, status)),
    );
    const distinct = new Map(payments.map(({ digest, usd }) => [digest, parseDollars(usd)]));
    return [...distinct.values()].reduce((sum, amount) => sum + amount, 0n);
  };
  return {
    accepted: total(({ real, upto }, status) => real && !upto && status >= 200 && status < 300),
    sent: total(({ real }) => real),
    onTestNetworks: total(({ real }) => !real),
  };
}
