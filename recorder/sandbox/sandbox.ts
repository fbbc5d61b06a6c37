import { once } from 'node:events';
import { Server } from 'node:net';
import { ProbesealError } from '../../schema/errors.ts';
import { packageFile } from '../package.ts';
import { LOOPBACK } from '../variables.ts';
import { type Confined, confine } from './bwrap.ts';
import { INSIDE } from './environment.ts';
import { type Mount, mountArguments } from './mounts.ts';
import { ISOLATION } from './programs.ts';

export interface Probe {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

interface SandboxOptions {
  readonly bwrap: string;
  readonly mounts: readonly Mount[];
  readonly workingFolder: string;
  /** Takes the socket that the probe knows as its proxy. */
  serve(listener: Server): void;
  /** The descriptor for the probe's standard output. */
  readonly stdout: number;
}

export type Sandbox = Pick<Confined, 'ended' | 'stop'>;

/** Starts the probe with no network but the proxy. If this throws, the probe has not run. */
export async function startSandbox(probe: Probe, options: SandboxOptions): Promise<Sandbox> {
  const init = [process.execPath, packageFile('dist/cli/sandbox-init.js'), LOOPBACK, String(INSIDE.proxyPort)];
  const view = mountArguments(options.mounts, options.workingFolder);
  const args = [...ISOLATION, '--hostname', 'sandbox', ...view, ...init];
  const { child, ended, stop } = confine(options.bwrap, args, [0, options.stdout, 2], { ipc: true });
  const [, listener] = await Promise.race([once(child, 'message'), ended.then(() => [])]);
  if (!(listener instanceof Server)) {
    throw new ProbesealError('io', 'bubblewrap could not set up the sandbox, so the probe was not run', {
      hint: 'Its own message, above, names the cause.',
    });
  }
  options.serve(listener);
  child.send(probe, () => child.connected && child.disconnect());
  return { ended, stop };
}
