// One HTTP request, with a time-out on silence and a few more tries.
import { request as http, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import type { Chunks } from '../../schema/bytes.ts';
import { messageOf, ProbesealError } from '../../schema/errors.ts';
import { plural } from '../../schema/words.ts';
import { CHECK_PROXY, type HttpProxy, proxyFor } from './proxy/proxy.ts';

export interface RetryPolicy {
  /** How long a connection may stay silent. A transfer that moves may take any time. */
  readonly idleMs: number;
  readonly tries: number;
  /** The longest pause after the first try. It doubles after each. */
  readonly pauseMs: number;
}

export const DEFAULT_RETRIES: RetryPolicy = { idleMs: 30_000, tries: 5, pauseMs: 400 };

export interface HttpRequest {
  readonly method: 'GET' | 'HEAD' | 'PUT' | 'POST';
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly body?: Chunks | undefined;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: AsyncIterable<Uint8Array>;
  /** Whether an earlier try failed, and so may have taken effect unseen. */
  readonly retried: boolean;
}

/** A failure that may not happen again, so the request is retried. */
export class RetryableError extends Error {
  readonly waitMs: number;

  constructor(cause: unknown, waitMs = 0) {
    // A failure to reach any of a host's addresses has a code and no message.
    super(messageOf(cause) || String((cause as NodeJS.ErrnoException).code));
    this.waitMs = waitMs;
  }
}

/** S3 answers 409 when two conditional writes overlap. To a POST, 409 is a witness's answer. */
const isRetryable = (status: number, { method }: HttpRequest): boolean =>
  [408, 429, 500, 502, 503, 504].includes(status) || (status === 409 && method !== 'POST');

/** A proxy's own answer must not pass for the server's: its 404 would say that a file is gone. */
function refusedByProxy({ name }: HttpProxy, request: HttpRequest, status: number): Error {
  if (isRetryable(status, request)) return new RetryableError(`no tunnel was opened (${status})`);
  const message = `the proxy ${name} answered ${status} when asked for ${request.url.host}`;
  return new ProbesealError('network', message, { hint: CHECK_PROXY });
}

function send(asked: HttpRequest, proxy: HttpProxy | undefined, idleMs: number): Promise<IncomingMessage> {
  const { method, url, headers, body = [] } = asked;
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http)(url, {
      method,
      headers,
      timeout: idleMs,
      agent: proxy?.agent,
    });
    let response: IncomingMessage | undefined;
    request.on('timeout', () => (response ?? request).destroy(new Error(`nothing came for ${idleMs / 1000} s`)));
    request.on('error', (error) => reject(new RetryableError(error)));
    let tunnelStatus = 200;
    request.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
      tunnelStatus = statusCode;
    });
    request.on('response', (arrived) => {
      if (proxy && (tunnelStatus !== 200 || arrived.statusCode === 407)) {
        reject(refusedByProxy(proxy, asked, arrived.statusCode ?? 0));
        request.destroy();
        return;
      }
      response = arrived.on('close', () => request.writableEnded || request.destroy());
      resolve(response);
    });
    const source = Readable.from(body, { objectMode: false }).on('error', (error) => {
      reject(error);
      request.destroy();
    });
    source.pipe(request.on('close', () => source.destroy()));
  });
}

/** A tiled log may be served with gzip, unasked. */
async function* bodyOf(response: IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    yield* response.headers['content-encoding'] === 'gzip' ? pipeline(response, createGunzip(), () => {}) : response;
  } catch (error) {
    throw new RetryableError(error);
  }
}

/**
 * `makeRequest` is called for each try, because a request's signature expires and its body can be read only once.
 * `place` names the file in an error.
 */
export async function sendWithRetries<T>(
  place: string,
  makeRequest: () => HttpRequest | Promise<HttpRequest>,
  use: (answer: HttpResponse) => Promise<T>,
  { idleMs, tries, pauseMs }: RetryPolicy,
): Promise<T> {
  for (let tried = 1; ; tried++) {
    let response: IncomingMessage | undefined;
    let proxy: HttpProxy | undefined;
    let failure: RetryableError;
    try {
      const request = await makeRequest();
      proxy = proxyFor(request.url, idleMs);
      response = await send(request, proxy, idleMs);
      const { statusCode: status = 0, headers } = response;
      if (!isRetryable(status, request))
        return await use({ status, headers, body: bodyOf(response), retried: tried > 1 });
      failure = new RetryableError(`the server answered ${status}`, Number(headers['retry-after']) * 1000 || 0);
    } catch (error) {
      if (!(error instanceof RetryableError)) throw error;
      failure = error;
    } finally {
      if (response?.complete) response.resume();
      else response?.destroy();
    }
    if (tried >= tries) {
      const attempts = `${plural(tries, 'try', 'tries')}${proxy ? ` through the proxy ${proxy.name}` : ''}`;
      throw new ProbesealError('network', `${place}: ${failure.message}, after ${attempts}`, {
        hint: 'Check the address and the connection, and run the command again: it carries on where it stopped.',
      });
    }
    const backOff = pauseMs * 2 ** (tried - 1) * (0.5 + Math.random() / 2);
    await sleep(Math.max(backOff, Math.min(failure.waitMs, idleMs)));
  }
}
