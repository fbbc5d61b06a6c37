// The first program inside the sandbox, built as its own entry point. It opens the port that the probe knows as its
// proxy and hands that socket out to the recorder, which answers with the probe to run. So no value passes through a
// command line, and the channel is closed before the probe starts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { signalProcess, waitUntil } from '../processes.ts';
import { exitStatus, STOP_SIGNALS, startFailure } from '../shell.ts';
import { IGNORED_PROXY_HINT } from '../variables.ts';
import { ignoredProxy } from './bypass.ts';
import type { Probe } from './sandbox.ts';

/** Shorter than the recorder's own wait (`GRACE_MS`), and long enough for a `step` to record how it ended. */
const STRAGGLER_MS = 2000;

/** Among a descriptor's flags, which proc_pid_fdinfo(5) gives in octal. */
const CLOSE_ON_EXEC = 0o2000000;

/** A descriptor that the operator's shell left open would lead the probe past the mounts and the proxy. */
function closeInherited(): void {
  for (const descriptor of readdirSync('/proc/self/fdinfo').map(Number)) {
    const info = `/proc/self/fdinfo/${descriptor}`;
    const flags = descriptor > 2 && existsSync(info) && /^flags:\s*(\d+)/m.exec(readFileSync(info, 'latin1'))?.[1];
    if (flags && !(Number.parseInt(flags, 8) & CLOSE_ON_EXEC)) closeSync(descriptor);
  }
}

async function receiveProbe(host: string, port: number): Promise<Probe> {
  const listener = createServer().listen(port, host);
  await once(listener, 'listening');
  process.send?.('listening', listener);
  const [[probe]] = await Promise.all([once(process, 'message'), once(process, 'disconnect')]);
  await once(listener.close(), 'close');
  return probe;
}

async function run({ command: [program = '', ...args], env }: Probe): Promise<number> {
  const signalAll = (signal: NodeJS.Signals | 0) => child.pid !== undefined && signalProcess(-child.pid, signal);
  // The probe may be running before `spawn` returns, so signals are caught first.
  for (const signal of STOP_SIGNALS) process.on(signal, () => signalAll(signal));
  const child = spawn(program, args, { env, stdio: 'inherit', detached: true });
  const status = await new Promise<number>((resolve) => {
    child.on('exit', (code, signal) => resolve(exitStatus(code, signal)));
    child.on('error', (error) => {
      const { status, reason } = startFailure(error);
      console.error(`error: ${program}: ${reason} in the sandbox`);
      console.error('hint: Check that it is executable. One outside the system needs its full path, or --read.');
      resolve(status);
    });
  });
  signalAll('SIGTERM');
  await waitUntil(() => !signalAll(0), STRAGGLER_MS);
  if (ignoredProxy(status))
    console.error(`hint: The probe tried to reach the network without the proxy. ${IGNORED_PROXY_HINT}`);
  return status;
}

const [host = '', port] = process.argv.slice(2);
const probe = await receiveProbe(host, Number(port));
closeInherited();
process.exit(await run(probe));
