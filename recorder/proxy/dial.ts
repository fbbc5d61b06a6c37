/** The proxy's only way out. */
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { BlockList, connect, isIP, type LookupFunction, type Socket } from 'node:net';
import {
  checkServerIdentity,
  connect as connectTls,
  createSecureContext,
  rootCertificates,
  type SecureContext,
  type TLSSocket,
} from 'node:tls';
import { causeOf, type Destination, Refusal, Unreachable } from './message.ts';

/** The blocks of IANA's special-purpose registries that lead to this machine or to a network of the operator's. */
const PRIVATE_BLOCKS = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.0.0.0/24'],
  ...['192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3'],
  ...['::/96', '64:ff9b:1::/48', 'fc00::/7', 'fe80::/10', 'fec0::/10', 'ff00::/8'],
];

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

const PRIVATE = new BlockList();
for (const [address = '', bits] of PRIVATE_BLOCKS.map((block) => block.split('/'))) {
  PRIVATE.addSubnet(address, Number(bits), familyOf(address));
}

/** An IPv4 address that is written as IPv6 counts too. */
export const isPrivateAddress = (address: string): boolean =>
  isIP(address) !== 0 && PRIVATE.check(address, familyOf(address));

/**
 * The time allowed to connect, and again for the TLS handshake. Once made, a connection may stay silent for any time.
 */
const CONNECT_MS = 60_000;
/** Node gives an address up when it tries the next, and its own quarter of a second is too short for a far host. */
const NEXT_ADDRESS_MS = 3000;

export interface DialOptions {
  /** Whether a private or loopback address may be dialled. */
  reachesPrivate(address: string, port: number): boolean;
  /** Certificates in PEM, to trust besides Node's own. */
  readonly upstreamCa?: string | undefined;
  readonly resolve?: (host: string) => Promise<readonly string[]>;
}

const resolveBySystem = async (host: string): Promise<string[]> =>
  (await lookup(host, { all: true })).map(({ address }) => address);

export class Dialer {
  readonly #options: DialOptions;
  readonly #open = new Set<Socket>();
  #trust: SecureContext | undefined;
  #closed = false;

  constructor(options: DialOptions) {
    this.#options = options;
  }

  /** A name is resolved once, so the addresses that were checked are those that are dialled. */
  async connect({ host, port }: Destination): Promise<Socket> {
    const { resolve = resolveBySystem, reachesPrivate } = this.#options;
    const found = await resolve(host).catch((error) => {
      throw new Unreachable(causeOf(error));
    });
    const usable = found.filter((address) => !isPrivateAddress(address) || reachesPrivate(address, port));
    if (usable.length === 0) {
      throw new Refusal(
        403,
        `it resolves to the private address ${found[0]}, which this proxy is not allowed to reach`,
      );
    }
    if (this.#closed) throw new Unreachable('the proxy has stopped');
    const addresses = usable.map((address) => ({ address, family: isIP(address) }));
    const checked: LookupFunction = (_host, _options, done) => process.nextTick(done, null, addresses);
    const choice = { lookup: checked, autoSelectFamily: true, autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_MS };
    return this.#ready(connect({ host, port, noDelay: true, ...choice }), 'connect', '');
  }

  /** Starts TLS on a connection, and verifies the server. No session is resumed, since that shows no certificate. */
  secure(socket: Socket, host: string, protocols: readonly string[]): Promise<TLSSocket> {
    const { upstreamCa } = this.#options;
    this.#trust ??= createSecureContext(upstreamCa ? { ca: [...rootCertificates, upstreamCa] } : {});
    const secured = connectTls({
      socket,
      ...(isIP(host) === 0 && { servername: host }),
      checkServerIdentity: (_name, certificate) => checkServerIdentity(host, certificate),
      // Set explicitly, so that no environment variable can turn it off.
      rejectUnauthorized: true,
      secureContext: this.#trust,
      ALPNProtocols: [...protocols],
    });
    return this.#ready(secured, 'secureConnect', 'TLS: ');
  }

  close(): void {
    this.#closed = true;
    for (const socket of this.#open) socket.destroy(new Error('the proxy has stopped'));
  }

  async #ready<T extends Socket>(socket: T, event: string, stage: string): Promise<T> {
    this.#open.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.#open.delete(socket));
    const timer = setTimeout(
      () => socket.destroy(new Error(`no answer in ${CONNECT_MS / 1000} s`)),
      CONNECT_MS,
    ).unref();
    try {
      await once(socket, event);
      return socket;
    } catch (error) {
      throw new Unreachable(stage + causeOf(error));
    } finally {
      clearTimeout(timer);
    }
  }
}
