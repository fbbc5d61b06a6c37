import { join } from 'node:path';
import { formatEndpoint } from '../evidence/proxy/endpoint.ts';
import { type ConnectionOutcome, type ProxyLog, ProxyLogReader } from '../evidence/proxy/log.ts';
import type { Recording } from '../evidence/recording.ts';
import type { Entry } from '../rubric/entry.ts';
import { compareText } from '../schema/paths.ts';
import { fileContent } from '../store/system/disk.ts';

export interface HostTraffic extends Record<ConnectionOutcome, number> {
  /** As `--allow` takes it. */
  readonly destination: string;
}

export async function readLog(path: string): Promise<ProxyLog> {
  const reader = new ProxyLogReader(path);
  for await (const chunk of fileContent(path).chunks()) reader.push(chunk);
  return reader.finish();
}

/** Counts by host and port, since an allowlist may let one port of a host through and refuse another. */
export function trafficOf({ connections }: ProxyLog): HostTraffic[] {
  const all = new Map<string, HostTraffic>();
  for (const { host, port, outcome, count } of connections) {
    const destination = formatEndpoint({ host, port });
    const traffic = all.get(destination) ?? { destination, allowed: 0, blocked: 0, failed: 0, unknown: 0 };
    traffic[outcome] += count;
    all.set(destination, traffic);
  }
  return [...all.values()].sort((a, b) => compareText(a.destination, b.destination));
}

/** What an entry says of the egress of all of a folder's lifetimes. */
export async function egressOf(folder: string, { lifetimes }: Recording): Promise<Entry['egress']> {
  const logs = await Promise.all(lifetimes.map(({ log }) => readLog(join(folder, log))));
  const refused = logs.flatMap(({ connections }) => connections.filter(({ outcome }) => outcome === 'blocked'));
  return {
    allowlist: [...new Set(lifetimes.flatMap(({ allowlist }) => allowlist))],
    blocked_hosts: new Set(refused.map(({ host }) => host)).size,
  };
}
