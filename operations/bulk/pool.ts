import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { RunOpener } from '../../store/open.ts';
import type { Progress } from '../../store/progress.ts';
import { type Attempt, attemptAll, type Task, type WorkerSetup } from './task.ts';

/** A thread takes about as long to start and warm up as this many batches take to do. */
const BATCHES_WORTH_A_THREAD = 6;
const MOST_THREADS = 8;
const QUEUED_FOR_A_WORKER = 3;

/** A worker thread. `owed` lists the batches that it has been sent and has not yet answered, oldest first. */
class WorkerThread<Result> {
  readonly owed: number[] = [];
  readonly #worker: Worker;
  readonly #exited: Promise<unknown>;

  constructor(
    setup: WorkerSetup,
    onDone: (batch: number, attempts: Attempt<Result>[]) => void,
    onError: (error: unknown) => void,
  ) {
    this.#worker = new Worker(createRequire(import.meta.url).resolve('#dist/cli/probeseal.cjs'), {
      workerData: setup,
      execArgv: [],
    });
    this.#worker.on('message', (attempts) => onDone(this.owed.shift() ?? -1, attempts)).on('error', onError);
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve));
  }

  send(batch: number, items: readonly string[]): void {
    this.owed.push(batch);
    this.#worker.postMessage(items);
  }

  /** Terminating a thread inside SQLite could leave a lock held, so it is asked to finish. */
  stop(): Promise<unknown> {
    this.#worker.postMessage('stop');
    return this.#exited;
  }
}

/**
 * Does a task for each item, on as many cores as are worth starting, and yields the attempts in the items' order. This
 * thread works too. Nobody runs far ahead of the consumer, so memory does not grow with the number of items.
 */
export async function* inParallel<Options, Result>(
  task: Task<Options, Result>,
  items: readonly string[],
  runs: RunOpener,
  options: Options,
  onProgress?: Progress,
): AsyncGenerator<Attempt<Result>> {
  const batches = Math.ceil(items.length / task.batch);
  const itemsOf = (batch: number) => items.slice(batch * task.batch, (batch + 1) * task.batch);
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.ceil(batches / BATCHES_WORTH_A_THREAD));
  const done = new Map<number, Attempt<Result>[]>();
  let failure: unknown;
  let wake = () => {};
  const workers = Array.from(
    { length: threads - 1 },
    () =>
      new WorkerThread<Result>(
        { name: task.name, location: runs.location, options },
        (batch, attempts) => {
          done.set(batch, attempts);
          wake();
        },
        (error) => {
          failure = error;
          wake();
        },
      ),
  );

  try {
    for (let head = 0, next = 0; head < batches; head++) {
      const horizon = Math.min(batches, head + threads * (QUEUED_FOR_A_WORKER + 1));
      do {
        if (failure) throw failure;
        for (const worker of workers) {
          while (worker.owed.length < QUEUED_FOR_A_WORKER && next < horizon) worker.send(next, itemsOf(next++));
        }
        if (done.has(head)) break;
        if (next < horizon) {
          const batch = next++;
          done.set(batch, await attemptAll(task, itemsOf(batch), runs, options));
          await nextTurn();
        } else await new Promise<void>((resolve) => (wake = resolve));
      } while (!done.has(head));
      yield* done.get(head) ?? [];
      done.delete(head);
      onProgress?.(Math.min(items.length, (head + 1) * task.batch), items.length);
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
  }
}
