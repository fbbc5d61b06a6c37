import { ProbesealError } from '../../schema/errors.ts';
import { AuditRunner } from './audit-runner.ts';
import { type Failure, failureOf, USE_THE_COMMAND } from './failure.ts';

/** The whole script, as scripts/build.mjs wraps it. */
declare const viewerProgram: () => void;

type Method = keyof AuditRunner;
type Result<Name extends Method> = Awaited<ReturnType<AuditRunner[Name]>>;
type Request = readonly [method: Method, argument: unknown];
type Answer = { readonly result: unknown } | { readonly failure: Failure };

/** Calls a method of the runner, wherever that is. */
type Ask = <Name extends Method>(name: Name, argument: Parameters<AuditRunner[Name]>[0]) => Promise<Result<Name>>;

const answer = (runner: AuditRunner, [method, argument]: Request): Promise<Answer> =>
  runner[method](argument as never).then(
    (result) => ({ result }),
    (error) => ({ failure: failureOf(error) }),
  );

/** The worker's side. Its first message says that it has started. */
export function serve(): void {
  const runner = new AuditRunner();
  addEventListener('message', async ({ data }) => postMessage(await answer(runner, data)));
  postMessage(null);
}

/** Asks a worker, one request at a time. Where a host's own policy forbids workers, the page does the work itself. */
export function connect(): Ask {
  const local = new AuditRunner();
  const started = new Promise<Worker | undefined>((resolve) => {
    const worker = new Worker(URL.createObjectURL(new Blob([`(${viewerProgram})()`], { type: 'text/javascript' })));
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => resolve(undefined);
  }).catch(() => undefined);

  async function send(request: Request): Promise<Answer> {
    const worker = await started;
    if (!worker) return answer(local, request);
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ failure: { message, hint: USE_THE_COMMAND } });
      worker.postMessage(request);
    });
  }

  let queue: Promise<unknown> = started;
  return async <Name extends Method>(name: Name, argument: unknown): Promise<Result<Name>> => {
    const turn = queue.then(() => send([name, argument]));
    queue = turn;
    const answered = await turn;
    if ('result' in answered) return answered.result as Result<Name>;
    throw new ProbesealError('invalid', answered.failure.message, answered.failure);
  };
}
