import { type ProxyFlags, readProxyFlags } from '../../recorder/proxy/settings.ts';
import { type Sidecar, startSidecar } from '../../recorder/sidecar.ts';
import { readLog, trafficOf } from '../../recorder/traffic.ts';
import { IGNORED_PROXY_HINT } from '../../recorder/variables.ts';
import { parseSlug } from '../../store/folder/slug.ts';
import { type Define, examples, type JsonOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { exitForError, printError } from '../failure.ts';
import { print, printNotes, warn } from '../output.ts';
import { addProxyOptions, warnOfCap, warnOfFaults, warnOfPlan } from '../proxy-options.ts';
import type { Piece } from '../render/text.ts';
import { renderNotarised, renderTraffic } from '../render/traffic.ts';
import { stopSignal } from '../signals.ts';

interface Options extends ProxyFlags, JsonOption {
  readonly output: string;
  readonly listen?: string;
  readonly caDir?: string;
}

const HELP = `
It runs until Ctrl-C or SIGTERM. Keep the run's folder out of the probe's reach, and give the probe no other way out.
A name that resolves to a private or loopback address is refused, unless that address is allowed too.
${examples(
  'probeseal proxy --allow api.acme.test:443 -o runs/acme',
  'probeseal proxy --allow api.acme.test --capture --credential API_KEY@api.acme.test --listen 0.0.0.0:3128 -o /run',
)}`;

const render = ({ address, log, ca, env }: Omit<Sidecar, 'close' | 'ended'>): Piece[] => [
  `Listening on ${address}`,
  ...(ca ? [`CA certificate: ${ca}`] : []),
  `Log: ${log}`,
  'Give the probe these variables:',
  ...Object.entries(env).map(([name, value]) => `  ${name}=${value}`),
];

async function run(options: Options): Promise<void> {
  const stopped = stopSignal();
  const place = { folder: options.output, listen: options.listen, caFolder: options.caDir };
  const settings = readProxyFlags(options);
  const { close, ended = stopped, ...sidecar } = await startSidecar({ ...settings, ...place });
  warnOfCap(options);
  warnOfPlan(options, settings);
  print(options, sidecar, render);
  await Promise.race([stopped, ended]);
  const summary = await close();
  printNotes(renderTraffic(trafficOf(await readLog(sidecar.log)), options.capture ? summary.exchanges : undefined));
  printNotes(renderNotarised(summary.notarised));
  if (summary.failure) {
    // Printed and not thrown, because under --json stdout may hold only one document, and already has it.
    printError(summary.failure);
    process.exitCode = exitForError(summary.failure);
    return;
  }
  if (summary.requests === 0) warn(`no request came. ${IGNORED_PROXY_HINT}`);
  warnOfFaults(summary);
  if (summary.faults.length > 0) process.exitCode = EXIT.couldNotRun;
}

export const define: Define = (command) => {
  addProxyOptions(command)
    .usage('--allow <host[:port]> -o <dir> [options]')
    .option('--target <slug>', "the target's short name in the index, for a notary to sign", parseSlug)
    .option('--listen <address>', 'HOST:PORT, or a port on loopback (default: any free port there)')
    .option('--ca-dir <dir>', "write the CA's certificate here, for the probe to read (default: the run's folder)")
    .addHelpText('after', HELP)
    .action(run);
};
