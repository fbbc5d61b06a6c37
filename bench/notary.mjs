// A notary's memory, with as many probes at once as it admits. All is on loopback.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { measure, probeseal, remove, row, work } from './measure.mjs';
import { CERTIFICATE } from './proxy.mjs';

const [PROBES, REQUESTS, BYTES] = [50, 10, 100_000];

const env = { ...process.env, PROBESEAL_NOTARY_TOKEN: randomBytes(16).toString('hex') };
const started = [];

/** Returns the process, and the JSON that it prints first. */
async function launch([program, ...args]) {
  const child = spawn(program, args, { cwd: work, env, stdio: ['ignore', 'pipe', 'ignore'] });
  started.push(child);
  return { child, printed: JSON.parse(await once(child.stdout, 'data')) };
}

async function crowd() {
  writeFileSync(join(work, 'target.pem'), execFileSync('openssl', CERTIFICATE.split(' '), { stdio: 'pipe' }));
  measure(probeseal('keygen', '-o', 'notary'));
  const target = await launch([
    process.execPath,
    fileURLToPath(new URL('proxy-target.mjs', import.meta.url)),
    'target.pem',
  ]);
  const serving = ['--sign', 'notary.key', '--listen', '0', '--state', 'state', '--json'];
  const notary = await launch(probeseal('notary', ...serving, '--allow-private', '--upstream-ca', 'target.pem'));
  const using = ['--allow', '127.0.0.1', '--notary', notary.printed.address, '--notary-key', 'notary.pub', '--json'];
  const operators = [];
  for (let at = 0; at < PROBES; at++) operators.push(await launch(probeseal('proxy', ...using, '-o', `probes/${at}`)));

  const url = `https://127.0.0.1:${target.printed}/${BYTES}?[1-${REQUESTS}]`;
  const probe = ({ printed: { address, ca } }) =>
    promisify(execFile)('curl', ['-qsSf', '--noproxy', '', '-x', address, '--cacert', ca, url], { maxBuffer: 2 ** 24 });
  await Promise.all(operators.map(probe));
  const exits = await Promise.all(operators.map(({ child }) => child.kill() && once(child, 'exit')));
  if (exits.some(([status]) => status !== 0)) throw new Error('a probe was not signed');
  const peak =
    (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${notary.child.pid}/status`, 'latin1'))[1]) * 1024) / 1e6;
  row(`A notary with ${PROBES} probes at once, each of ${REQUESTS} answers of 100 kB (MB of memory)`, '', '', peak, {
    most: 300,
  });
}

export async function notary() {
  try {
    await crowd();
  } finally {
    await Promise.all(started.map((child) => child.kill() && once(child, 'exit')));
    remove('probes', 'state');
  }
}
