import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { processIdentity, signalProcess, waitUntil } from '../processes.ts';
import { exitStatus } from '../shell.ts';

/** How long a program has to end once it is asked to. */
const GRACE_MS = 3000;

type Stdio = number | 'ignore' | 'pipe';

export interface Confined {
  readonly child: ChildProcess;
  /** The exit status. By then, no process of the sandbox is left. */
  readonly ended: Promise<number>;
  /** Passes a signal in, and kills whatever outlasts `GRACE_MS`. */
  stop(signal: NodeJS.Signals): Promise<number>;
}

/** The first process inside, which leads a session and so a process group. Nothing if bubblewrap never made it. */
async function leaderOf({ stdio: [, , , info] }: ChildProcess): Promise<number | undefined> {
  let text = '';
  for await (const chunk of info instanceof Readable ? info : []) {
    text += chunk;
    const pid = /"child-pid": *(\d+)\D/.exec(text)?.[1];
    if (pid) return Number(pid);
  }
  return undefined;
}

/**
 * Starts bubblewrap, whose `args` must hold `--new-session` and `--die-with-parent`. It is detached, so that Ctrl-C
 * reaches the recorder alone, which ends things in order.
 */
export function confine(
  bwrap: string,
  args: readonly string[],
  stdio: readonly [Stdio, Stdio, Stdio],
  { ipc, ...options }: Pick<SpawnOptions, 'cwd' | 'env'> & { readonly ipc?: boolean },
): Confined {
  const child = spawn(bwrap, ['--info-fd', '3', ...args], {
    env: {},
    ...options,
    stdio: [...stdio, 'pipe', ipc ? 'ipc' : 'ignore'],
    detached: true,
  });
  const leader = leaderOf(child);
  const exited = new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => resolve(exitStatus(code, signal)));
  });
  // bubblewrap returns with its command, while the kernel is still killing what that left behind.
  const ended = Promise.all([exited, leader]).then(async ([status, pid]) => {
    if (pid) await waitUntil(() => processIdentity(pid) === undefined, GRACE_MS);
    return status;
  });
  return {
    child,
    ended,
    async stop(signal) {
      const pid = await leader;
      if (pid && child.exitCode === null && child.signalCode === null) signalProcess(-pid, signal);
      const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      return ended.finally(() => clearTimeout(timer));
    },
  };
}
