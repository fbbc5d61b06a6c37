// A made-up API for the walk-through in docs/recording.md. It listens on loopback only, and prints its address.
// usage: node quillbase-api.mjs [PORT] [--live]
// Without --live, the keys that it mints work only in a sandbox, and a live one needs a phone number.
import { randomBytes, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';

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

const server = createServer((request, response) => {
  const [status, body] = answer(request);
  response.writeHead(status, { 'content-type': 'application/json', 'x-request-id': randomUUID() });
  response.end(`${JSON.stringify(body)}\n`);
});
server.listen(Number(args.find((arg) => /^\d+$/.test(arg)) ?? 0), '127.0.0.1', () => {
  console.log(`127.0.0.1:${server.address().port}`);
});
