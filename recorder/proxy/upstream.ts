/** Sends one request to the target, over HTTP/1.1 or HTTP/2. */
import { once } from 'node:events';
import { type IncomingMessage, request as requestHttp1 } from 'node:http';
import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { readFrames, writeFrames } from './frames.ts';
import { endToEnd, fieldsOf, forHttp2, itemsOf, pairsOf, valuesOf, WEBSOCKET_HEADERS, without } from './headers.ts';
import { type Answer, causeOf, type Field, type Piece, piecesOf, type Request } from './message.ts';
import { authorityOf } from './target.ts';
import { writeBody } from './write-body.ts';

/** As lenient as clients and servers are with each other. Every message is framed anew, so none can hide in another. */
export const PARSING = { maxHeaderSize: 256 * 1024, insecureHTTPParser: true };

/** The proxy has answered `Expect` itself. With no extension, a WebSocket's frames can be read. */
function headersToSend({ headers }: Request): Field[] {
  const sent = without(endToEnd(headers), 'host', 'expect', 'sec-websocket-extensions');
  return itemsOf(headers, 'te').includes('trailers') ? [...sent, { name: 'TE', value: 'trailers' }] : sent;
}

/** A body that breaks off must not reach the target as a whole one. */
function sendBody({ body, over }: Request, sink: Writable, end: () => void): void {
  if (!body) end();
  else
    writeBody(body, sink, over)
      .then(end)
      .catch((error) => sink.destroy(error));
}

function answerOf(response: IncomingMessage): Answer {
  const { statusCode = 0, statusMessage, httpVersion, rawHeaders } = response;
  const trailers = () => fieldsOf(response.rawTrailers);
  return { status: statusCode, reason: statusMessage, http: httpVersion, headers: fieldsOf(rawHeaders), trailers };
}

/** `free` is called if the connection can carry another request. */
export function sendHttp1(request: Request, socket: Socket, free: () => void): Promise<Answer> {
  const { method, path, frames, body, over } = request;
  const sent = headersToSend(request);
  const unframed = valuesOf(sent, 'content-length').length === 0;
  const headers = [
    { name: 'Host', value: authorityOf(request.destination) },
    ...sent,
    ...(frames ? WEBSOCKET_HEADERS : [{ name: 'Connection', value: 'keep-alive' }]),
    ...(body && unframed ? [{ name: 'Transfer-Encoding', value: 'chunked' }] : []),
    // Node would otherwise send such a request as chunked.
    ...(!body && unframed && !/^(?:GET|HEAD|DELETE|OPTIONS|TRACE)$/.test(method)
      ? [{ name: 'Content-Length', value: '0' }]
      : []),
  ];
  return new Promise((resolve, reject) => {
    const outgoing = requestHttp1({
      method,
      path,
      // Node takes a flat list too, which keeps the order and the letter case. Its types do not say so.
      headers: pairsOf(headers).flat() as never,
      createConnection: () => socket,
      ...PARSING,
    });
    // With no agent, Node would close the connection though both sides keep it alive.
    outgoing.shouldKeepAlive = true;
    const abandon = () => socket.destroy();
    over.addEventListener('abort', abandon);
    socket.once('free', () => {
      over.removeEventListener('abort', abandon);
      free();
    });
    outgoing.on('error', reject);
    outgoing.on('response', (response) =>
      resolve({ ...answerOf(response), body: piecesOf(response.on('error', () => {})) }),
    );
    if (frames) {
      outgoing.on('upgrade', (response, _socket, head) => {
        socket.unshift(head);
        pipeline(writeFrames(frames, 'client'), socket).catch(abandon);
        resolve({ ...answerOf(response), frames: readFrames(socket) });
      });
    }
    outgoing.on('close', () => reject(new Error('the connection closed with no response')));
    sendBody(request, outgoing, () => {
      outgoing.addTrailers(pairsOf(request.trailers()));
      outgoing.end();
    });
  });
}

/** Node ends a stream that was cancelled, or whose connection was lost, as it ends a whole one. */
async function* bodyOf(stream: ClientHttp2Stream): AsyncGenerator<Piece> {
  yield* piecesOf(stream.iterator({ destroyOnReturn: false }));
  if (stream.rstCode) throw new Error(`the stream was reset, with code ${stream.rstCode}`);
}

export async function sendHttp2(request: Request, session: ClientHttp2Session): Promise<Answer> {
  const { method, path, destination, body, over } = request;
  const stream = session.request(
    { ':method': method, ':path': path, ':authority': authorityOf(destination), ...forHttp2(headersToSend(request)) },
    { endStream: !body, waitForTrailers: Boolean(body), signal: over },
  );
  let trailers: Field[] = [];
  stream.on('trailers', (_headers, _flags, raw: string[] = []) => {
    trailers = fieldsOf(raw);
  });
  stream.on('wantTrailers', () => {
    try {
      stream.sendTrailers(forHttp2(endToEnd(request.trailers())));
    } catch (error) {
      stream.destroy(new Error(causeOf(error)));
    }
  });
  stream.on('error', () => {});
  sendBody(request, stream, () => stream.end());
  const [head, flags, raw] = await Promise.race([
    once(stream, 'response'),
    once(stream, 'close').then(() => Promise.reject(new Error('the stream closed with no response'))),
  ]);
  const END_STREAM = 1;
  return {
    status: Number(head[':status']),
    reason: undefined,
    http: '2.0',
    headers: fieldsOf(raw),
    body: flags & END_STREAM ? undefined : bodyOf(stream),
    trailers: () => trailers,
  };
}
