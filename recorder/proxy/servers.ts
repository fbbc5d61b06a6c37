/** Node's HTTP servers, set up to be handed connections. None of them listens on a port, or times a client out. */
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { createServer as createHttp2Server, type Http2Server } from 'node:http2';
import type { Duplex } from 'node:stream';
import { createServer as createTlsServer, type SecureContextOptions } from 'node:tls';
import { ClientMessage, type Incoming, type Outgoing, refuse } from './client.ts';
import { causeOf, Refusal } from './message.ts';
import { PARSING } from './upstream.ts';

export interface Handlers {
  request(incoming: Incoming, outgoing: Outgoing): void;
  /** A client sent something else than HTTP, or would not complete a handshake. */
  unreadable(refusal: Refusal): void;
}

function attach<T extends Server | Http2Server>(server: T, { request, unreadable }: Handlers): T {
  const handOver = (incoming: IncomingMessage, bare: Duplex, head: Buffer): void => {
    bare.on('error', () => bare.destroy()).unshift(head);
    request(incoming, { bare });
  };
  server.on('request', request).on('checkExpectation', request).on('upgrade', handOver);
  server.on('connect', (incoming: Incoming, other: Duplex & Outgoing, head: Buffer) =>
    incoming instanceof ClientMessage ? handOver(incoming, other, head) : request(incoming, other),
  );
  server.on('clientError', (error: NodeJS.ErrnoException, bare: Duplex) => {
    const malformed = error.code?.startsWith('HPE_') && error.code !== 'HPE_INVALID_EOF_STATE';
    if (!malformed) return void bare.destroy();
    if (!bare.writable) return;
    const refusal = new Refusal(400, `it is not HTTP that the proxy can read (${causeOf(error)})`);
    unreadable(refusal);
    refuse({ bare }, refusal);
  });
  return server;
}

/** Waits for a client's first bytes, and leaves it paused with them unread. Nothing if it leaves without a word. */
export const peek = (client: Duplex): Promise<Buffer | undefined> =>
  new Promise((resolve) => {
    client.once('close', () => resolve(undefined)).once('end', () => resolve(undefined));
    client.once('data', (chunk: Buffer) => {
      client.pause().unshift(chunk);
      resolve(chunk);
    });
    client.resume();
  });

/** A request line that ends in a bare line feed. Node's parser waits for ever if the empty line comes right after it. */
const BARE_REQUEST_LINE = /^[A-Z]+ \S+ HTTP\/1\.[01](?=\n)/;

export async function serveHttp1(client: Duplex, handlers: Handlers): Promise<void> {
  const first = await peek(client.on('error', () => client.destroy()));
  if (!first || client.destroyed) return void client.destroy();
  const [line] = BARE_REQUEST_LINE.exec(first.toString('latin1')) ?? [];
  if (line) client.unshift(Buffer.concat([client.read(line.length), Buffer.from('\r')]));
  const options = { IncomingMessage: ClientMessage, ...PARSING, requireHostHeader: false, keepAliveTimeout: 0 };
  attach(createServer(options), handlers).emit('connection', client);
  client.resume();
}

/** Ends TLS, and serves the version of HTTP that the client chose in the handshake. */
export function serveTls(client: Duplex, identity: SecureContextOptions, handlers: Handlers): void {
  const server = createTlsServer({ ...identity, ALPNProtocols: ['h2', 'http/1.1'] }, (secured) => {
    if (secured.alpnProtocol === 'h2') attach(createHttp2Server(), handlers).emit('connection', secured);
    else serveHttp1(secured, handlers);
  });
  server.on('tlsClientError', (error: Error & { reason?: string }, secured) => {
    const cause = error.reason ?? causeOf(error);
    handlers.unreadable(new Refusal(400, `the client broke off TLS (${cause}): it may not trust the proxy's CA`));
    secured.destroy();
  });
  client.allowHalfOpen = false;
  server.emit('connection', client);
}
