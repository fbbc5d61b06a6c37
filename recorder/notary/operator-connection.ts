/** One operator's connection, at the notary. It may hold one probe. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import type { IncomingHttpHeaders, ServerHttp2Session, ServerHttp2Stream } from 'node:http2';
import { pipeline } from 'node:stream/promises';
import { ProbesealError } from '../../schema/errors.ts';
import type { NotaryRequest } from '../../schema/generated/notary-request.ts';
import { validate } from '../../schema/generated/validate-notary-request.js';
import { fingerprintOf, type SigningKey } from '../../schema/keys.ts';
import { parseJsonQuietly } from '../../schema/plain-data.ts';
import { violationsOf } from '../../schema/validation.ts';
import { type Authority, createAuthority } from '../proxy/authority.ts';
import { Refusal } from '../proxy/message.ts';
import type { Probe } from './probe.ts';
import { PATHS, readUpTo } from './protocol.ts';
import { asSocket } from './socket.ts';

const LARGEST_REQUEST = 256 * 1024;

export interface NotaryService {
  readonly token: string;
  readonly key: SigningKey;
  /** How long a connection may take to begin its probe, and to fetch what was signed. */
  readonly timeouts: { readonly beginMs: number; readonly fetchMs: number };
  /** It throws a `Refusal` if there is no room. */
  begin(request: NotaryRequest, authority: Authority): Probe;
  release(probe: Probe): void;
  /** Called with the notary's own failures, which are never shown to an operator. */
  onFault(error: unknown): void;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function answer(stream: ServerHttp2Stream, status: number, body: string | Uint8Array): void {
  if (stream.destroyed || stream.closed) return;
  if (stream.headersSent) stream.destroy();
  else {
    stream.respond({ ':status': status });
    stream.resume().end(body);
  }
}

async function readRequest(stream: ServerHttp2Stream): Promise<NotaryRequest> {
  const body = await readUpTo(stream, LARGEST_REQUEST);
  if (!body) throw new Refusal(413, 'the plan is too large');
  const request = parseJsonQuietly(String(body));
  if (validate(request)) return request;
  throw new Refusal(400, `in the request, ${violationsOf(validate)[0]?.message}`);
}

export class OperatorConnection {
  readonly #session: ServerHttp2Session;
  readonly #service: NotaryService;
  readonly #onBegin: () => void;
  #deadline: NodeJS.Timeout;
  #hasAsked = false;
  #probe: Probe | undefined;

  constructor(session: ServerHttp2Session, service: NotaryService, onBegin: () => void) {
    this.#session = session;
    this.#service = service;
    this.#onBegin = onBegin;
    this.#deadline = this.#hangUpAfter(service.timeouts.beginMs);
    session.on('stream', (stream, headers) => {
      stream.on('error', () => stream.destroy());
      this.#serve(stream, headers).catch((error) => this.#refuse(stream, error));
    });
    session.on('close', () => {
      clearTimeout(this.#deadline);
      if (this.#probe) service.release(this.#probe);
    });
  }

  #hangUpAfter(ms: number): NodeJS.Timeout {
    return setTimeout(() => this.#session.destroy(), ms).unref();
  }

  #refuse(stream: ServerHttp2Stream, error: unknown): void {
    if (error instanceof Refusal) answer(stream, error.status, error.message);
    else if (error instanceof ProbesealError && error.code === 'usage') answer(stream, 400, error.message);
    else if (!stream.destroyed) {
      this.#service.onFault(error);
      answer(stream, 500, 'it failed, and its own log says why');
    }
  }

  async #serve(stream: ServerHttp2Stream, { authorization = '', ':path': path = '' }: IncomingHttpHeaders) {
    const { token, key } = this.#service;
    if (!timingSafeEqual(digest(authorization), digest(`Bearer ${token}`)))
      throw new Refusal(401, 'the token is wrong');
    if (path === PATHS.key) return answer(stream, 200, fingerprintOf(key.publicKey));
    if (path === PATHS.begin) return answer(stream, 200, await this.#begin(stream));
    const probe = this.#probe;
    if (!probe) throw new Refusal(404, 'no probe has begun on this connection');
    if (path === PATHS.end) {
      probe.end();
      return answer(stream, 200, await probe.statement);
    }
    if (path === PATHS.connect) {
      if (probe.hasEnded) throw new Refusal(410, 'the probe has ended');
      stream.respond({ ':status': 200 });
      return probe.accept(asSocket(stream));
    }
    const file = path.startsWith(PATHS.file) && probe.locate(path.slice(PATHS.file.length));
    if (path !== PATHS.log && !(file && existsSync(file))) throw new Refusal(404, 'there is no such path');
    stream.respond({ ':status': 200 });
    await pipeline(file ? createReadStream(file) : probe.log, stream);
  }

  async #begin(stream: ServerHttp2Stream): Promise<string> {
    if (this.#hasAsked) throw new Refusal(409, 'a connection serves one probe');
    this.#hasAsked = true;
    const [request, authority] = [await readRequest(stream), await createAuthority()];
    if (this.#session.destroyed) throw new Refusal(410, 'the connection has ended');
    this.#probe = this.#service.begin(request, authority);
    this.#onBegin();
    clearTimeout(this.#deadline);
    const wait = () => {
      if (this.#session.destroyed) return;
      this.#deadline = this.#hangUpAfter(this.#service.timeouts.fetchMs);
    };
    this.#probe.statement.then(wait, wait);
    return JSON.stringify({ certificate: authority.certificate, spki: authority.spki });
  }
}
