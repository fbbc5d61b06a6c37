import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import { normalHost } from '../evidence/proxy/endpoint.ts';
import { messageOf, ProbesealError } from '../schema/errors.ts';
import { LOOPBACK } from './variables.ts';

/** `address` is `HOST:PORT`, or a port on loopback. */
export async function listenOn(address: string): Promise<Server> {
  const [, host, port] = /^(?:(\[[\da-f:.]+\]|[\w.-]*):)?(\d{1,5})$/i.exec(address) ?? [];
  const hint = 'Give --listen a free port, or an address of this machine and a port, as in "0.0.0.0:3128".';
  if (!(Number(port) <= 0xffff)) throw new ProbesealError('usage', `--listen ${address} is not an address`, { hint });
  const listener = createServer().listen(Number(port), normalHost(host || LOOPBACK));
  await once(listener, 'listening').catch((cause) => {
    throw new ProbesealError('network', `cannot listen on ${address} (${messageOf(cause)})`, { hint, cause });
  });
  return listener;
}
