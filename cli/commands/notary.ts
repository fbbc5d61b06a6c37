import { Option } from 'commander';
import type { ProbeAccount } from '../../recorder/notary/probe.ts';
import { requireToken } from '../../recorder/notary/protocol.ts';
import { startNotary } from '../../recorder/notary/server.ts';
import { readCertificates } from '../../recorder/proxy/settings.ts';
import { messageOf, ProbesealError } from '../../schema/errors.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import { describeNumbers } from '../../schema/notary.ts';
import { readKeyFile, requireSigningKey } from '../../store/keys.ts';
import { type Define, examples, type JsonOption, signOption } from '../command.ts';
import { print, printNotes, warn } from '../output.ts';
import { parseCount, parseDuration } from '../parsers.ts';
import { stopSignal } from '../signals.ts';

interface Options extends JsonOption {
  readonly sign?: string;
  readonly listen: string;
  readonly state: string;
  readonly allowPrivate?: boolean;
  readonly upstreamCa?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly maxProbes: number;
  readonly maxTime: number;
  readonly maxMib: number;
}

const HELP = `
It runs until Ctrl-C or SIGTERM, and serves whoever has the token in $PROBESEAL_NOTARY_TOKEN.
It sees every secret that a probe sends, and keeps none once it has signed.
It prints a line for each probe on stderr, with the numbers that the probe took.
${examples(
  'probeseal notary --sign notary.key --listen 127.0.0.1:7443 --state notary-state',
  'probeseal notary --sign notary.key --listen 0.0.0.0:7443 --state /var/lib/notary --tls-cert chain.pem --tls-key key.pem',
)}`;

function readTls({ tlsCert, tlsKey }: Options) {
  const read = (path: string, flag: string) => Buffer.from(readKeyFile(path, flag).bytes);
  if (tlsCert && tlsKey) return { cert: read(tlsCert, '--tls-cert'), key: read(tlsKey, '--tls-key') };
  if (!tlsCert && !tlsKey) return undefined;
  throw new ProbesealError('usage', '--tls-cert and --tls-key go together', { hint: 'Give both, in PEM.' });
}

function renderAccount({ started, target, numbers, isSigned, stopped }: ProbeAccount): string {
  const probe = `${isSigned ? 'signed' : 'abandoned'} ${target ?? 'a probe'}: ${describeNumbers(numbers)}`;
  return `${started} ${probe}${stopped ? `; ${stopped}` : ''}`;
}

async function run(options: Options): Promise<void> {
  const stopped = stopSignal();
  const key = requireSigningKey(options.sign, 'a notary');
  const { address, close } = await startNotary({
    key,
    token: requireToken(),
    listen: options.listen,
    stateFolder: options.state,
    tls: readTls(options),
    allowPrivate: options.allowPrivate ?? false,
    upstreamCa: options.upstreamCa === undefined ? undefined : readCertificates(options.upstreamCa),
    maxProbes: options.maxProbes,
    maxMs: options.maxTime,
    maxBytes: options.maxMib * 2 ** 20,
    onProbe: (account) => printNotes([renderAccount(account)]),
    onFault: (error) => warn(messageOf(error)),
  });
  const signer = fingerprintOf(key.publicKey);
  print(options, { address, signer }, () => [`Listening on ${address}`, `Signing as ${signer}`]);
  await stopped;
  await close();
}

export const define: Define = (command) => {
  command
    .usage('--sign <key> --listen <address> --state <dir> [options]')
    .addOption(signOption())
    .requiredOption('--listen <address>', 'HOST:PORT, or a port on loopback; 0 is any free one')
    .requiredOption('--state <dir>', "where to keep each host's count; keep it for as long as the key")
    .option('--tls-cert <file>', 'the certificate chain to serve TLS with; needed on any address but loopback')
    .option('--tls-key <file>', "that certificate's private key")
    .option('--allow-private', 'let probes reach private and loopback addresses')
    .option('--upstream-ca <file>', "trust this certificate authority too, for a target's certificate")
    .option('--max-probes <count>', 'the most probes at once', parseCount, 50)
    .addOption(new Option('--max-time <time>', 'the longest probe').argParser(parseDuration).default(3_600_000, '1h'))
    .option('--max-mib <count>', "the most of one probe's traffic, in MiB", parseCount, 256)
    .addHelpText('after', HELP)
    .action(run);
};
