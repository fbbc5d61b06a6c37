/** The proxy alone, beside a sandbox of the operator's own. */
import { mkdirSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { formatEndpoint } from '../evidence/proxy/endpoint.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { writeAtomically } from '../store/system/disk.ts';
import { naming } from '../store/system/errors.ts';
import { listenOn } from './listen.ts';
import { standInsOf } from './proxy/credentials/lending.ts';
import type { ProxySettings } from './proxy/settings.ts';
import { logName, PRIVATE_FOLDER } from './run-folder.ts';
import { type RunProxy, startProxy } from './start-proxy.ts';
import { CA_FILE, proxyEnvironment } from './variables.ts';

interface SidecarOptions extends ProxySettings {
  readonly folder: string;
  /** `HOST:PORT`, or a port on loopback. */
  readonly listen: string | undefined;
  /** Where to write the CA's certificate, if not in `folder`. */
  readonly caFolder: string | undefined;
}

export interface Sidecar extends Pick<RunProxy, 'close'> {
  readonly address: string;
  readonly log: string;
  /** The path of the certificates that a probe must trust, under capture. */
  readonly ca: string | undefined;
  /** The variables for a probe on this machine. */
  readonly env: Readonly<Record<string, string>>;
  readonly ended: RunProxy['ended'];
}

/** If this throws, nothing was served. */
export async function startSidecar(options: SidecarOptions): Promise<Sidecar> {
  const { folder, listen = '0', caFolder = folder } = options;
  const listener = await listenOn(listen);
  const [log, ca] = [join(folder, logName(1)), resolve(caFolder, CA_FILE)];
  let proxy: RunProxy | undefined;
  try {
    naming(folder, () => mkdirSync(folder, PRIVATE_FOLDER));
    proxy = await startProxy(options, { folder, log, privateAddresses: 'listed' });
    proxy.serve(listener);
    if (proxy.trust) {
      naming(caFolder, () => mkdirSync(dirname(ca), { recursive: true }));
      await writeAtomically(ca, [toUtf8(proxy.trust.certificates)], { replace: true });
    }
  } catch (error) {
    await (proxy ?? listener).close();
    throw error;
  }
  const { address: host, port } = listener.address() as AddressInfo;
  const address = `http://${formatEndpoint({ host, port })}`;
  const trust = proxy.trust && { path: ca, spki: proxy.trust.spki };
  const env = { ...proxyEnvironment(address, trust), ...standInsOf(options.capture?.credentials ?? []) };
  return { address, log, ca: trust?.path, env, ended: proxy.ended, close: proxy.close };
}
