import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { proxyFor, target, targetCa } from '../../test/support/proxy.ts';
import { isPrivateAddress } from './dial.ts';

const ok = (_request, response) => response.end('ok');
const UNREAD = { capture: false };

async function closedPort() {
  const { server, host } = await target(ok, { kind: 'plain' });
  await once(server.close(), 'close');
  return host;
}

for (const capture of [false, {}]) {
  test(`logs what is allowed, refused and unreachable, ${capture ? 'with' : 'without'} capture`, async (context) => {
    const [api, other, closed] = [await target(ok, { kind: 'plain' }), await target(ok), await closedPort()];
    const resolve = async (host) => (host === 'gone.test' ? Promise.reject(new Error('no such name')) : [host]);
    const proxy = await proxyFor(context, [api.host, closed, 'gone.test'], { capture, resolve });
    const statuses = [];
    for (const host of [api.host, other.host, closed, 'gone.test:80']) {
      statuses.push((await proxy.ask(`http://${host}/`, { via: 'absolute' })).status);
      statuses.push(host === api.host ? (await proxy.ask(api.url)).status : (await proxy.tunnel(host)).status);
    }
    assert.deepEqual(statuses, [200, 200, 403, 403, 502, 502, 502, 502]);
    const { traffic, log, unread } = await proxy.close();
    assert.deepEqual(traffic, {
      [api.host]: '2 0 0 0',
      [other.host]: '0 2 0 0',
      [closed]: '0 0 2 0',
      'gone.test:80': '0 0 2 0',
    });
    for (const cause of [/not on the allowlist/, /ECONNREFUSED/, /no such name/]) assert.match(log, cause);
    assert.deepEqual([unread, other.seen], [undefined, []]);
  });
}

test('a plain request keeps its path and headers, but for those of the hop', async (context) => {
  const api = await target(
    (_request, response) =>
      response.writeHead(201, 'Made', ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2', 'X-Name', 'caf\xe9']).end(),
    { kind: 'plain' },
  );
  const proxy = await proxyFor(context, [api.host], UNREAD);
  const socket = proxy.dial();
  const head = [
    'Host: other.test',
    'X-CaSe: 1',
    'X-Hop: 1',
    'Proxy-Authorization: Basic eA==',
    'Upgrade: h2c',
    'Connection: close, Upgrade, X-Hop',
    'Content-Length: 2',
  ];
  socket.write(`PUT ${api.url}/a/../%2e/b?c="d" HTTP/1.1\r\n${head.join('\r\n')}\r\n\r\nhi`);
  const answer = (await socket.setEncoding('latin1').toArray()).join('');
  assert.match(answer, /^HTTP\/1.1 201 Made\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\nX-Name: caf\xe9\r\n/);
  const [{ url, rawHeaders }] = api.seen;
  assert.equal(url, '/a/../%2e/b?c="d"');
  assert.deepEqual(rawHeaders, ['Host', api.host, 'X-CaSe', '1', 'Content-Length', '2', 'Connection', 'keep-alive']);
});

test('an absolute https:// URL is fetched, from a server whose certificate holds', async (context) => {
  const api = await target(ok);
  assert.equal((await (await proxyFor(context, [api.host], UNREAD)).ask(api.url, { via: 'absolute' })).text, 'ok');
});

test('a tunnel carries any bytes, and each side may stop sending first', async (context) => {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks = [];
    socket.on('data', (chunk) => chunks.push(chunk)).on('end', () => socket.end(`got ${chunks.join('')}`));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const socket = (await proxyFor(context, [host], UNREAD)).dial();
  socket.end(`CONNECT ${host} HTTP/1.1\r\n\r\nearly`);
  assert.equal(await text(socket), 'HTTP/1.1 200 Connection established\r\n\r\ngot early');
});

test('a name that resolves to a private address is refused, unless that address is allowed', async (context) => {
  const api = await target(ok, { kind: 'plain' });
  const [name, resolve] = [`api.test:${api.port}`, async () => ['127.0.0.1']];
  const statusWith = async (allow, options) => {
    const proxy = await proxyFor(context, [name, ...allow], { ...UNREAD, resolve, ...options });
    const statuses = [
      (await proxy.tunnel(name)).status,
      (await proxy.ask(`http://${name}`, { via: 'absolute' })).status,
    ];
    return [...statuses, (await proxy.close()).traffic[name]].join(', ');
  };
  assert.equal(await statusWith([]), '403, 403, 0 2 0 0');
  assert.equal(await statusWith(['127.0.0.1:1']), '403, 403, 0 2 0 0');
  assert.equal(await statusWith([api.host], { privateAddresses: 'none' }), '403, 403, 0 2 0 0');
  assert.deepEqual(api.seen, []);
  assert.equal(await statusWith([api.host]), '200, 200, 2 0 0 0');
  assert.equal(await statusWith([], { privateAddresses: 'any' }), '200, 200, 2 0 0 0');
});

test('private addresses are known in either family', () => {
  const own = [
    '0.0.0.0',
    '10.1.2.3',
    '100.64.0.1',
    '127.9.9.9',
    '169.254.1.1',
    '172.31.0.1',
    '192.168.1.1',
    '::',
    '::1',
    'fd00::1',
    'fe80::1',
    '::ffff:10.0.0.1',
    '::ffff:7f00:1',
  ];
  const others = ['172.32.0.1', '203.0.113.1', '2001:db8::1', '::ffff:203.0.113.1', 'a.test'];
  assert.deepEqual([...own, ...others].filter(isPrivateAddress), own);
});

test('what is not a request to a proxy is refused and logged, and cannot add a line to the log', async (context) => {
  const proxy = await proxyFor(context, ['a.test'], UNREAD);
  const heads = [
    'GET / HTTP/1.1\r\nHost: a.test',
    'CONNECT a.test:0 HTTP/1.1',
    'GET ftp://a.test/ HTTP/1.1',
    '\x16\x03\x01',
    'GET http://b.test/\x1b[2J\rx HTTP/1.1',
  ];
  for (const head of heads) {
    const socket = proxy.dial();
    socket.write(`${head}\r\n\r\n`);
    assert.match(String(await once(socket, 'data')), /^HTTP\/1.1 400 /, head);
  }
  const { log, traffic } = await proxy.close();
  assert.deepEqual([log.match(/Refused a request/g).length, traffic], [heads.length, {}]);
  assert.match(log, /^[ -~\n]+$/);
});

test('a target whose certificate is of another authority or name gets no request', async (context) => {
  const [api, misnamed] = [await target(ok), await target(ok, { identity: await targetCa.identityOf('other.test') })];
  for (const [{ host, url, seen }, options, cause] of [
    [api, { upstreamCa: undefined }, /self.signed certificate/],
    [misnamed, {}, /does not match certificate/],
  ]) {
    const proxy = await proxyFor(context, [host], options);
    for (const via of ['http1', 'http2', 'absolute']) {
      const { status, text } = await proxy.ask(url, { via });
      assert.deepEqual([status, cause.test(text)], [502, true], text);
    }
    const { traffic, log, captures } = await proxy.close();
    assert.deepEqual([traffic, seen], [{ [host]: '0 0 3 0' }, []]);
    assert.match(log, cause);
    assert.ok(
      captures.length === 3 &&
        captures.every(({ state, response, error }) => state === 'failed' && !response && cause.test(error)),
    );
  }
});

test('a server or a client that bends the grammar is served, and one that breaks it does not stop the proxy', async (context) => {
  const answers = {
    '/bare': 'HTTP/1.0 200 OK\nServer: old\n\nok',
    '/both': 'HTTP/1.1 200 OK\r\nContent-Length: 99\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n',
    '/early': 'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nTrailer: x\r\nContent-Length: 2\r\n\r\nok',
    '/silent': '',
    '/noise': 'SSH-2.0\r\n',
    '/switch': 'HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n',
  };
  const server = createServer((socket) =>
    socket.once('data', (head) => socket.end(answers[String(head).split(' ')[1]])),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const proxy = await proxyFor(context, [host]);
  const results = [];
  for (const path of Object.keys(answers)) {
    const { status, text } = await proxy.ask(`http://${host}${path}`, { via: 'absolute' });
    results.push(status === 200 ? text : status);
  }
  assert.deepEqual(results, ['ok', 'ok', 'ok', 502, 502, 502]);
  const socket = proxy.dial();
  socket.write(`GET http://${host}/bare HTTP/1.0\nHost: ${host}\n\n`);
  assert.match(await text(socket), /^HTTP\/1.1 200 OK\r\n[^$]*\r\nok$/);
});

test('a request line may end in a bare line feed, with no header after it', async (context) => {
  const api = await target(ok, { kind: 'plain' });
  for (const capture of [false, {}]) {
    const proxy = await proxyFor(context, [api.host], { capture });
    const [plain, tunnel] = [proxy.dial(), proxy.dial()];
    plain.write(`GET ${api.url}/ HTTP/1.0\n\n`);
    assert.match(await text(plain), /^HTTP\/1.1 200 OK\r\n[^$]*\r\nok$/);
    tunnel.write(`CONNECT ${api.host} HTTP/1.0\n\n`);
    assert.match(String(await once(tunnel, 'data')), /^HTTP\/1.1 200 Connection established/);
    tunnel.write(capture ? 'GET / HTTP/1.0\n\n' : 'GET / HTTP/1.0\r\n\r\n');
    assert.match(await text(tunnel), /\r\nok$/);
  }
  const secure = await target(ok);
  const socket = await (await proxyFor(context, [secure.host])).open(secure.url, 'http/1.1');
  socket.write('GET / HTTP/1.0\n\n');
  assert.match(await text(socket), /\r\nok$/);
});

test('a tunnel that is open and unused when the proxy stops has its outcome in the log', async (context) => {
  const api = await target(ok);
  const proxy = await proxyFor(context, [api.host]);
  await proxy.tunnel(api.host);
  assert.deepEqual((await proxy.close()).traffic, { [api.host]: '1 0 0 0' });
});
