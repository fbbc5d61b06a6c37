// A forward proxy on loopback. Whatever host it is asked for, it connects only to the one server that it is given.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';

/** Serves until the test ends. It notes each request in `asked`, and answers with `refusal` while that is set. */
export async function startForwardProxy(t, serverUrl) {
  const target = { host: '127.0.0.1', port: Number(new URL(serverUrl).port) };
  const proxy = { url: '', asked: [], refusal: undefined };
  const note = ({ method, url, headers }) => proxy.asked.push({ method, url, login: headers['proxy-authorization'] });
  const server = createServer((request, response) => {
    note(request);
    if (proxy.refusal) return response.writeHead(proxy.refusal).end();
    const { method, headers } = request;
    const onward = forward({ ...target, method, headers, path: new URL(request.url).pathname }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    return request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, client) => {
    note(request);
    t.after(() => client.destroy());
    client.on('error', () => {});
    if (proxy.refusal === 'silence') return;
    if (proxy.refusal) return void client.end(`HTTP/1.1 ${proxy.refusal} No\r\ncontent-length: 0\r\n\r\n`);
    const upstream = connect(target).on('error', () => client.destroy());
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client
      .on('close', () => upstream.destroy())
      .pipe(upstream)
      .pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  return proxy;
}
