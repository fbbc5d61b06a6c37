// For tests of the proxy: targets on loopback, the proxy in this process, and clients that go through it.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect as connectHttp2, createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { parseDestination } from '../../recorder/allowlist.ts';
import { listenOn } from '../../recorder/listen.ts';
import { createAuthority } from '../../recorder/proxy/authority.ts';
import { ForwardProxy } from '../../recorder/proxy/proxy.ts';
import { readLog, trafficOf } from '../../recorder/traffic.ts';
import { validate } from '../../schema/generated/validate-capture.js';
import { scratch } from './cli.ts';

/** Signs the targets' certificates. */
export const targetCa = await createAuthority();

/** A server on loopback that speaks `plain` HTTP, `http1` over TLS, or `http2` too. `seen` lists its requests. */
export async function target(handler, { kind = 'http2', identity } = {}) {
  const seen = [];
  const listener = (request, response) => {
    seen.push(request);
    request.on('error', () => {});
    Promise.resolve(handler(request, response)).catch(() => response.destroy());
  };
  const tls = identity ?? (await targetCa.identityOf('127.0.0.1'));
  const server = {
    plain: () => createServer(listener),
    http1: () => createHttpsServer(tls, listener),
    http2: () => createSecureServer({ ...tls, allowHTTP1: true }, listener),
  }[kind]();
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return { server, seen, host, port: server.address().port, url: `http${kind === 'plain' ? '' : 's'}://${host}` };
}

/** The records of a run's folder, each valid, with its bodies as `sent` and `received`. */
export function capturesIn(run) {
  const folder = join(run, 'capture');
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : Buffer.alloc(0));
  return readdirSync(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => {
      const record = JSON.parse(read(name));
      if (!validate(record)) throw new Error(`${name}: ${JSON.stringify(validate.errors)}`);
      const [sent, received] = ['request', 'response'].map((side) => read(name.replace('json', `${side}.body`)));
      return { ...record, sent, received };
    });
}

/** Clients of the proxy at a port, which trust `ca`. */
export function clientsOf(port, ca) {
  const dial = () => connect(port, '127.0.0.1');

  async function tunnel(host, headers) {
    const asking = request({ method: 'CONNECT', path: host, headers, createConnection: dial }).end();
    const [{ statusCode }, socket] = await once(asking, 'connect');
    return { status: statusCode, socket: socket.on('error', () => {}) };
  }

  async function open(url, protocol = 'http/1.1') {
    const { host, hostname, protocol: scheme } = new URL(url);
    const { socket } = await tunnel(host);
    if (scheme === 'http:') return socket;
    const secured = connectTls({ socket, host: hostname, ca, ALPNProtocols: [protocol] });
    await once(secured, 'secureConnect');
    return secured.on('error', () => {});
  }

  /** Starts a request: `absolute` with no tunnel, else by `http1` or `http2` in one. `head` settles with its answer. */
  async function begin(url, { via = 'http1', method = 'GET', headers = {}, socket, trailers } = {}) {
    const path = url.replace(/^\w+:\/\/[^/]+/, '') || '/';
    if (via !== 'http2') {
      const connection = socket ?? (via === 'absolute' ? dial() : await open(url));
      const all = { host: new URL(url).host, ...headers };
      const sink = request({
        method,
        path: via === 'absolute' ? url : path,
        headers: all,
        createConnection: () => connection,
      });
      if (trailers) sink.addTrailers(trailers);
      const head = once(sink, 'response').then(([stream]) => ({
        status: stream.statusCode,
        headers: stream.headers,
        stream,
        trailers: () => stream.trailers,
      }));
      return { sink, head };
    }
    const secured = await open(url, 'h2');
    const session = connectHttp2(url, { createConnection: () => secured }).on('error', () => {});
    const stream = session.request({ ':method': method, ':path': path, ...headers }, { waitForTrailers: !!trailers });
    let received = {};
    stream.on('wantTrailers', () => stream.sendTrailers(trailers)).on('close', () => session.close());
    stream.on('trailers', (all) => {
      received = all;
    });
    const head = once(stream, 'response').then(([all]) => ({
      status: all[':status'],
      headers: all,
      stream,
      trailers: () => received,
    }));
    return { sink: stream, head };
  }

  async function ask(url, { body, ...options } = {}) {
    const { sink, head } = await begin(url, { method: body === undefined ? 'GET' : 'POST', ...options });
    if (!sink.writableEnded) sink.end(body);
    const { stream, trailers, ...answer } = await head;
    const bytes = await buffer(stream);
    return { ...answer, bytes, text: String(bytes), trailers: trailers() };
  }

  return { dial, tunnel, open, begin, ask };
}

/** A proxy that lasts for one test, or until `close`, which gives all that it wrote. */
export async function proxyFor(context, allow, { capture = {}, ...options } = {}) {
  const [run, authority, listener] = [scratch(), await createAuthority(), await listenOn('0')];
  const log = join(run, 'egress.log');
  const proxy = new ForwardProxy({
    allowlist: allow.map((entry) => parseDestination(entry)),
    privateAddresses: 'listed',
    upstreamCa: targetCa.certificate,
    log,
    capture: !capture
      ? undefined
      : {
          folder: join(run, 'capture'),
          authority,
          tunnels: [],
          credentials: [],
          spendCap: '0',
          ...capture,
        },
    ...options,
  });
  proxy.serve(listener);
  let closing = null;
  const stop = () => (closing ??= proxy.close());
  context.after(stop);
  async function close() {
    const summary = await stop();
    const read = await readLog(log);
    const counts = ({ destination, allowed, blocked, failed, unknown }) => [
      destination,
      `${allowed} ${blocked} ${failed} ${unknown}`,
    ];
    const traffic = Object.fromEntries(trafficOf(read).map(counts));
    return {
      ...summary,
      traffic,
      unread: read.unread,
      log: readFileSync(log, 'utf8'),
      captures: capture ? capturesIn(run) : [],
    };
  }
  const trusted = capture && !capture.tunnels ? authority.certificate : [authority.certificate, targetCa.certificate];
  return { run, close, ...clientsOf(listener.address().port, trusted) };
}
