/** The proxy's settings, from the flags that `record` and `proxy` share. */
import { X509Certificate } from 'node:crypto';
import { type Endpoint, formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import { ProbesealError, usageError } from '../../schema/errors.ts';
import { TextFile } from '../../schema/text.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { requireVariable } from '../../store/system/variables.ts';
import { overlaps, parseDestination } from '../allowlist.ts';
import { type NotaryFlags, type NotarySettings, readNotaryFlags } from '../notary/plan.ts';
import type { CaptureOptions } from './capture/capture.ts';
import type { Credential } from './credentials/lending.ts';

export interface ProxyFlags extends NotaryFlags {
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
  /** With one, the notary captures. */
  readonly notary: NotarySettings | undefined;
}

/** A shorter value would be found in answers by chance, and replacing it there would falsify them. */
const SHORTEST_CREDENTIAL = 8;

export function readCertificates(path: string): string {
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
  throw usageError(`${option} names ${name}, which is not on the allowlist`, `Add "--allow ${name}".`);
}

function readCredential(entry: string, allowlist: readonly Endpoint[], tunnels: readonly Endpoint[]): Credential {
  const [, name, host] = /^(.*)@(.*)$/s.exec(entry) ?? [];
  if (!name || !host)
    throw usageError('--credential takes NAME@HOST', 'Export the key as NAME, as in "API_KEY@api.acme.test".');
  requireVariable('--credential', name);
  const [value, endpoint] = [process.env[name]?.trim() ?? '', allowedHost('--credential', host, allowlist)];
  if (value.length < SHORTEST_CREDENTIAL) {
    throw usageError(
      `--credential ${name}: its value is under ${SHORTEST_CREDENTIAL} characters`,
      'Check that it is set to the key. One so short cannot be told apart in an answer.',
    );
  }
  if (overlaps(tunnels, endpoint)) {
    throw usageError(
      `--credential ${name} is for ${host}, which is tunnelled`,
      'The proxy cannot change what it does not read. Leave out that --tunnel.',
    );
  }
  return { name, value, endpoint };
}

export function readProxyFlags(flags: ProxyFlags): ProxySettings {
  const { allow, capture, upstreamCa, tunnel = [], credential = [], spendCap } = flags;
  const allowlist = allow.map((entry) => parseDestination(entry));
  if (flags.notary !== undefined && (tunnel.length > 0 || upstreamCa !== undefined)) {
    throw usageError(
      `${tunnel.length > 0 ? '--tunnel' : '--upstream-ca'} cannot go with --notary`,
      'A notary captures every host, and trusts only the authorities that its own operator chose.',
    );
  }
  if (!capture && tunnel.length + credential.length > 0) {
    throw usageError(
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
    notary: readNotaryFlags(flags, allowlist),
  };
}
