import type { Socket } from 'node:net';

type FarEnd = Pick<Socket, 'remoteAddress' | 'remotePort'>;

/** An HTTP/2 session hides its socket and shows only the remote address, so that is the key. */
const nameOf = ({ remoteAddress, remotePort }: FarEnd): string => `${remoteAddress} ${remotePort}`;

/**
 * The connections that hold no probe yet. When it is full the oldest is dropped, so idle clients cannot lock others
 * out.
 */
export class WaitingRoom {
  readonly #sockets = new Map<string, Socket>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  enter(socket: Socket): void {
    const name = nameOf(socket);
    this.#sockets.set(name, socket);
    socket.on('close', () => this.#sockets.get(name) === socket && this.#sockets.delete(name));
    for (const [oldest, idle] of this.#sockets) {
      if (this.#sockets.size <= this.#most) break;
      this.#sockets.delete(oldest);
      idle.destroy();
    }
  }

  leave(farEnd: FarEnd): void {
    this.#sockets.delete(nameOf(farEnd));
  }
}
