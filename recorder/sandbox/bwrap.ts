import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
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

/**
 * The first process inside, which leads a session and so a process group. Nothing if bubblewrap never made it.
 * The report is read to its end: bubblewrap writes it in pieces, and a closed pipe would kill it halfway through its set-up.
 */
async function leaderOf({ stdio: [, , , info] }: ChildProcess): Promise<number | undefined> {
  const pid = info instanceof Readable && /"child-pid": *(\d+)/.exec(await text(info))?.[1];
  return pid ? Number(pid) : undefined;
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
  // bubblewrap returns with its command, while the kernel is still killing what that left behind. If it was itself
  // killed during its set-up, the leader has not yet asked to die with it, and would wait for ever.
  const started = leader.then((pid) => ({ pid, identity: pid && processIdentity(pid) }));
  const ended = Promise.all([exited, started]).then(async ([status, { pid, identity }]) => {
    if (pid && identity && !(await waitUntil(() => processIdentity(pid) !== identity, GRACE_MS))) {
      signalProcess(pid, 'SIGKILL');
    }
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
