/** The notary: the capturing proxy, run for others, which signs what it captured. */
import { createSecureServer, createServer, type ServerHttp2Session } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import { messageOf, ProbesealError } from '../../schema/errors.ts';
import { plural } from '../../schema/words.ts';
import { listenOn } from '../listen.ts';
import { Refusal } from '../proxy/message.ts';
import { type NotaryService, OperatorConnection } from './operator-connection.ts';
import { Probe, type ProbeAccount, type ProbeOptions } from './probe.ts';
import { isLoopback } from './protocol.ts';
import { NotaryState } from './state.ts';
import { WaitingRoom } from './waiting.ts';

interface NotaryOptions extends ProbeOptions, Pick<NotaryService, 'token' | 'onFault'> {
  readonly listen: string;
  readonly stateFolder: string;
  /** In PEM. */
  readonly tls: { readonly cert: Buffer; readonly key: Buffer } | undefined;
  readonly maxProbes: number;
  readonly timeouts?: NotaryService['timeouts'];
  /** Called for each probe once its files have been removed. */
  onProbe(account: ProbeAccount): void;
}

interface Notary {
  readonly address: string;
  /** Abandons the probes that are under way. */
  close(): Promise<void>;
}

const TIMEOUTS = { beginMs: 30_000, fetchMs: 600_000 };
/** The most connections without a probe: those that are about to begin one, or to be told that there is no room. */
const MOST_WAITING = 256;
const KEEP_ALIVE_MS = 30_000;
/** A stream is one of the probe's connections. The memory, in MB, is for the writes that they have pending. */
const SESSION = { settings: { maxConcurrentStreams: 256 }, maxSessionMemory: 64 };

function httpServer({ tls, timeouts = TIMEOUTS }: NotaryOptions) {
  try {
    return tls ? createSecureServer({ ...SESSION, ...tls, handshakeTimeout: timeouts.beginMs }) : createServer(SESSION);
  } catch (cause) {
    throw new ProbesealError('invalid', `--tls-cert and --tls-key cannot serve TLS (${messageOf(cause)})`, {
      hint: 'Give a certificate chain and its unencrypted private key, both in PEM.',
      cause,
    });
  }
}

/** Admits probes up to the limit. Masking takes much memory, so only one probe is masked at a time. */
function serviceOf(options: NotaryOptions, state: NotaryState): NotaryService & { close(): Promise<unknown> } {
  const { token, key, maxProbes, onFault, onProbe, timeouts = TIMEOUTS } = options;
  const probes = new Set<Probe>();
  let turn: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = turn.then(work);
    turn = done.catch(() => {});
    return done;
  }
  const release = (probe: Probe) =>
    probe
      .discard()
      .catch(onFault)
      .then(() => probes.delete(probe) && onProbe(probe.account));
  return {
    token,
    key,
    timeouts,
    onFault,
    release,
    begin(request, authority) {
      if (probes.size >= maxProbes)
        throw new Refusal(503, `it is at its limit of ${plural(maxProbes, 'probe')} at once`);
      const probe = new Probe(request, { ...options, state, authority, inTurn });
      probes.add(probe);
      return probe;
    },
    close: () => Promise.all([...probes].map(release)),
  };
}

/** If this throws, nothing was served. */
export async function startNotary(options: NotaryOptions): Promise<Notary> {
  const http = httpServer(options);
  const listener = await listenOn(options.listen);
  const { address, port } = listener.address() as AddressInfo;
  let state: NotaryState;
  try {
    if (!options.tls && !isLoopback(address)) {
      throw new ProbesealError('usage', `a notary on ${options.listen} must serve TLS, since it is sent secrets`, {
        hint: 'Give --tls-cert and --tls-key, or listen on 127.0.0.1.',
      });
    }
    state = new NotaryState(options.stateFolder);
  } catch (error) {
    listener.close();
    throw error;
  }
  const service = serviceOf(options, state);
  const [sockets, waiting] = [new Set<Socket>(), new WaitingRoom(MOST_WAITING)];
  http.on(
    'session',
    (session: ServerHttp2Session) => new OperatorConnection(session, service, () => waiting.leave(session.socket)),
  );
  listener.on('error', options.onFault).on('connection', (socket) => {
    sockets.add(socket.setKeepAlive(true, KEEP_ALIVE_MS).on('close', () => sockets.delete(socket)));
    waiting.enter(socket);
    http.emit('connection', socket);
  });
  return {
    address: `${options.tls ? 'https' : 'http'}://${formatEndpoint({ host: address, port })}`,
    async close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
      await service.close();
      state.close();
    },
  };
}
