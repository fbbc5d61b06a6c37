import { connect, type Server, type Socket } from 'node:net';
import { LOOPBACK } from './proxy.ts';

/**
 * The two requests that a forward proxy serves (RFC 9112, sections 3.2.2 and 3.2.3). For any other, tinyproxy would take
 * the host from a header, where its filter cannot tell the name's end; and it logs the line as it is, controls and all.
 */
const PROXY_REQUEST = /^(?:CONNECT |[A-Z-]+ http:\/\/)[!-~\x80-\xff]+ HTTP\/1\.[01]\r?\n/;
const LONGEST_LINE = 64 * 1024;
const REFUSAL =
  'HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\nThis is an HTTP proxy: send CONNECT or a full URL.\n';

/** Calls back with all that has arrived, once that holds a whole line. The socket is then paused. */
function onFirstLine(client: Socket, then: (head: Buffer) => void): void {
  let head = Buffer.alloc(0);
  client.on('data', function gather(chunk) {
    head = Buffer.concat([head, chunk]);
    if (!chunk.includes('\n') && head.length < LONGEST_LINE) return;
    client.off('data', gather).pause();
    then(head);
  });
}

/**
 * Carries each connection from `listener`, a socket in the sandbox's network, to the proxy in the host's.
 * Returns the function that closes it all.
 */
export function bridge(listener: Server, proxyPort: number): () => void {
  const open = new Set<Socket>();
  const track = (socket: Socket): Socket => {
    open.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => open.delete(socket));
  };
  // A failure to accept, as when descriptors run out, costs the probe one connection and must not end the recording.
  listener.on('error', () => {});
  listener.on('connection', (client) =>
    onFirstLine(track(client), (head) => {
      if (!PROXY_REQUEST.test(head.toString('latin1'))) {
        client.resume().end(REFUSAL);
        return;
      }
      const proxy = track(connect({ port: proxyPort, host: LOOPBACK, noDelay: true }));
      proxy.on('close', () => client.resume().end()).write(head);
      client.setNoDelay().on('close', () => proxy.resume().end());
      client.pipe(proxy).pipe(client);
    }),
  );
  return () => {
    listener.close();
    for (const socket of open) socket.destroy();
  };
}
