// For tests of the recorder: a server to probe, the command run beside it, and an operator's judgement.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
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

/** Judges a draft as an operator would: each answer replaces the TODO on the line that names its key. */
export function judge(folder, answers) {
  const path = join(folder, 'transcript.md');
  const lines = readFileSync(path, 'utf8').split('\n');
  for (const [key, answer] of Object.entries(answers)) {
    const index = lines.findIndex((line) => line.includes(key) && line.includes('TODO'));
    lines[index] = lines[index].replace('TODO', () => answer).replace('TODO', 'As the steps show.');
  }
  writeFileSync(path, lines.join('\n'));
}

/** A whole judgement under the example rubric, which scores 53. */
export const WALLED = {
  '> ': 'Obtain a key and create a live notebook.',
  'Real money spent': '$0.00',
  'Human interventions': '0',
  Verdict: '`blocked`',
  Blocker: '`sms`',
  '| access': '0',
  '| payment': '25',
  '| interface': '12',
  '| completion': '8',
  '| docs': '5',
  'permissive-tos': 'awarded',
  'security-posture': 'withheld',
  'secret-in-url': 'not found',
};
