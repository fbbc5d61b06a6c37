/** The client's side of an exchange: reads its request, and writes back the answer or the proxy's refusal. */
import { IncomingMessage, ServerResponse, STATUS_CODES } from 'node:http';
import { Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { VERSION } from '../../schema/version.ts';
import { readFrames, writeFrames } from './frames.ts';
import {
  endToEnd,
  fieldsOf,
  forHttp2,
  headOf,
  pairsOf,
  WEBSOCKET_HEADERS,
  without,
  withoutProxyHeaders,
} from './headers.ts';
import {
  type Answer,
  causeOf,
  type Piece,
  piecesOf,
  Refusal,
  type Request,
  type Send,
  Unreachable,
} from './message.ts';
import { writeBody } from './write-body.ts';

export type Incoming = IncomingMessage | Http2ServerRequest;
/** After CONNECT or an upgrade, Node hands over the bare socket. */
export type Outgoing = ServerResponse | Http2ServerResponse | { readonly bare: Duplex };

/** Has Node hand over the socket for a tunnel or a WebSocket alone. Another upgrade, such as to h2c, may be ignored. */
export class ClientMessage extends IncomingMessage {
  get upgrade(): boolean {
    const { upgrade = '', connection = '' } = this.headers;
    return this.method === 'CONNECT' || (/^websocket$/i.test(upgrade) && /upgrade/i.test(connection));
  }

  set upgrade(_parsed: boolean) {}
}

function hasBody(incoming: Incoming): boolean {
  if (incoming instanceof Http2ServerRequest) return !incoming.stream.endAfterHeaders;
  return 'transfer-encoding' in incoming.headers || Number(incoming.headers['content-length']) > 0;
}

async function* bodyOf(incoming: Incoming): AsyncGenerator<Piece> {
  yield* piecesOf(incoming.iterator({ destroyOnReturn: false }));
  if (incoming instanceof Http2ServerRequest && incoming.aborted) throw new Error('the client broke off');
}

async function deliverBare(answer: Answer, socket: Duplex, over: AbortSignal): Promise<void> {
  const { status, reason = STATUS_CODES[status], headers, frames, body } = answer;
  const ending = frames ? WEBSOCKET_HEADERS : [{ name: 'Connection', value: 'close' }];
  socket.write(headOf(`HTTP/1.1 ${status} ${reason}`, [...headers, ...ending]));
  if (frames) return pipeline(writeFrames(frames, 'server'), socket);
  if (body) await writeBody(body, socket, over);
  socket.end(() => socket.destroy());
}

async function deliver(answer: Answer, outgoing: Outgoing, over: AbortSignal): Promise<void> {
  const { status, reason, body, decoded } = answer;
  const headers = without(endToEnd(answer.headers), ...(decoded ? ['content-encoding', 'content-length'] : []));
  if ('bare' in outgoing) return deliverBare({ ...answer, headers }, outgoing.bare, over);
  outgoing.sendDate = false;
  if (outgoing instanceof ServerResponse) {
    // Node announces trailers only in a chunked response, and throws otherwise.
    const chunked =
      outgoing.req.httpVersion === '1.1' &&
      outgoing.req.method !== 'HEAD' &&
      status !== 204 &&
      status !== 304 &&
      !headers.some(({ name }) => /^content-length$/i.test(name));
    outgoing.writeHead(
      status,
      reason ?? STATUS_CODES[status],
      pairsOf(chunked ? headers : without(headers, 'trailer')).flat(),
    );
    // The head goes at once, since a stream's first event may be long in coming.
    outgoing.write(Buffer.alloc(0));
    if (body) await writeBody(body, outgoing, over);
    outgoing.addTrailers(pairsOf(endToEnd(answer.trailers())));
  } else {
    outgoing.statusCode = status;
    for (const [name, value] of Object.entries(forHttp2(headers))) outgoing.setHeader(name, value);
    if (body) await writeBody(body, outgoing.writeHead(status), over);
    outgoing.addTrailers(forHttp2(endToEnd(answer.trailers())));
  }
  outgoing.end();
}

/** Answers in the proxy's own name. */
export function refuse(outgoing: Outgoing, error: unknown): void {
  const status = error instanceof Refusal ? error.status : 502;
  const lead = error instanceof Refusal ? 'refused this request' : 'got no answer to pass on';
  const text = Buffer.from(`The probeseal proxy ${lead}: ${causeOf(error)}.\n`);
  const headers = [
    { name: 'Server', value: `probeseal-proxy/${VERSION}` },
    { name: 'Content-Type', value: 'text/plain; charset=utf-8' },
    { name: 'Content-Length', value: String(text.length) },
  ];
  if ('bare' in outgoing) {
    const head = headOf(`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, [
      ...headers,
      { name: 'Connection', value: 'close' },
    ]);
    outgoing.bare.resume().end(Buffer.concat([head, text]));
    return;
  }
  for (const name of outgoing.getHeaderNames()) outgoing.removeHeader(name);
  outgoing.statusCode = status;
  for (const { name, value } of headers) outgoing.setHeader(name, value);
  outgoing.end(text);
  outgoing.req.resume();
}

interface Route extends Pick<Request, 'destination' | 'path' | 'step'> {
  readonly send: Send;
  failed(error: unknown): void;
}

/** Carries one exchange, and never throws. An answer that breaks off breaks the client's connection or stream too. */
export async function relay(incoming: Incoming, outgoing: Outgoing, { send, failed, ...route }: Route): Promise<void> {
  const socket = 'bare' in outgoing ? outgoing.bare : undefined;
  const sink = 'bare' in outgoing ? outgoing.bare : outgoing;
  const ending = new AbortController();
  sink.once('close', () => ending.abort('the client hung up'));
  let answered = false;
  try {
    const answer = await send({
      ...route,
      method: incoming.method ?? '',
      http: incoming.httpVersion,
      headers: withoutProxyHeaders(fieldsOf(incoming.rawHeaders)),
      body: !socket && hasBody(incoming) ? bodyOf(incoming) : undefined,
      frames: socket && readFrames(socket),
      trailers: () => fieldsOf(incoming.rawTrailers),
      over: ending.signal,
      notes: {},
    });
    answered = true;
    await deliver(answer, outgoing, ending.signal);
  } catch (error) {
    // What the client's own leaving caused is no failure.
    if (!ending.signal.aborted || error instanceof Unreachable || error instanceof Refusal) failed(error);
    if (ending.signal.aborted) return;
    if (answered) sink.destroy(new Error(causeOf(error)));
    else refuse(outgoing, error);
  }
}
