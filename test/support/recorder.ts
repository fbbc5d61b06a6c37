// For tests that run the command while a server of their own answers it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { BIN, cleanEnv } from './cli.ts';

/** A server on loopback, which lists the paths that it was asked for in `asked`. */
export async function serve(handler = (_request, response) => response.end('{"ok":true}')) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    handler(request, response);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return { asked, host, url: `http://${host}` };
}

/** Starts the built command. `result` settles with `status`, `stdout` and `stderr`. */
export function start(args, { env = {}, bin = BIN, ...options } = {}) {
  const child = spawn(process.execPath, [bin, ...args], { env: cleanEnv(env), ...options });
  child.stdin.end();
  const result = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, result };
}
