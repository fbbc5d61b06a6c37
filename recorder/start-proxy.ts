/** The proxy of one run: our own, or a relay to a notary's. */
import type { Server } from 'node:net';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { CAPTURE_FOLDER } from '../schema/capture-files.ts';
import { type RelaySummary, startRelay } from './notary/relay.ts';
import { createAuthority } from './proxy/authority.ts';
import { ForwardProxy, type ProxyOptions } from './proxy/proxy.ts';
import type { ProxySettings } from './proxy/settings.ts';

export interface RunProxy {
  /** Under capture: what the probe must trust, in PEM, and the digest of the authority's key. */
  readonly trust: { readonly certificates: string; readonly spki: string } | undefined;
  /** Settles if a notary stops serving. */
  readonly ended?: Promise<void>;
  serve(listener: Server): void;
  close(): Promise<RelaySummary>;
}

interface Place extends Pick<ProxyOptions, 'privateAddresses'> {
  /** The run's folder. */
  readonly folder: string;
  readonly log: string;
}

export async function startProxy(settings: ProxySettings, { folder, log, privateAddresses }: Place): Promise<RunProxy> {
  const { allowlist, upstreamCa, capture: wanted, notary } = settings;
  if (wanted && notary) return startRelay({ ...notary, ...wanted, folder, log });
  const capture = wanted && { ...wanted, authority: await createAuthority(), folder: join(folder, CAPTURE_FOLDER) };
  // Through a tunnel, the probe meets the target's own certificate.
  const others = capture?.tunnels.length ? `${upstreamCa ?? ''}${rootCertificates.join('\n')}\n` : '';
  const proxy = new ForwardProxy({ allowlist, upstreamCa, privateAddresses, log, capture });
  return {
    trust: capture && { certificates: capture.authority.certificate + others, spki: capture.authority.spki },
    serve: (listener) => proxy.serve(listener),
    close: () => proxy.close(),
  };
}
