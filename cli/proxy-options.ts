/** What `record` and `proxy` share: the proxy's flags, and the warnings about them. */
import { type Command, Option } from 'commander';
import type { ProxySummary } from '../recorder/proxy/proxy.ts';
import type { ProxyFlags, ProxySettings } from '../recorder/proxy/settings.ts';
import { messageOf } from '../schema/errors.ts';
import { repeatable } from './command.ts';
import { warn } from './output.ts';
import { parseSpendCap } from './parsers.ts';

export const addProxyOptions = (command: Command): Command =>
  command
    .requiredOption(
      '--allow <host[:port]>',
      'a whole host name to let through, on one port or any (repeatable)',
      repeatable,
    )
    .requiredOption('-o, --output <dir>', "the run's folder")
    .option('--capture', 'read TLS, and keep every request and answer under capture/')
    .option('--upstream-ca <file>', "trust this certificate authority too, for the target's certificate")
    .option('--tunnel <host[:port]>', 'do not capture this host (repeatable)', repeatable)
    .option(
      '--credential <name@host>',
      'send this variable to this host alone, and give the probe a stand-in (repeatable)',
      repeatable,
    )
    .option('--spend-cap <usd>', 'the most to pay by x402 and MPP; enforced only with --capture', parseSpendCap, '0')
    .addOption(
      new Option('--notary <url>', 'have this notary capture and sign; its token is $PROBESEAL_NOTARY_TOKEN').implies({
        capture: true,
      }),
    )
    .option('--notary-key <file>', "the notary's public key")
    .option('--rubric <file>', 'commit to this rubric before the probe runs; the notary signs its digest')
    .option('--task-from <entry>', "commit to this entry's pass_when in the same way")
    .option('--profile <file>', 'commit to this profile (default with --rubric or --task-from: the nearest one)');

export function warnOfCap({
  capture,
  tunnel = [],
  spendCap,
}: {
  capture?: boolean;
  tunnel?: readonly string[];
  spendCap: string;
}): void {
  if (tunnel.length > 0) warn('the spend cap is not enforced on a host that is tunnelled');
  else if (!capture && Number(spendCap) > 0) warn('without --capture, the spend cap is not enforced');
}

export function warnOfPlan({ taskFrom }: ProxyFlags, { notary }: ProxySettings): void {
  if (taskFrom && !notary?.plan.task) warn(`${taskFrom} has no pass_when, so the notary signs no task`);
}

export function warnOfFaults({ faults }: ProxySummary): void {
  for (const fault of faults) warn(`the proxy could not write all of its evidence: ${messageOf(fault)}`);
}
