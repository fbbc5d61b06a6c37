// Drives a real tinyproxy and curl against a server on loopback, and reads the proxy's log back.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkEgress } from '../../verifiers/egress.ts';
import { checkTimeline } from '../../verifiers/timeline.ts';
import { scratch } from '../support/cli.ts';
import { iso, loadTranscript, quoted, transcriptOf, verdictOf } from '../support/egress.ts';

const HOST = '127.0.0.1';

async function serve() {
  const server = createServer((_, response) => response.end('ok')).listen(0, HOST);
  await once(server, 'listening');
  return { port: server.address().port, close: () => once(server.close(), 'close') };
}

async function unusedPort() {
  const { port, close } = await serve();
  await close();
  return port;
}

const accepts = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, HOST, () => resolve(socket.end() && true)).on('error', () => resolve(false));
  });

/** Returns the log of one life of the proxy, in which curl is run once for each list of arguments, all at once. */
async function proxied({ level, zone, tunnels }, calls) {
  const [folder, port] = [scratch(), await unusedPort()];
  const settings = [
    `Listen ${HOST}`,
    `Port ${port}`,
    `LogLevel ${level}`,
    'LogFile "log"',
    'Filter "filter"',
    'FilterDefaultDeny Yes',
  ];
  writeFileSync(join(folder, 'conf'), `${[...settings, ...tunnels.map((one) => `ConnectPort ${one}`)].join('\n')}\n`);
  writeFileSync(join(folder, 'filter'), '^127\\.0\\.0\\.1$\n');
  const proxy = spawn('tinyproxy', ['-d', '-c', 'conf'], { cwd: folder, env: { PATH: process.env.PATH, TZ: zone } });
  await once(proxy, 'spawn');
  try {
    while (!(await accepts(port))) {
      assert.equal(proxy.exitCode, null, 'tinyproxy stopped before it listened');
      await sleep(20);
    }
    const curl = (args) =>
      new Promise((resolve, reject) => {
        const options = ['-q', '-s', '-m', '20', '--noproxy', '', '-x', `http://${HOST}:${port}`];
        execFile('curl', [...options, ...args], (error) => (error?.code === 'ENOENT' ? reject(error) : resolve()));
      });
    await Promise.all(calls.map(curl));
    return readFileSync(join(folder, 'log'), 'utf8');
  } finally {
    proxy.kill('SIGKILL');
  }
}

const LEVELS = [
  { level: 'Info', zone: 'UTC0', tally: '3 1 1 0', honest: 'pass', narrowed: 'fail' },
  { level: 'Connect', zone: 'JST-9', tally: '3 0 1 1', honest: 'pass', narrowed: 'fail' },
  { level: 'Notice', zone: 'NST3:30', tally: '0 0 1 0', honest: 'unchecked log-level', narrowed: 'unchecked' },
];

for (const { level, zone, tally, honest, narrowed } of LEVELS) {
  test(`tinyproxy at level ${level}, in the zone ${zone}`, async (context) => {
    const [server, forbidden, closed] = [await serve(), await serve(), await unusedPort()];
    context.after(() => Promise.all([server.close(), forbidden.close()]));
    const url = (port, host = HOST) => `http://${host}:${port}/`;
    const up = Math.floor(Date.now() / 1000) * 1000;
    const log = await proxied({ level, zone, tunnels: [server.port, closed] }, [
      [`${url(server.port)}?q=${'a'.repeat(900)}`],
      ['-p', url(server.port)],
      ['-p', url(server.port), url(server.port), url(server.port)],
      ['-p', url(forbidden.port)],
      ['-p', url(closed)],
      ['-p', url(server.port, 'LocalHost')],
      [url(server.port, 'localhost')],
    ]);
    const down = Math.floor(Date.now() / 1000) * 1000;
    const rows = {
      Date: iso(up).slice(0, 10),
      'Sandbox up': iso(up),
      'Sandbox down': iso(down),
      'Wall clock': `${(down - up) / 1000} s`,
    };
    const load = (allowed) =>
      loadTranscript(transcriptOf([`Allowlist: \`${allowed}\`.`, quoted(log)], rows), { 'egress.log': log });

    const run = await load(HOST);
    assert.deepEqual(
      run.egress.hosts.map((counts) => Object.values(counts).join(' ')),
      [`${HOST} ${tally}`, 'localhost 0 2 0 0'],
    );
    assert.ok(run.egress.connections.every(({ at }) => up <= at && at <= down + 1000));
    assert.deepEqual([checkEgress(run), checkTimeline(run)].map(verdictOf), [honest, 'pass']);
    assert.equal(checkEgress(await load('localhost')).status, narrowed);
  });
}
