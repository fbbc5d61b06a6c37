/** A forward proxy that serves an allowlist, and logs all that it is asked. */
import type { Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { type Endpoint, formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import { collectEarly } from '../../store/system/memory.ts';
import { covers } from '../allowlist.ts';
import { stepOf } from '../step/proxy-label.ts';
import { Capture, type CaptureOptions } from './capture/capture.ts';
import { type Incoming, type Outgoing, refuse, relay } from './client.ts';
import { Dialer, type DialOptions } from './dial.ts';
import { headOf } from './headers.ts';
import { EgressLog, type LoggedRequest, type LogSink } from './log.ts';
import { type Destination, Refusal, type Send } from './message.ts';
import { Origin } from './origin.ts';
import { type Handlers, serveHttp1 } from './servers.ts';
import { parseAbsolute, parseAuthority, urlOf } from './target.ts';
import { intercept, splice } from './tunnel.ts';

export interface ProxyOptions extends Omit<DialOptions, 'reachesPrivate'> {
  readonly allowlist: readonly Endpoint[];
  /** Which private and loopback addresses it dials: any, only those on the allowlist, or none. */
  readonly privateAddresses: 'any' | 'listed' | 'none';
  /** The file to add the log to, or what takes it in a file's place. */
  readonly log: string | LogSink;
  readonly capture?: CaptureOptions | undefined;
}

export interface ProxySummary {
  /** The tunnels and plain requests that it was asked for, and the exchanges that it captured. */
  readonly requests: number;
  readonly exchanges: number;
  /** What it could not write. */
  readonly faults: readonly unknown[];
}

export class ForwardProxy {
  readonly #allowlist: readonly Endpoint[];
  readonly #log: EgressLog;
  readonly #dialer: Dialer;
  readonly #capture: Capture | undefined;
  readonly #listeners: Server[] = [];
  readonly #clients = new Set<Duplex>();
  readonly #handlers: Handlers = {
    request: (incoming, outgoing) => this.#request(incoming, outgoing),
    unreadable: ({ message }) => this.#log.write('NOTICE', `Refused a request: ${message}`),
  };

  constructor({ allowlist, privateAddresses, log, capture, ...dialling }: ProxyOptions) {
    const reachesPrivate = (host: string, port: number) =>
      privateAddresses === 'any' || (privateAddresses === 'listed' && covers(allowlist, { host, port }));
    collectEarly();
    this.#allowlist = allowlist;
    this.#dialer = new Dialer({ ...dialling, reachesPrivate });
    this.#log = new EgressLog(log);
    this.#capture = capture && new Capture(capture, allowlist);
    this.#log.write('INFO', 'Accepting connections.');
  }

  /** Serves each connection to `listener`, which may be in another network than the proxy. */
  serve(listener: Server): void {
    this.#listeners.push(listener);
    // A failure to accept, as when descriptors run out, costs a client one connection and must not end the proxy.
    listener.on('error', ({ message }) => this.#log.write('ERROR', `Could not accept a connection: ${message}`));
    listener.on('connection', (client) => this.accept(client.setNoDelay()));
  }

  /** Serves one client's connection, however it came. */
  accept(client: Duplex): void {
    this.#clients.add(client.on('close', () => this.#clients.delete(client)));
    client.allowHalfOpen = true;
    serveHttp1(client, this.#handlers);
  }

  /** Ends every connection. An exchange that is under way is recorded as broken off. */
  async close(): Promise<ProxySummary> {
    for (const listener of this.#listeners) listener.close();
    const closing = [...this.#clients].map(
      (client) => new Promise((resolve) => client.destroy().once('close', resolve)),
    );
    await Promise.all(closing);
    this.#dialer.close();
    // Each connection that was being made now logs its failure.
    await setImmediate();
    const { exchanges = 0, fault } = (await this.#capture?.close()) ?? {};
    this.#log.close();
    return { requests: this.#log.requests, exchanges, faults: [this.#log.fault, fault].filter(Boolean) };
  }

  #request(incoming: Incoming, outgoing: Outgoing): void {
    const { method = '', url = '' } = incoming;
    const client = method === 'CONNECT' && 'bare' in outgoing ? outgoing.bare : undefined;
    const { destination, path = '' } = client ? { destination: parseAuthority(url, true) } : (parseAbsolute(url) ?? {});
    if (!destination) {
      this.#log.write('NOTICE', 'Refused a request: it names no host.');
      refuse(outgoing, new Refusal(400, 'this is an HTTP proxy, so send it CONNECT or a full URL'));
      return;
    }
    const logged = this.#log.request(
      method,
      client ? formatEndpoint(destination) : urlOf(destination, path),
      destination,
    );
    const refusal = this.#objectionTo(destination);
    const step = stepOf(incoming.headers['proxy-authorization']);
    if (refusal) {
      logged.failed(refusal);
      refuse(outgoing, refusal);
    } else if (client) {
      this.#tunnel(client, destination, logged, step).catch((error) => {
        logged.failed(error);
        refuse(outgoing, error);
      });
    } else {
      const origin = new Origin(destination, this.#dialer, logged);
      const direct: Send = (request) => origin.send(request);
      const layer = this.#capture?.layerFor(destination);
      const send: Send = layer ? (request) => layer(request, direct) : direct;
      relay(incoming, outgoing, { destination, path, step, send, failed: logged.failed }).then(() => origin.close());
    }
  }

  #objectionTo(destination: Destination): Refusal | undefined {
    if (this.#log.fault) return new Refusal(507, 'its log cannot be written');
    if (covers(this.#allowlist, destination)) return undefined;
    return new Refusal(403, `${formatEndpoint(destination)} is not on the allowlist`);
  }

  async #tunnel(client: Duplex, endpoint: Destination, logged: LoggedRequest, step: string | undefined): Promise<void> {
    const server = await this.#dialer.connect(endpoint);
    const layer = this.#capture?.layerFor(endpoint);
    if (!layer || client.destroyed) logged.connected();
    if (client.destroyed) return void server.destroy();
    client.write(headOf('HTTP/1.1 200 Connection established'));
    if (!layer || !this.#capture) return splice(client, server);
    const { authority } = this.#capture;
    await intercept(client, server, { endpoint, step, logged, dialer: this.#dialer, authority, layer });
  }
}
