// Servers on loopback: a static host, a bucket held in memory, and a relay that can interfere with either.
import { type ChildProcess, execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { headersFor } from '../../store/remote/layout.ts';

/** Short enough for a test to sit through every try. */
export const QUICK_RETRIES = { idleMs: 10_000, tries: 3, pauseMs: 1 };

/** Serves until the test ends, and gives the URL. `tls` holds a `key` and a `cert`. */
export async function serve(t, handle, tls) {
  const server = (tls ? createTlsServer(tls, handle) : createServer(handle)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  return `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
}

export const filesIn = (folder) => (request, response) => {
  const path = request.url.replace(/\/$/, '/index.html').slice(1);
  const file = join(folder, path);
  if (!existsSync(file) || !statSync(file).isFile()) response.writeHead(404).end('not found');
  else response.writeHead(200, headersFor(path)).end(readFileSync(file));
};

/** As much of S3 as probeseal uses. It checks no signature. */
export function memoryBucket(objects = new Map()) {
  const etagOf = (bytes) => bytes && `"${createHash('md5').update(bytes).digest('hex')}"`;
  return async (request, response) => {
    const { method, url, headers } = request;
    const body = await buffer(request).catch(() => undefined);
    const etag = etagOf(objects.get(url));
    if (method !== 'PUT')
      return etag ? response.writeHead(200, { etag }).end(objects.get(url)) : response.writeHead(404).end();
    if ((headers['if-none-match'] && etag) || (headers['if-match'] ?? etag) !== etag)
      return response.writeHead(412).end();
    if (body) objects.set(url, body);
    return response.end();
  };
}

/** Passes requests on to `url` unchanged, so their signatures hold. `before` may delay one, or drop it by giving false. */
export const relayTo = (url, before) => async (request, response) => {
  if ((await before(request)) === false) return request.destroy();
  const onward = forward(url + request.url, { method: request.method, headers: request.headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
  );
  response.on('close', () => response.writableEnded || onward.destroy());
  return request.pipe(onward.on('error', () => response.destroy()));
};

export const awsEnv = (endpoint) => ({
  AWS_ENDPOINT_URL: endpoint,
  AWS_ACCESS_KEY_ID: `id${randomBytes(8).toString('hex')}`,
  AWS_SECRET_ACCESS_KEY: randomBytes(20).toString('hex'),
});

/** Runs a program without blocking this process's servers. The promise has the process as `child`. */
export function start(program, args, options) {
  let child: ChildProcess;
  const ended = new Promise((resolve) => {
    child = execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
  return Object.assign(ended, { child });
}
