/** The proxy's settings, from the flags that `record` and `proxy` share. */
import { X509Certificate } from 'node:crypto';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { type Endpoint, formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import { CAPTURE_FOLDER } from '../../schema/capture-files.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { TextFile } from '../../schema/text.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { requireVariable } from '../../store/system/variables.ts';
import { overlaps, parseDestination } from '../allowlist.ts';
import { createAuthority } from './authority.ts';
import type { CaptureOptions } from './capture/capture.ts';
import type { Credential } from './credentials/lending.ts';

export interface ProxyFlags {
  readonly allow: readonly string[];
  readonly capture?: boolean;
  readonly upstreamCa?: string;
  readonly tunnel?: readonly string[];
  readonly credential?: readonly string[];
  readonly spendCap: string;
}

export interface ProxySettings {
  readonly allowlist: readonly Endpoint[];
  /** In PEM. */
  readonly upstreamCa: string | undefined;
  readonly capture: Omit<CaptureOptions, 'folder' | 'authority'> | undefined;
}

/** A shorter value would be found in answers by chance, and replacing it there would falsify them. */
const SHORTEST_CREDENTIAL = 8;

const usage = (message: string, hint: string) => new ProbesealError('usage', message, { hint });

function readCertificates(path: string): string {
  const { text } = new TextFile(path, readNamedFile(path).bytes);
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [''];
  try {
    return blocks.map((block) => new X509Certificate(block).toString()).join('');
  } catch (cause) {
    const hint = 'Give --upstream-ca the certificate of the authority, starting "-----BEGIN CERTIFICATE-----".';
    throw new ProbesealError('invalid', `${path} is not a certificate in PEM`, { file: path, hint, cause });
  }
}

function allowedHost(option: string, entry: string, allowlist: readonly Endpoint[]): Endpoint {
  const endpoint = parseDestination(entry, option);
  if (overlaps(allowlist, endpoint)) return endpoint;
  const name = formatEndpoint(endpoint);
  throw usage(`${option} names ${name}, which is not on the allowlist`, `Add "--allow ${name}".`);
}

function readCredential(entry: string, allowlist: readonly Endpoint[], tunnels: readonly Endpoint[]): Credential {
  const [, name, host] = /^(.*)@(.*)$/s.exec(entry) ?? [];
  if (!name || !host)
    throw usage('--credential takes NAME@HOST', 'Export the key as NAME, as in "API_KEY@api.acme.test".');
  requireVariable('--credential', name);
  const [value, endpoint] = [process.env[name]?.trim() ?? '', allowedHost('--credential', host, allowlist)];
  if (value.length < SHORTEST_CREDENTIAL) {
    throw usage(
      `--credential ${name}: its value is under ${SHORTEST_CREDENTIAL} characters`,
      'Check that it is set to the key. One so short cannot be told apart in an answer.',
    );
  }
  if (overlaps(tunnels, endpoint)) {
    throw usage(
      `--credential ${name} is for ${host}, which is tunnelled`,
      'The proxy cannot change what it does not read. Leave out that --tunnel.',
    );
  }
  return { name, value, endpoint };
}

export function readProxyFlags({
  allow,
  capture,
  upstreamCa,
  tunnel = [],
  credential = [],
  spendCap,
}: ProxyFlags): ProxySettings {
  const allowlist = allow.map((entry) => parseDestination(entry));
  if (!capture && tunnel.length + credential.length > 0) {
    throw usage(
      `${credential.length > 0 ? '--credential' : '--tunnel'} needs --capture`,
      'Add --capture. Without it, every host is tunnelled.',
    );
  }
  const tunnels = tunnel.map((entry) => allowedHost('--tunnel', entry, allowlist));
  const credentials = credential.map((entry) => readCredential(entry, allowlist, tunnels));
  return {
    allowlist,
    upstreamCa: upstreamCa === undefined ? undefined : readCertificates(upstreamCa),
    capture: capture ? { tunnels, credentials, spendCap } : undefined,
  };
}

/** What capturing into a run's folder takes, and the certificates that its probe must trust. */
export async function prepareCapture(
  { capture, upstreamCa = '' }: ProxySettings,
  run: string,
): Promise<(CaptureOptions & { readonly trusted: string }) | undefined> {
  if (!capture) return undefined;
  const authority = await createAuthority();
  // Through a tunnel, the probe meets the target's own certificate.
  const others = capture.tunnels.length > 0 ? `${upstreamCa}${rootCertificates.join('\n')}\n` : '';
  return { ...capture, authority, folder: join(run, CAPTURE_FOLDER), trusted: authority.certificate + others };
}
