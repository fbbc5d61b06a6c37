import { join } from 'node:path';
import { Option } from 'commander';
import type { Notarised } from '../../recorder/notary/relay.ts';
import { type ProxyFlags, readProxyFlags } from '../../recorder/proxy/settings.ts';
import { type Recorded, record } from '../../recorder/record.ts';
import { commandLine, statusOfSignal } from '../../recorder/shell.ts';
import { type HostTraffic, readLog, trafficOf } from '../../recorder/traffic.ts';
import { parseSlug } from '../../store/folder/slug.ts';
import { signingKeyFile } from '../../store/keys.ts';
import { locateStore } from '../../store/locate.ts';
import { type Define, examples, repeatable, type StoreOptions, storeOption } from '../command.ts';
import { print, warn } from '../output.ts';
import { parseDuration } from '../parsers.ts';
import { addProxyOptions, warnOfCap, warnOfFaults, warnOfPlan } from '../proxy-options.ts';
import { type Piece, paint } from '../render/text.ts';
import { renderNotarised, renderTraffic } from '../render/traffic.ts';
import { stopSignal } from '../signals.ts';

interface Options extends StoreOptions, ProxyFlags {
  readonly target: string;
  readonly output: string;
  readonly mode: Recorded['mode'];
  readonly env?: string[];
  readonly secretEnv?: string[];
  readonly read?: string[];
  readonly timeout?: number;
}

interface Result extends Omit<Recorded, 'proxy'> {
  readonly target: string;
  readonly folder: string;
  readonly traffic: readonly HostTraffic[];
  readonly refused: readonly string[];
  /** How many requests, under --capture. */
  readonly captured: number | undefined;
  readonly notarised: Notarised | undefined;
}

/** The status that timeout(1) uses. */
const TIMED_OUT = 124;

const HELP = `
The probe sees the system and the working folder, read-only, and may write to /tmp, $HOME and $PROBESEAL_RUN.
Recording into the same folder again adds a sandbox lifetime. Needs Linux and bubblewrap.
Exit status: the probe's; 124 after a time-out; 130 after Ctrl-C; 2 if it could not be run.
${examples(
  'probeseal record --target acme --allow api.acme.test --capture -o runs/acme -- sh probe.sh',
  'probeseal record --target acme --allow api.acme.test:443 --secret-env WALLET_KEY --timeout 5m -o runs/acme -- ./probe',
)}`;

function render({ lifetime, folder, up, end, log, traffic, captured, notarised }: Result): Piece[] {
  const seconds = ((Date.parse(end.down) - Date.parse(up)) / 1000).toFixed(1);
  const ending = { exit: 'exited', timeout: 'timed out', interrupt: 'was interrupted', lost: 'was lost' }[end.cause];
  return [
    '',
    `Recorded lifetime ${lifetime} in ${folder}: the probe ${ending} after ${seconds} s, with status ${end.exit}.`,
    paint('dim', `The proxy's log is ${join(folder, log)}. Next: ${commandLine(['probeseal', 'draft', folder])}`),
    ...renderTraffic(traffic, captured),
    ...renderNotarised(notarised),
  ];
}

async function run(command: string[], options: Options): Promise<void> {
  const { target, output: folder } = options;
  const interrupted = stopSignal();
  const settings = readProxyFlags(options);
  warnOfCap(options);
  warnOfPlan(options, settings);
  const { proxy, ...recorded } = await record({
    ...options,
    ...settings,
    folder,
    command,
    credentials: settings.capture?.credentials ?? [],
    env: options.env ?? [],
    secretEnv: options.secretEnv ?? [],
    read: options.read ?? [],
    secret: [locateStore(options.store), signingKeyFile()].flatMap((path) => path || []),
    timeoutMs: options.timeout,
    stdout: options.json ? 2 : 1,
    interrupted,
    warn,
  });
  const { cause, exit, discarded } = recorded.end;
  for (const { path, reason } of discarded) warn(`the probe's ${path} was not kept: ${reason}`);
  const traffic = trafficOf(await readLog(join(folder, recorded.log)));
  const refused = traffic.filter(({ blocked }) => blocked > 0).map(({ destination }) => destination);
  const captured = options.capture ? proxy.exchanges : undefined;
  warnOfFaults(proxy);
  const { notarised, failure } = proxy;
  if (failure) throw failure;
  print(options, { target, folder, ...recorded, traffic, refused, captured, notarised }, render);
  if (cause === 'interrupt') process.exitCode = statusOfSignal(await interrupted);
  else process.exitCode = cause === 'timeout' ? TIMED_OUT : (exit ?? undefined);
}

export const define: Define = (command) => {
  command
    .usage('--target <slug> --allow <host[:port]> -o <dir> [options] -- <command...>')
    .argument('<command...>', 'the probe and its arguments')
    .requiredOption('--target <slug>', "the target's short name in the index", parseSlug);
  addProxyOptions(command)
    .addOption(new Option('--mode <mode>', 'the kind of probe').choices(['gate', 'e2e']).default('e2e'))
    .option('--env <name>', 'pass this variable to the probe (repeatable)', repeatable)
    .option(
      '--secret-env <name>',
      'pass this variable, and have draft and archive mask its value (repeatable)',
      repeatable,
    )
    .option('--read <path>', 'show the probe this file or folder too, read-only (repeatable)', repeatable)
    .option('--timeout <time>', 'end the probe after this long, such as 90s or 5m', parseDuration)
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(run);
};
