// A made-up API for the walk-through in docs/recording.md. It listens on loopback only, and prints its address.
// usage: node quillbase-api.mjs [PORT] [--live] [--tls FILE]
// With --tls it speaks HTTPS, under a certificate that it has openssl make, and writes to FILE.
// Without --live, the keys that it mints work only in a sandbox, and a live one needs a phone number.
import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';

const args = process.argv.slice(2);
const sandbox = !args.includes('--live');
const keys = new Set();
const notebooks = new Map();

const token = (prefix, bytes) => `${prefix}_${randomBytes(bytes).toString('hex')}`;

function answer({ method, url, headers }) {
  if (method === 'POST' && url === '/v1/keys') {
    const key = token('qb_sec', 20);
    keys.add(key);
    return [201, { api_key: key, sandbox }];
  }
  if (url === '/v1/about')
    return [200, { docs: 'POST /v1/keys, then /v1/notebooks.', terms: 'Automated clients are welcome.' }];
  if (!keys.has(headers.authorization?.replace('Bearer ', ''))) return [401, { error: 'Unknown key.' }];
  if (method === 'POST' && url === '/v1/notebooks') {
    const notebook = { id: token('nb', 6), status: 'ACTIVE' };
    notebooks.set(`${url}/${notebook.id}`, notebook);
    return [201, { notebook, sandbox }];
  }
  if (notebooks.has(url)) return [200, { notebook: notebooks.get(url), sandbox }];
  if (url !== '/v1/account') return [404, { error: 'No such path.' }];
  return sandbox ? [403, { error: 'A live account needs a verified phone number.' }] : [200, { plan: 'free' }];
}

function respond(request, response) {
  const [status, body] = answer(request);
  response.writeHead(status, { 'content-type': 'application/json', 'x-request-id': randomUUID() });
  response.end(`${JSON.stringify(body)}\n`);
}

function secureServer(file) {
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=quillbase -addext subjectAltName=IP:127.0.0.1';
  const pem = execFileSync('openssl', request.split(' '), { encoding: 'utf8', stdio: 'pipe' });
  writeFileSync(file, pem.slice(pem.indexOf('-----BEGIN CERTIFICATE')));
  return createSecureServer({ key: pem, cert: pem, allowHTTP1: true }, respond);
}

const server = args.includes('--tls') ? secureServer(args[args.indexOf('--tls') + 1]) : createServer(respond);
server.listen(Number(args.find((arg) => /^\d+$/.test(arg)) ?? 0), '127.0.0.1', () => {
  console.log(`127.0.0.1:${server.address().port}`);
});
