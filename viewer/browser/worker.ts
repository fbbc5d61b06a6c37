import { type Answer, AuditRunner, type Request } from './audit-runner.ts';

/** The whole script, as scripts/build.mjs wraps it. */
declare const viewerProgram: () => void;

export type SendRequest = (request: Request) => Promise<Answer>;

/** The worker's side. */
export function serve(): void {
  const runner = new AuditRunner();
  addEventListener('message', async ({ data }) => postMessage(await runner.answer(data)));
}

/** Asks a worker, one request at a time. Where a host's own policy forbids workers, the page does the work itself. */
export function connect(): SendRequest {
  const local = new AuditRunner();
  const started = new Promise<Worker | undefined>((resolve) => {
    const worker = new Worker(URL.createObjectURL(new Blob([`(${viewerProgram})()`], { type: 'text/javascript' })));
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => resolve(undefined);
    worker.postMessage({ trust: [] } satisfies Request);
  }).catch(() => undefined);

  const send: SendRequest = async (request) => {
    const worker = await started;
    if (!worker) return local.answer(request);
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(request);
    });
  };
  let queue: Promise<unknown> = started;
  return (request) => {
    const answer = queue.then(() => send(request));
    queue = answer;
    return answer;
  };
}
