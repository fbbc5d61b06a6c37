/**
 * What a notary and an operator share. One HTTP/2 connection is one probe, so no request can name another's, and a
 * connection that breaks takes its probe with it. docs/notary.md lists the requests.
 */
import { BlockList, isIP } from 'node:net';
import type { Readable } from 'node:stream';
import { ProbesealError } from '../../schema/errors.ts';

export const PATHS = {
  key: '/v1/key',
  begin: '/v1/begin',
  log: '/v1/log',
  connect: '/v1/connect',
  end: '/v1/end',
  file: '/v1/file/',
} as const;

const TOKEN_VARIABLE = 'PROBESEAL_NOTARY_TOKEN';

export function requireToken(): string {
  const token = process.env[TOKEN_VARIABLE]?.trim() ?? '';
  if (/^[ -~]{16,}$/.test(token)) return token;
  const fault = token ? 'must be 16 or more printable ASCII characters' : 'is not set';
  throw new ProbesealError('usage', `$${TOKEN_VARIABLE} ${fault}`, {
    hint: 'The notary and its operators export the same token. "openssl rand -hex 32" makes one.',
  });
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Only there may the token and a probe's traffic go without TLS. */
export const isLoopback = (host: string): boolean =>
  host === 'localhost' || (isIP(host) !== 0 && LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));

/** Nothing if there is more than `most`. The stream stays open, so that a refusal can be sent on it. */
export async function readUpTo(stream: Readable, most: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > most) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
