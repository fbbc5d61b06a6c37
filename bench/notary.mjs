// A notary's memory, with as many probes at once as it admits. All is on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measure, probeseal, remove, row, work } from './measure.mjs';
import { CERTIFICATE } from './proxy.mjs';

const PROBES = 50;
const script = (name) => fileURLToPath(new URL(name, import.meta.url));

const env = { ...process.env, PROBESEAL_NOTARY_TOKEN: randomBytes(16).toString('hex') };
const started = [];

/** Returns the process, and the JSON that it prints first. */
async function launch([program, ...args]) {
  const child = spawn(program, args, { cwd: work, env, stdio: ['ignore', 'pipe', 'ignore'] });
  started.push(child);
  return { child, printed: JSON.parse(await once(child.stdout, 'data')) };
}

async function crowd(requests, bytes) {
  const target = await launch([process.execPath, script('proxy-target.mjs'), 'target.pem']);
  const serving = ['--sign', 'notary.key', '--listen', '0', '--state', 'state', '--json'];
  const notary = await launch(probeseal('notary', ...serving, '--allow-private', '--upstream-ca', 'target.pem'));
  const url = `https://127.0.0.1:${target.printed}/${bytes}?[1-${requests}]`;
  const operators = ['--import', import.meta.resolve('tsx'), script('notary-operators.mjs')];
  execFileSync(process.execPath, [...operators, notary.printed.address, url, String(PROBES)], { cwd: work, env });
  const peak =
    (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${notary.child.pid}/status`, 'latin1'))[1]) * 1024) / 1e6;
  row(`A notary with ${PROBES} probes at once, each of ${requests} × ${bytes / 1000} kB (MB of memory)`, '', '', peak, {
    most: 300,
  });
}

export async function notary() {
  writeFileSync(join(work, 'target.pem'), execFileSync('openssl', CERTIFICATE.split(' '), { stdio: 'pipe' }));
  measure(probeseal('keygen', '-o', 'notary'));
  for (const [requests, bytes] of [
    [20, 10_000],
    [2, 2_000_000],
  ]) {
    try {
      await crowd(requests, bytes);
    } finally {
      await Promise.all(started.splice(0).map((child) => child.kill() && once(child, 'exit')));
      remove('probes', 'state');
    }
  }
}
