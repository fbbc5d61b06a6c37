import assert from 'node:assert/strict';
import { randomBytes, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { connect as connectHttp2 } from 'node:http2';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { capturesIn, proxyFor, target } from '../../../test/support/proxy.ts';
import { parseDestination } from '../../allowlist.ts';
import { waitUntil } from '../../processes.ts';
import { labelled } from '../../step/proxy-label.ts';
import { LARGEST_BODY } from './body-file.ts';

const ok = (_request, response) => response.end('ok');
const ROUTES = [
  ...['http1', 'http2', 'absolute'].flatMap((via) => ['http1', 'http2'].map((kind) => ({ via, kind }))),
  ...['http1', 'absolute'].map((via) => ({ via, kind: 'plain' })),
];

for (const { via, kind } of ROUTES) {
  describe(`a client by ${via} and a target by ${kind}`, () => {
    async function setUp(context, handler) {
      const api = await target(handler, { kind });
      return { api, proxy: await proxyFor(context, [api.host]) };
    }

    test('both bodies, the headers and the trailers pass and are kept', async (context) => {
      const { api, proxy } = await setUp(context, async (request, response) => {
        const body = await buffer(request);
        response
          .writeHead(201, { 'set-cookie': ['a=1', 'b=2'], 'x-heard': request.trailers['x-sent'] })
          .write(body.reverse());
        response.addTrailers({ 'x-sum': '7' });
        response.end();
      });
      const body = randomBytes(300_000);
      const headers = via === 'http2' ? {} : { 'transfer-encoding': 'chunked' };
      const answer = await proxy.ask(`${api.url}/a?b=c`, { via, body, headers, trailers: { 'x-sent': 'yes' } });
      assert.deepEqual(
        [answer.status, answer.headers['set-cookie'], answer.headers['x-heard'], answer.trailers['x-sum']],
        [201, ['a=1', 'b=2'], 'yes', '7'],
      );
      const {
        captures: [{ state, request, response, server, sent, received }],
        traffic,
      } = await proxy.close();
      assert.ok(sent.equals(body) && received.equals(answer.bytes) && received.equals(body.reverse()));
      assert.deepEqual(
        [state, request.method, request.url, response.status],
        ['answered', 'POST', `${api.url}/a?b=c`, 201],
      );
      assert.deepEqual(
        [request.http, response.http],
        [via, kind].map((one) => (one === 'http2' ? '2.0' : '1.1')),
      );
      assert.deepEqual(
        [request.body, response.body, response.trailers],
        [{ size: 300_000 }, { size: 300_000 }, [{ name: 'x-sum', value: '7' }]],
      );
      assert.equal(
        server.chain && new X509Certificate(server.chain[0]).subjectAltName,
        kind === 'plain' ? undefined : 'IP Address:127.0.0.1',
      );
      assert.deepEqual(traffic, { [api.host]: '1 0 0 0' });
    });

    test('an event is passed on at once, and its record is open until the client hangs up', async (context) => {
      let closed = null;
      const { api, proxy } = await setUp(context, (_request, response) => {
        closed = once(response, 'close');
        response.write('data: 1\n\n');
      });
      const { sink, head } = await proxy.begin(api.url, { via });
      sink.end();
      const { stream } = await head;
      assert.equal(String(await once(stream, 'data')), 'data: 1\n\n');
      assert.deepEqual(
        capturesIn(proxy.run).map(({ state, response }) => [state, response]),
        [['open', undefined]],
      );
      stream.destroy();
      await closed;
      assert.deepEqual((await proxy.close()).captures[0].response.body, {
        size: 9,
        cut: { offset: 9, cause: 'broken' },
      });
    });

    for (const how of ['stream', 'connection']) {
      test(`an answer whose ${how} breaks off is broken for the client, and cut in the capture`, async (context) => {
        let breakOff = null;
        const { api, proxy } = await setUp(context, (_request, response) => {
          response.write('half');
          breakOff = () => (how === 'stream' ? response.destroy(new Error('gone')) : sockets[0].destroy());
        });
        const sockets = [];
        api.server.on('connection', (socket) => sockets.push(socket));
        const { sink, head } = await proxy.begin(api.url, { via });
        sink.on('error', () => {}).end();
        const { stream } = await head;
        await once(stream, 'data');
        breakOff();
        await assert.rejects(text(stream), { code: via === 'http2' ? 'ERR_HTTP2_STREAM_ERROR' : 'ECONNRESET' });
        const { captures, log } = await proxy.close();
        assert.deepEqual(captures[0].response.body.cut, { offset: 4, cause: 'broken' });
        assert.match(log, /^ERROR .* was ended/m);
      });
    }

    test('an upload that breaks off is cut in the capture', async (context) => {
      const { api, proxy } = await setUp(context, () => {});
      const { sink, head } = await proxy.begin(api.url, { via, method: 'POST' });
      head.catch(() => {});
      sink.write('half');
      await waitUntil(() => api.seen[0]?.readableLength > 0 || api.seen[0]?.stream?.readableLength > 0, 5000);
      sink.destroy(new Error('gone'));
      assert.ok(await waitUntil(() => api.seen[0].aborted, 5000));
      const [{ state, request }] = (await proxy.close()).captures;
      assert.deepEqual([state, request.body.cut], ['failed', { offset: 4, cause: 'broken' }]);
    });

    test('HEAD, 204 and a redirect are passed on as they are', async (context) => {
      const { api, proxy } = await setUp(context, ({ url, method }, response) => {
        const length = method === 'HEAD' && { 'content-length': 99, 'content-encoding': 'gzip' };
        response.writeHead(Number(url.slice(1)), { location: '/200', ...length }).end();
      });
      const head = await proxy.ask(`${api.url}/200`, { via, method: 'HEAD' });
      const others = [await proxy.ask(`${api.url}/204`, { via }), await proxy.ask(`${api.url}/302`, { via })];
      assert.deepEqual([head.headers['content-length'], ...others.map(({ status }) => status)], ['99', 204, 302]);
      assert.deepEqual(
        (await proxy.close()).captures.map(({ response }) => response.body),
        Array(3).fill({ size: 0 }),
      );
    });
  });
}

test('a compressed body reaches the client as it was sent, and is kept decoded', async (context) => {
  const plain = randomBytes(200_000).toString('hex');
  const coded = [
    ['gzip', gzipSync(plain)],
    ['br', brotliCompressSync(plain, { params: { 1: 2 } })],
    ['deflate', deflateSync(plain)],
    ['deflate', deflateRawSync(plain)],
    ['deflate, gzip', gzipSync(deflateSync(plain))],
    ['rot13', Buffer.from('nf vg vf')],
    ['gzip', Buffer.from(plain)],
  ];
  const api = await target(({ url }, response) => {
    const [coding, bytes] = coded[url.slice(1)];
    response.writeHead(200, { 'content-encoding': coding }).end(bytes);
  });
  const proxy = await proxyFor(context, [api.host]);
  for (const [at, [, bytes]] of coded.entries()) {
    assert.ok(
      (await proxy.ask(`${api.url}/${at}`, { headers: { 'accept-encoding': 'gzip, zstd, br;q=0.5' } })).bytes.equals(
        bytes,
      ),
    );
  }
  const { captures } = await proxy.close();
  assert.ok(captures.slice(0, 5).every(({ received, response }) => String(received) === plain && !response.body.cut));
  assert.deepEqual(
    captures.slice(5).map(({ response }) => response.body),
    [
      { size: 8, coding: 'rot13' },
      { size: 0, cut: { offset: 0, cause: 'coding' } },
    ],
  );
  assert.equal(api.seen[0].headers['accept-encoding'], 'gzip, br;q=0.5');
});

test('a large body is passed on whole, and cut in the capture', async (context) => {
  const large = Buffer.alloc(LARGEST_BODY + 1, 'a');
  const bodies = { '/fits': large.subarray(1), '/over': large, '/gzip': gzipSync(Buffer.concat([large, large])) };
  const api = await target(({ url }, response) =>
    response.writeHead(200, url === '/gzip' ? { 'content-encoding': 'gzip' } : {}).end(bodies[url]),
  );
  const proxy = await proxyFor(context, [api.host]);
  for (const [path, bytes] of Object.entries(bodies)) assert.ok((await proxy.ask(api.url + path)).bytes.equals(bytes));
  const cut = { offset: LARGEST_BODY, cause: 'limit' };
  const kept = (await proxy.close()).captures.map(({ response, received }) => [received.length, response.body.cut]);
  assert.deepEqual(kept, [
    [LARGEST_BODY, undefined],
    [LARGEST_BODY, cut],
    [LARGEST_BODY, cut],
  ]);
});

for (const kind of ['http1', 'http2']) {
  test(`one tunnel carries many requests to a target by ${kind}, which may close its connections`, async (context) => {
    const api = await target(({ url }, response) => response.end(url), { kind });
    const sockets = [];
    api.server.on('connection', (socket) => sockets.push(socket));
    const proxy = await proxyFor(context, [api.host]);
    const socket = await proxy.open(api.url, 'h2');
    const session = connectHttp2(api.url, { createConnection: () => socket }).on('error', () => {});
    const get = (path) => text(session.request({ ':path': path }));
    const paths = Array.from({ length: 30 }, (_, at) => `/${at}`);
    for (const path of paths) assert.equal(await get(path), path);
    assert.equal(sockets.length, 1);
    assert.deepEqual(await Promise.all(paths.map(get)), paths);
    for (const one of sockets) one.destroy();
    assert.equal(await get('/again'), '/again');
    const { captures, traffic } = await proxy.close();
    assert.ok(captures.length === 61 && captures.every(({ request, received }) => request.url === api.url + received));
    assert.deepEqual(traffic, { [api.host]: '1 0 0 0' });
  });
}

test('a request for another host than its tunnel leads to is refused', async (context) => {
  const api = await target(ok);
  const proxy = await proxyFor(context, [api.host, 'other.test']);
  assert.equal((await proxy.ask(api.url, { headers: { host: 'other.test' } })).status, 421);
  assert.equal((await proxy.ask(api.url, { via: 'http2', headers: { ':authority': 'other.test' } })).status, 421);
  assert.equal(
    (await proxy.ask('https://other.test/', { via: 'absolute', socket: await proxy.open(api.url) })).status,
    421,
  );
  assert.deepEqual([(await proxy.close()).log.match(/it is not for/g).length, api.seen], [3, []]);
});

test('a host that is tunnelled is logged and not captured, and the session says so', async (context) => {
  const api = await target(ok);
  const proxy = await proxyFor(context, [api.host], { capture: { tunnels: [parseDestination(api.host)] } });
  for (const via of ['http1', 'absolute']) assert.equal((await proxy.ask(api.url, { via })).text, 'ok');
  const { captures, traffic } = await proxy.close();
  const { tunnels, end } = JSON.parse(readFileSync(join(proxy.run, 'capture/session-1.json')));
  assert.deepEqual([captures, traffic, tunnels, end.exchanges], [[], { [api.host]: '2 0 0 0' }, [api.host], 0]);
});

test("a step's label reaches the record, and not the target", async (context) => {
  const api = await target(ok, { kind: 'plain' });
  const proxy = await proxyFor(context, [api.host]);
  assert.deepEqual(labelled({ http_proxy: 'http://p:1' }, '04b-pay'), {});
  const { username, password } = new URL(
    labelled({ http_proxy: 'http://p:1', SSL_CERT_FILE: '/probeseal-ca.pem' }, '04b-pay').http_proxy,
  );
  const headers = { 'proxy-authorization': `Basic ${btoa(`${username}:${password}`)}` };
  await proxy.ask(api.url, { via: 'absolute', headers });
  await proxy.ask(api.url, { socket: (await proxy.tunnel(api.host, headers)).socket });
  const { captures } = await proxy.close();
  assert.deepEqual(
    captures.map(({ step }) => step),
    ['04b-pay', '04b-pay'],
  );
  assert.doesNotMatch(JSON.stringify([captures, api.seen.map(({ headers }) => headers)]), /proxy-auth/i);
});

test('a body that cannot be written is marked, and a request that cannot be recorded is not sent', async (context) => {
  const api = await target(ok);
  const proxy = await proxyFor(context, [api.host]);
  const obstacle = join(proxy.run, 'capture/0001.response.body');
  mkdirSync(obstacle);
  assert.equal((await proxy.ask(api.url)).text, 'ok');
  rmSync(obstacle, { recursive: true });
  assert.deepEqual(capturesIn(proxy.run)[0].response.body, { size: 0, cut: { offset: 0, cause: 'disk' } });
  rmSync(join(proxy.run, 'capture'), { recursive: true });
  assert.deepEqual([(await proxy.ask(api.url)).status, api.seen.length], [507, 1]);
  mkdirSync(join(proxy.run, 'capture'));
  assert.equal((await proxy.close()).faults.length, 1);
});
