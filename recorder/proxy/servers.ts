/** Node's HTTP servers, set up to be handed connections. None of them listens, or hurries a client. */
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { createSecureServer, type Http2SecureServer } from 'node:http2';
import type { Duplex } from 'node:stream';
import type { SecureContextOptions } from 'node:tls';
import { ClientMessage, type Incoming, type Outgoing, refuse } from './client.ts';
import { causeOf, Refusal } from './message.ts';
import { PARSING } from './upstream.ts';

export interface Handlers {
  request(incoming: Incoming, outgoing: Outgoing): void;
  /** A client sent something else than HTTP, or would not complete a handshake. */
  unreadable(refusal: Refusal): void;
}

function attach<T extends Server | Http2SecureServer>(server: T, { request, unreadable }: Handlers): T {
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

/** A request line that ends in a bare line feed. Node's parser waits for ever if the empty line comes right after it. */
const BARE_REQUEST_LINE = /^([A-Z]+ \S+ HTTP\/1\.[01])\n/;

/**
 * Waits for a client's first byte, and leaves it paused with all its bytes unread, a bare request line mended. Nothing if
 * it leaves without a word.
 */
export const firstByte = (client: Duplex): Promise<number | undefined> =>
  new Promise((resolve) => {
    client.once('close', () => resolve(undefined)).once('end', () => resolve(undefined));
    client.once('data', (chunk: Buffer) => {
      client.pause().unshift(Buffer.from(chunk.toString('latin1').replace(BARE_REQUEST_LINE, '$1\r\n'), 'latin1'));
      resolve(chunk[0]);
    });
  });

export const plainServer = (handlers: Handlers): Server =>
  attach(
    createServer({
      IncomingMessage: ClientMessage,
      ...PARSING,
      requireHostHeader: false,
      keepAliveTimeout: 0,
    }),
    handlers,
  );

export function secureServer(identity: SecureContextOptions, handlers: Handlers): Http2SecureServer {
  const options = { ...identity, allowHTTP1: true, Http1IncomingMessage: ClientMessage };
  const server = Object.assign(createSecureServer(options), PARSING);
  server.on('tlsClientError', (error: Error & { reason?: string }) => {
    const cause = error.reason ?? causeOf(error);
    handlers.unreadable(new Refusal(400, `the client broke off TLS (${cause}): it may not trust the proxy's CA`));
  });
  return attach(server, handlers);
}
