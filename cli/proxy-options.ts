/** What `record` and `proxy` share: the proxy's flags, and the account of its traffic. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Notarised } from '../recorder/notary/relay.ts';
import type { ProxySummary } from '../recorder/proxy/proxy.ts';
import type { ProxyFlags, ProxySettings } from '../recorder/proxy/settings.ts';
import type { Traffic } from '../recorder/traffic.ts';
import { messageOf } from '../schema/errors.ts';
import { describeNumbers } from '../schema/notary.ts';
import { plural } from '../schema/words.ts';
import { repeatable } from './command.ts';
import { millisecondsIn } from './duration.ts';
import { printNotes } from './output.ts';
import { type Piece, paint, table, warning } from './render/text.ts';

function parseDollars(text: string): string {
  if (/^\d{1,9}(?:\.\d{1,6})?$/.test(text)) return text;
  throw new InvalidArgumentError('Give US dollars as a number, such as 0 or 2.50.');
}

export function parseDuration(text: string): number {
  const ms = millisecondsIn(text, 's');
  if (ms > 0 && ms < 2 ** 31) return ms;
  throw new InvalidArgumentError('Give a time such as 90, 90s, 5m or 1h, of under 24 days.');
}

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
    .option('--spend-cap <usd>', 'the most to pay by x402 and MPP; enforced only with --capture', parseDollars, '0')
    .addOption(
      new Option('--notary <url>', 'have this notary capture and sign; its token is $PROBESEAL_NOTARY_TOKEN').implies({
        capture: true,
      }),
    )
    .option('--notary-key <file>', "the notary's public key")
    .option('--rubric <file>', 'have the notary fix this rubric before the probe runs')
    .option('--task-from <entry>', "have the notary fix this entry's pass_when")
    .option('--profile <file>', 'have the notary fix this profile (default, with either of those: the nearest)');

export const warn = (message: string): void => printNotes([warning(message)]);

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
  if (taskFrom && !notary?.plan.task) warn(`${taskFrom} has no pass_when, so the notary fixes no task`);
}

export function renderNotarised(notarised: Notarised | undefined): Piece[] {
  return notarised ? [`Signed by the notary in ${notarised.statement}: ${describeNumbers(notarised.numbers)}.`] : [];
}

export function warnOfFaults({ faults }: ProxySummary): void {
  for (const fault of faults) warn(`the proxy's evidence is not whole: ${messageOf(fault)}`);
}

export const refusedIn = (traffic: readonly Traffic[]): string[] =>
  traffic.filter(({ blocked }) => blocked > 0).map(({ destination }) => destination);

export function renderTraffic(traffic: readonly Traffic[], captured: number | undefined): Piece[] {
  const list = (title: Piece, outcome: 'allowed' | 'failed' | 'blocked'): Piece[] => {
    const rows = traffic.filter((row) => row[outcome] > 0);
    const cells = rows.map((row) => [row.destination, plural(row[outcome], 'connection')]);
    return rows.length > 0 ? [title, ...table(cells, '  ')] : [];
  };
  const refused = list(paint('yellow', 'Refused:'), 'blocked');
  return [
    ...(captured === undefined ? [] : [`Captured: ${plural(captured, 'request')}.`]),
    ...list('Reached:', 'allowed'),
    ...list('Allowed, but not reachable (the log says why):', 'failed'),
    ...(refused.length > 0 ? refused : ['Refused: no host.']),
  ];
}
