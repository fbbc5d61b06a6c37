import { parentPort, workerData } from 'node:worker_threads';
import { RunOpener } from '../../store/open.ts';
import { attemptAll, type Task, type TaskName, type WorkerSetup } from './task.ts';

const TASKS: Record<TaskName, () => Promise<Task<never, unknown>>> = {
  archive: async () => (await import('../archive.ts')).archiveTask,
  import: async () => (await import('../import.ts')).importTask,
  audit: async () => (await import('../audit-all.ts')).auditTask,
  gate: async () => (await import('../gate/task.ts')).gateTask,
  fsck: async () => (await import('../fsck/run.ts')).fsckTask,
  reindex: async () => (await import('../reindex.ts')).reindexTask,
  rescore: async () => (await import('../rescore.ts')).rescoreTask,
};

/** The life of a worker thread: see pool.ts. */
export async function serve(): Promise<void> {
  const { name, location, options }: WorkerSetup = workerData;
  const task = await TASKS[name]();
  const runs = new RunOpener(location);
  let queue = Promise.resolve();

  parentPort?.on('message', (items: readonly string[] | 'stop') => {
    queue = queue.then(async () => {
      if (items !== 'stop') return parentPort?.postMessage(await attemptAll(task, items, runs, options as never));
      runs.close();
      parentPort?.close();
    });
  });
}
