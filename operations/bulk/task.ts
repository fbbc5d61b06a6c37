import { type ErrorData, ProbesealError } from '../../schema/errors.ts';
import type { RunOpener, StoreLocation } from '../../store/open.ts';
import { explainError } from '../../store/system/errors.ts';

export type TaskName = 'archive' | 'import' | 'audit' | 'gate' | 'fsck' | 'reindex' | 'rescore';

/** Work on one run that any thread can do. Its options and result must survive structured cloning. */
export interface Task<Options, Result> {
  /** Its key in worker.ts. */
  readonly name: TaskName;
  /** How many items make about 30 ms of work, which is what one message to a thread should carry. */
  readonly batch: number;
  run(item: string, runs: RunOpener, options: Options): Promise<Result>;
}

/** What a worker thread is started with. */
export interface WorkerSetup {
  readonly name: TaskName;
  readonly location: StoreLocation;
  readonly options: unknown;
}

/** One item's refusal does not stop the others. */
export type Attempt<Result> = { readonly item: string } & ({ readonly result: Result } | { readonly error: ErrorData });

export async function attemptAll<Options, Result>(
  task: Task<Options, Result>,
  items: readonly string[],
  runs: RunOpener,
  options: Options,
): Promise<Attempt<Result>[]> {
  const attempts: Attempt<Result>[] = [];
  for (const item of items) {
    try {
      attempts.push({ item, result: await task.run(item, runs, options) });
    } catch (thrown) {
      const error = explainError(thrown);
      if (!(error instanceof ProbesealError)) throw error;
      attempts.push({ item, error: error.toJSON() });
    }
  }
  return attempts;
}
