/** What follows a CONNECT that was allowed: the bytes are passed on as they are, or read as HTTP. */
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import type { Authority } from './authority.ts';
import { type Incoming, type Outgoing, refuse, relay } from './client.ts';
import type { Dialer } from './dial.ts';
import { fieldsOf, valuesOf } from './headers.ts';
import type { LoggedRequest } from './log.ts';
import { type Destination, type Layer, Refusal, type Send } from './message.ts';
import { Origin } from './origin.ts';
import { peek, serveHttp1, serveTls } from './servers.ts';
import { parseAbsolute, parseAuthority } from './target.ts';

/** The first byte of a TLS handshake (RFC 8446, section 5.1). */
const HANDSHAKE = 22;

/** Either side may stop sending and still receive. */
export function splice(client: Duplex, server: Duplex): void {
  for (const [from, to] of [
    [client, server],
    [server, client],
  ] as const) {
    from.allowHalfOpen = true;
    from.on('close', () => (from.readableEnded ? to.end(() => to.destroy()) : to.destroy())).pipe(to);
  }
}

interface Interception {
  readonly endpoint: Destination;
  readonly step: string | undefined;
  readonly logged: LoggedRequest;
  readonly dialer: Dialer;
  readonly authority: Authority;
  readonly layer: Layer;
}

/** The request's path, unless it names another host: one server may serve many, and only this one was allowed. */
function pathWithin(tunnel: Destination, { method, url = '', rawHeaders, headers }: Incoming): string | undefined {
  const absolute = parseAbsolute(url);
  const names = [...valuesOf(fieldsOf(rawHeaders), 'host'), ...[headers[':authority'] ?? []].flat()];
  const named = [
    ...names.map((name) => parseAuthority(name, tunnel.secure)),
    ...(absolute ? [absolute.destination] : []),
  ];
  if (method === 'CONNECT' || named.some((one) => one?.host !== tunnel.host)) return undefined;
  return absolute?.path ?? (/^(?:\/|\*$)/.test(url) ? url : undefined);
}

/** Stands in for the target, to which `server` is connected, and passes each request on through `layer`. */
export async function intercept(client: Duplex, server: Socket, options: Interception): Promise<void> {
  const { endpoint, step, logged, dialer, authority, layer } = options;
  const first = await peek(client);
  if (first === undefined) {
    logged.connected();
    for (const socket of [client, server]) socket.destroy();
    return;
  }
  const destination = { ...endpoint, secure: first[0] === HANDSHAKE };
  const origin = new Origin(destination, dialer, logged, server);
  const prepared = origin.prepare().catch(logged.failed);
  const identity = destination.secure ? await authority.identityOf(destination.host) : undefined;
  // Wait, so that the log shows whether the target was reached before it shows any fault of the client's.
  await prepared;
  if (client.destroyed) return origin.close();
  client.once('close', () => origin.close());

  function request(incoming: Incoming, outgoing: Outgoing): void {
    const path = pathWithin(destination, incoming);
    if (path !== undefined) {
      const send: Send = (request) => layer(request, (passed) => origin.send(passed));
      relay(incoming, outgoing, { destination, path, step, send, failed: logged.failed });
      return;
    }
    const refusal = new Refusal(421, `it is not for ${formatEndpoint(destination)}, to which its tunnel leads`);
    logged.failed(refusal);
    refuse(outgoing, refusal);
  }

  const handlers = { request, unreadable: logged.failed };
  if (identity) serveTls(client, identity, handlers);
  else await serveHttp1(client, handlers);
}
