import { X509Certificate } from 'node:crypto';
import { type ClientHttp2Session, connect } from 'node:http2';
import type { Socket } from 'node:net';
import { type DetailedPeerCertificate, TLSSocket } from 'node:tls';
import type { CapturedServer } from '../../schema/generated/capture.ts';
import type { Dialer } from './dial.ts';
import type { LoggedRequest } from './log.ts';
import type { Answer, Destination, Request } from './message.ts';
import { urlOf } from './target.ts';
import { sendHttp1, sendHttp2 } from './upstream.ts';

interface Connection {
  readonly socket: Socket;
  readonly server: CapturedServer;
  /** Present if it speaks HTTP/2. */
  readonly session: ClientHttp2Session | undefined;
  /** It has been idle, so the server may be closing it at this moment. */
  idled?: boolean;
}

/** What a stream may have in flight. More would speed a far download, and cost memory for each slow client. */
const WINDOW = 128 * 1024;

function describe(socket: Socket): CapturedServer {
  const address = socket.remoteAddress ?? '';
  if (!(socket instanceof TLSSocket)) return { address };
  const chain = new Set<DetailedPeerCertificate>();
  // A root is its own issuer.
  for (let link = socket.getPeerCertificate(true); link?.raw && !chain.has(link); link = link.issuerCertificate) {
    chain.add(link);
  }
  const pems = [...chain].map(({ raw }) => new X509Certificate(raw).toString());
  return { address, tls: socket.getProtocol() ?? '', chain: pems };
}

const isOpen = ({ socket, session }: Connection): boolean =>
  session ? !session.closed && !session.destroyed : socket.readyState === 'open';

/** The connections to one target that serve one tunnel, or one plain request. */
export class Origin {
  readonly #destination: Destination;
  readonly #dialer: Dialer;
  readonly #logged: LoggedRequest;
  readonly #all = new Set<Socket>();
  /** Each HTTP/1.1 connection that is free, or the HTTP/2 connection, which always is. */
  #free: Connection[] = [];
  /** Other requests wait for the first connection, because if it speaks HTTP/2 no other is needed. */
  #first: Promise<unknown> | undefined;
  #dialled: Socket | undefined;
  #closed = false;

  /** `dialled` is a connection that has been made already, and not used. */
  constructor(destination: Destination, dialer: Dialer, logged: LoggedRequest, dialled?: Socket) {
    this.#destination = destination;
    this.#dialer = dialer;
    this.#logged = logged;
    this.#dialled = dialled;
  }

  /** Connects ahead of the first request. That request meets any failure again, and reports it. */
  prepare(): Promise<Connection> {
    const opening = this.#open(true);
    this.#first = opening.then(
      (connection) => this.#release(connection),
      () => {},
    );
    return opening;
  }

  async send(request: Request): Promise<Answer> {
    await this.#first;
    const connection = (!request.frames && this.#take()) || (await this.#open(!request.frames));
    request.over.throwIfAborted();
    request.notes.server = connection.server;
    const { socket, session, idled } = connection;
    try {
      if (!session) return await sendHttp1(request, socket, () => this.#release(connection));
      this.#release(connection);
      return await sendHttp2(request, session);
    } catch (error) {
      // RFC 9112, section 9.3.1: only what is safe to repeat is tried again.
      const repeatable = !request.body && !request.notes.payments && /^(?:GET|HEAD)$/.test(request.method);
      if (idled && repeatable && !isOpen(connection) && !request.over.aborted) return this.send(request);
      throw error;
    }
  }

  close(): void {
    this.#closed = true;
    this.#dialled?.destroy();
    for (const socket of this.#all) socket.destroy();
  }

  #take(): Connection | undefined {
    this.#free = this.#free.filter(isOpen);
    return this.#free.pop();
  }

  #release(connection: Connection): void {
    connection.idled = true;
    this.#free.push(connection);
  }

  async #open(offersHttp2: boolean): Promise<Connection> {
    const { host, secure } = this.#destination;
    const dialled = this.#dialled?.readyState === 'open' ? this.#dialled : undefined;
    this.#dialled = undefined;
    const plain = dialled ?? (await this.#dialer.connect(this.#destination));
    const socket = secure
      ? await this.#dialer.secure(plain, host, offersHttp2 ? ['h2', 'http/1.1'] : ['http/1.1'])
      : plain;
    this.#logged.connected();
    this.#all.add(socket.on('close', () => this.#all.delete(socket)));
    const server = describe(socket);
    if (this.#closed) socket.destroy();
    if (this.#closed || !(socket instanceof TLSSocket && socket.alpnProtocol === 'h2')) {
      return { socket, server, session: undefined };
    }
    const settings = { enablePush: false, initialWindowSize: WINDOW };
    const session = connect(urlOf(this.#destination, ''), { createConnection: () => socket, settings });
    session.on('error', () => session.destroy()).setLocalWindowSize(16 * WINDOW);
    return { socket, server, session };
  }
}
