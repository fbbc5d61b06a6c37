import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import type { Endpoint } from '../../evidence/proxy/endpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { excerpt } from '../../schema/words.ts';
import { filterPatterns } from '../allowlist.ts';
import { waitUntil } from '../processes.ts';
import { confine } from './bwrap.ts';
import type { Programs } from './programs.ts';

export const LOOPBACK = '127.0.0.1';

const START_MS = 20_000;
/** tinyproxy cannot be handed a socket, so another program may take the port that was found free. */
const ATTEMPTS = 3;

interface ProxyOptions {
  readonly programs: Programs;
  readonly allowlist: readonly Endpoint[];
  /** An empty file. */
  readonly log: string;
  /** A folder for its settings, which the probe cannot see. */
  readonly folder: string;
}

interface Proxy {
  readonly port: number;
  stop(): Promise<unknown>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** With no `LogFile`, it logs to its standard output. See tinyproxy.conf(5). */
const settings = (port: number): string[] => [
  `Listen ${LOOPBACK}`,
  `Port ${port}`,
  'LogLevel Info',
  'MaxClients 256',
  'DisableViaHeader Yes',
  'Filter "filter"',
  'FilterURLs Yes',
  'FilterDefaultDeny Yes',
];

async function launch({ programs, log, folder }: ProxyOptions): Promise<Proxy | { complaint: string }> {
  const port = await freePort();
  writeFileSync(join(folder, 'tinyproxy.conf'), `${settings(port).join('\n')}\n`);
  // Under bubblewrap too, so that it can write nothing but its log, and cannot outlive a recorder that is killed.
  const args = ['--ro-bind', '/', '/', '--new-session', '--die-with-parent', programs.tinyproxy];
  const output = openSync(log, 'a');
  const proxy = confine(programs.bwrap, [...args, '-d', '-c', 'tinyproxy.conf'], ['ignore', output, 'pipe'], {
    cwd: folder,
    env: { TZ: 'UTC0' },
  });
  closeSync(output);
  let complaint = '';
  proxy.child.stderr?.on('data', (chunk) => {
    complaint += chunk;
  });
  const listening = () => readFileSync(log, 'latin1').includes('Accepting connections');
  await waitUntil(() => proxy.child.exitCode !== null || listening(), START_MS);
  const stop = () => proxy.stop('SIGTERM');
  if (listening()) return { port, stop };
  await stop();
  return { complaint };
}

/** Starts a tinyproxy on the host's loopback that refuses whatever is not on the allowlist. */
export async function startProxy(options: ProxyOptions): Promise<Proxy> {
  writeFileSync(join(options.folder, 'filter'), `${options.allowlist.flatMap(filterPatterns).join('\n')}\n`);
  for (let attempt = 1; ; attempt++) {
    const result = await launch(options);
    if ('port' in result) return result;
    if (attempt < ATTEMPTS) continue;
    throw new ProbesealError('missing-program', 'tinyproxy did not start, so the probe was not run', {
      details: [excerpt(result.complaint, 200)].filter(Boolean),
      hint: `Check that ${options.programs.tinyproxy} is version 1.11 or later, built with filtering.`,
    });
  }
}
