import { spawn, spawnSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { exitStatus, STOP_SIGNALS, startFailure } from '../shell.ts';

/** How long a process that the command left in the background may keep its silent output open. */
const LINGER_MS = 1000;

/** Takes each piece of an output, and says whether it wants more. The next is not read until it settles. */
export type Sink = (chunk: Buffer) => Promise<boolean>;

interface Pipe {
  readonly reader: Readable;
  readonly writer: number;
}

/** Node gives a child sockets, which Linux cannot open as /dev/stdout or /dev/stderr, as scripts often do. */
function realPipes(): Pipe[] {
  if (process.platform !== 'linux') return [];
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'probeseal-'));
    const paths = [join(folder, 'out'), join(folder, 'err')];
    spawnSync('mkfifo', paths);
    return paths.map((path) => ({
      reader: new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false }),
      writer: openSync(path, constants.O_WRONLY),
    }));
  } catch {
    return []; // Sockets serve all but those scripts.
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

async function drain(output: Readable | null, sink: Sink, exited: Promise<unknown>): Promise<void> {
  if (!output) return;
  let [reading, abandoned] = [true, false];
  let timer: NodeJS.Timeout | undefined;
  exited.then(() => {
    timer = setInterval(() => {
      abandoned = reading && output.readableLength === 0;
      if (abandoned) output.destroy();
    }, LINGER_MS).unref();
  });
  try {
    for await (const chunk of output) {
      reading = false;
      if (!(await sink(chunk))) break;
      reading = true;
      timer?.refresh();
    }
  } catch (error) {
    if (!abandoned) throw error;
  } finally {
    clearInterval(timer);
  }
}

/** Runs a command to its end. A signal is passed on, so that the step is still written down. */
export async function runChild(
  [program = '', ...args]: readonly string[],
  stdout: Sink,
  stderr: Sink,
): Promise<{ exit: number; at: number; durationMs: number }> {
  const [out, err] = realPipes();
  // The command may be running before `spawn` returns, so signals are caught first. They are handled only after it.
  for (const signal of STOP_SIGNALS) process.on(signal, () => child.kill(signal));
  const [at, start] = [Date.now(), performance.now()];
  const child = spawn(program, args, { stdio: ['inherit', out?.writer ?? 'pipe', err?.writer ?? 'pipe'] });
  for (const pipe of [out, err]) if (pipe) closeSync(pipe.writer);
  const exited = new Promise<number>((resolve, reject) => {
    child.on('exit', (code, signal) => resolve(exitStatus(code, signal)));
    child.on('error', (error) => {
      const { status, reason } = startFailure(error);
      stderr(Buffer.from(`${program}: ${reason}\n`)).then(() => resolve(status), reject);
    });
  }).then((exit) => ({ exit, at, durationMs: Number((performance.now() - start).toFixed(3)) }));
  const [result] = await Promise.all([
    exited,
    drain(out?.reader ?? child.stdout, stdout, exited),
    drain(err?.reader ?? child.stderr, stderr, exited),
  ]);
  return result;
}
