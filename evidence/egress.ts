import type { EntryFile } from './entry.ts';
import type { Connection, HostTally, ProxyLog } from './proxy/log.ts';
import type { Timeline } from './timeline.ts';
import type { Transcript } from './transcript/transcript.ts';

export interface TimedConnection extends Connection {
  /** Epoch milliseconds, with the log's missing year and zone inferred from the run's window. */
  readonly at: number | undefined;
}

export interface Egress {
  /** From stored and quoted logs, each connection once. */
  readonly connections: readonly TimedConnection[];
  /** Sorted by host. */
  readonly hosts: readonly HostTally[];
}

export interface EgressInput {
  readonly transcript: Transcript | undefined;
  readonly entry: EntryFile | undefined;
  readonly timeline: Timeline;
  readonly logs: readonly ProxyLog[];
}

export function readEgress(_input: EgressInput): Egress {
  return { connections: [], hosts: [] };
}
