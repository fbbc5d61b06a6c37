// The server behind the proxies: /N answers with N bytes. It prints its port. usage: node proxy-target.mjs KEY-AND-CERTIFICATE
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { Readable } from 'node:stream';

const BLOCK = randomBytes(2 ** 18);
const pem = readFileSync(process.argv[2]);

function* blocks(size) {
  for (let left = size; left > 0; left -= BLOCK.length) yield BLOCK.subarray(0, Math.min(left, BLOCK.length));
}

const server = createSecureServer({ key: pem, cert: pem, allowHTTP1: true }, ({ url }, response) => {
  Readable.from(blocks(Number.parseInt(url.slice(1), 10))).pipe(response);
});
server.listen({ port: 0, host: '127.0.0.1', backlog: 1024 }, () => console.log(server.address().port));
