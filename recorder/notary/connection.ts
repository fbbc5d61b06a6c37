/** The operator's one connection to a notary. */
import { once } from 'node:events';
import { type ClientHttp2Session, type ClientHttp2Stream, connect } from 'node:http2';
import { ProbesealError } from '../../schema/errors.ts';
import { LIMITS } from '../../schema/limits.ts';
import { excerpt } from '../../schema/words.ts';
import { causeOf } from '../proxy/message.ts';
import type { NotarySettings } from './plan.ts';
import { readUpTo } from './protocol.ts';

/** A notary that leaves a ping unanswered for this long is given up. */
const PING_MS = 60_000;

const HINTS: Record<number, string> = {
  401: 'Export the token that the notary gave you as PROBESEAL_NOTARY_TOKEN.',
  503: 'Try again when another probe has ended.',
};

export class NotaryConnection {
  readonly name: string;
  readonly #token: string;
  readonly #session: ClientHttp2Session;
  #cause: Error | undefined;

  constructor({ url, token }: Pick<NotarySettings, 'url' | 'token'>) {
    this.name = `the notary at ${url.origin}`;
    this.#token = token;
    // Set explicitly, so that no environment variable can turn it off.
    const session = connect(url, { rejectUnauthorized: true, maxSessionMemory: 64 });
    let isAnswered = true;
    const timer = setInterval(() => {
      if (!isAnswered || session.connecting) session.destroy(new Error(`no answer in ${PING_MS / 1000} s`));
      isAnswered = false;
      if (session.destroyed) return;
      session.ping(() => {
        isAnswered = true;
      });
    }, PING_MS).unref();
    session.on('close', () => clearInterval(timer));
    this.#session = session.on('error', (error) => {
      this.#cause ??= error;
    });
  }

  /** A stream in both directions. It throws if the connection has ended. */
  open(path: string): ClientHttp2Stream {
    const stream = this.#session.request({ ':method': 'POST', ':path': path, authorization: `Bearer ${this.#token}` });
    return stream.on('error', () => stream.destroy());
  }

  /** The whole answer to one request. */
  async ask(path: string, body = ''): Promise<Buffer> {
    const [status, answer] = await this.#exchange(path, body).catch((error) => {
      const cause: { reason?: string } = this.#cause ?? error;
      // OpenSSL's `reason` is its message without the codes and the line of its source.
      throw new ProbesealError('network', `the connection to ${this.name} failed (${cause.reason ?? causeOf(cause)})`, {
        hint: 'Check the address, and that the notary is running. For a private authority, set NODE_EXTRA_CA_CERTS.',
        cause,
      });
    });
    if (status === 200) return answer;
    throw new ProbesealError(
      status === 503 ? 'busy' : 'network',
      `${this.name} refused: ${excerpt(String(answer), 200)}`,
      {
        hint: HINTS[status] ?? 'Check that it is a notary, of the same release as your probeseal.',
      },
    );
  }

  close(): void {
    this.#session.destroy();
  }

  async #exchange(path: string, body: string): Promise<[status: number, answer: Buffer]> {
    const stream = this.open(path);
    stream.end(body);
    const [headers] = await Promise.race([once(stream, 'response'), once(stream, 'close')]);
    const answer = headers && (await readUpTo(stream, LIMITS.heldFileBytes));
    if (!answer || this.#session.destroyed) throw new Error('it broke off');
    return [headers[':status'], answer];
  }
}
