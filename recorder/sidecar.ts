/** The proxy alone, beside a sandbox of the operator's own. */
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { formatEndpoint, normalHost } from '../evidence/proxy/endpoint.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { messageOf, ProbesealError } from '../schema/errors.ts';
import { writeAtomically } from '../store/system/disk.ts';
import { naming } from '../store/system/errors.ts';
import { standInsOf } from './proxy/credentials/lending.ts';
import { ForwardProxy, type ProxySummary } from './proxy/proxy.ts';
import { type ProxySettings, prepareCapture } from './proxy/settings.ts';
import { logName, PRIVATE_FOLDER } from './run-folder.ts';
import { CA_FILE, LOOPBACK, proxyEnvironment } from './variables.ts';

interface SidecarOptions extends ProxySettings {
  readonly folder: string;
  /** `HOST:PORT`, or a port on loopback. */
  readonly listen: string | undefined;
  /** Where to write the CA's certificate, if not in `folder`. */
  readonly caFolder: string | undefined;
}

export interface Sidecar {
  readonly address: string;
  readonly log: string;
  /** The path of the certificates that a probe must trust, under capture. */
  readonly ca: string | undefined;
  /** The variables for a probe on this machine. */
  readonly env: Readonly<Record<string, string>>;
  close(): Promise<ProxySummary>;
}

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

/** If this throws, nothing was served. */
export async function startSidecar(options: SidecarOptions): Promise<Sidecar> {
  const { folder, listen = '0', caFolder = folder } = options;
  const capture = await prepareCapture(options, folder);
  const listener = await listenOn(listen);
  const [log, ca] = [join(folder, logName(1)), resolve(caFolder, CA_FILE)];
  let proxy: ForwardProxy | undefined;
  try {
    naming(folder, () => mkdirSync(folder, PRIVATE_FOLDER));
    proxy = new ForwardProxy({ ...options, privateAddresses: 'listed', log, capture });
    proxy.serve(listener);
    if (capture) {
      naming(caFolder, () => mkdirSync(dirname(ca), { recursive: true }));
      await writeAtomically(ca, [toUtf8(capture.trusted)], { replace: true });
    }
  } catch (error) {
    await (proxy ?? listener).close();
    throw error;
  }
  const { address: host, port } = listener.address() as AddressInfo;
  const address = `http://${formatEndpoint({ host, port })}`;
  const trust = capture && { path: ca, spki: capture.authority.spki };
  const env = { ...proxyEnvironment(address, trust), ...standInsOf(capture?.credentials ?? []) };
  return { address, log, ca: trust?.path, env, close: proxy.close.bind(proxy) };
}
