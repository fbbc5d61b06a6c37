// Our proxy beside tinyproxy, between curl and an HTTPS server, all on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measure, probeseal, remove, row, sideBySide, work } from './measure.mjs';

export const CERTIFICATE =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=bench -addext subjectAltName=IP:127.0.0.1';
const [GiB, REQUESTS, TUNNELS, CONNECTIONS] = [2 ** 30, 300, 50, 200];

const started = [];

/** Returns the process, once it has printed something that matches, and that text. */
async function launch([program, ...args], ready) {
  const child = spawn(program, args, { cwd: work, stdio: ['ignore', 'pipe', 'ignore'] });
  started.push(child);
  for (let printed = ''; ; ) {
    printed += await once(child.stdout, 'data');
    if (ready.test(printed)) return { child, printed };
  }
}

async function tinyproxy() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  writeFileSync(
    join(work, 'tinyproxy.conf'),
    `Listen 127.0.0.1\nPort ${port}\nMaxClients 256\nLogFile "tinyproxy.log"\n`,
  );
  started.push(spawn('tinyproxy', ['-d', '-c', 'tinyproxy.conf'], { cwd: work, stdio: 'ignore' }));
  return { address: `http://127.0.0.1:${port}` };
}

async function ours(folder, ...options) {
  const { child, printed } = await launch(
    probeseal('proxy', '--allow', '127.0.0.1', '-o', folder, '--json', ...options),
    /^\}/m,
  );
  const peak = () =>
    (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'latin1'))[1]) * 1024) / 1e6;
  return { ...JSON.parse(printed), peak };
}

async function compare() {
  writeFileSync(join(work, 'target.pem'), execFileSync('openssl', CERTIFICATE.split(' '), { stdio: 'pipe' }));
  const { printed } = await launch(
    [process.execPath, fileURLToPath(new URL('proxy-target.mjs', import.meta.url)), 'target.pem'],
    /\n/,
  );
  const proxies = {
    direct: { address: '' },
    peer: await tinyproxy(),
    tunnel: await ours('tunnel'),
    capture: await ours('capture', '--capture', '--upstream-ca', 'target.pem'),
  };
  const curl = ({ address, ca = 'target.pem' }, path, options) =>
    measure([
      'curl',
      '-qsSf',
      '--noproxy',
      '',
      '-x',
      address,
      '--cacert',
      ca,
      ...options,
      `https://127.0.0.1:${printed.trim()}/${path}`,
    ]);
  const race = (names, rounds, path, ...options) =>
    sideBySide(rounds, Object.fromEntries(names.map((name) => [name, () => curl(proxies[name], path, options)])));
  const each = ({ seconds }, count) => `${((seconds * 1000) / count).toFixed(2)} ms`;

  const warm = race(Object.keys(proxies), 3, `2000?[1-${REQUESTS}]`);
  const fresh = race(['peer', 'tunnel'], 3, `2000?[1-${TUNNELS}]`, '--http1.1', '-H', 'Connection: close');
  const bulk = race(['peer', 'tunnel'], 1, GiB, '--http1.1');
  const tunnelRow = (name, { tunnel, peer }, count) =>
    row(name, each(tunnel, count), `tinyproxy: ${each(peer, count)}`, tunnel.seconds / peer.seconds, { most: 2 });
  tunnelRow('A warm request through a tunnel', warm, REQUESTS);
  tunnelRow('A new tunnel and one request', fresh, TUNNELS);
  tunnelRow('1 GiB through a tunnel', bulk, 1);
  const added = ((warm.capture.seconds - warm.direct.seconds) * 1000) / REQUESTS;
  row(
    'A warm request, captured (ms added)',
    each(warm.capture, REQUESTS),
    `no proxy: ${each(warm.direct, REQUESTS)}`,
    added,
    { most: 5 },
  );

  const crowd = ['--http1.1', '--parallel', '--parallel-immediate', '--parallel-max', String(CONNECTIONS)];
  for (const name of ['tunnel', 'capture']) {
    curl(proxies[name], `1000000?[1-${CONNECTIONS}]`, crowd);
    curl(proxies[name], GiB, []);
    row(
      `${CONNECTIONS} downloads of 1 MB at once, then 1 GiB, by ${name} (MB of memory)`,
      '',
      '',
      proxies[name].peak(),
      { most: 200 },
    );
  }
}

export async function proxy() {
  try {
    await compare();
  } finally {
    await Promise.all(started.map((child) => child.kill() && once(child, 'exit')));
    remove('tunnel', 'capture');
  }
}
