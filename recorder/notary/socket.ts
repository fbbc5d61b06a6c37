import type { ServerHttp2Stream } from 'node:http2';
import { Duplex } from 'node:stream';

/**
 * An HTTP/2 stream, for an HTTP server to use as its socket. Writes are passed on one at a time. Node's server ends an
 * answer with a batch whose last write is empty, and for such a batch Node 20's HTTP/2 sends memory that it has already
 * freed.
 */
export function asSocket(stream: ServerHttp2Stream): Duplex {
  const socket = new Duplex({
    read: () => stream.resume(),
    write: (chunk, _encoding, done) => stream.write(chunk, done),
    final: (done) => stream.end(done),
    destroy(error, done) {
      stream.destroy();
      done(error);
    },
  });
  stream.on('data', (chunk) => socket.push(chunk) || stream.pause());
  stream.on('end', () => socket.push(null)).on('close', () => socket.destroy());
  return socket.on('error', () => socket.destroy());
}
