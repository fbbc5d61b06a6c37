import { LIMITS } from '../../schema/limits.ts';
import { LogBuilder, type ProxyLog } from './builder.ts';
import { Gunzipper } from './gunzip.ts';
import type { Connection, ConnectionOutcome } from './record.ts';
import { LineSplitter } from './split-lines.ts';

export type { ProxyLog } from './builder.ts';
export type { ConnectionOutcome } from './record.ts';

export interface HostTally extends Readonly<Record<ConnectionOutcome, number>> {
  readonly host: string;
}

/** Reads a stored log as a stream. In a gzipped log, places are those of the unpacked text. */
export class ProxyLogReader {
  readonly #path: string;
  readonly #builder: LogBuilder;
  readonly #gunzipper = new Gunzipper(LIMITS.unpackedBytes);
  readonly #lines: LineSplitter;

  constructor(path: string) {
    this.#path = path;
    this.#builder = new LogBuilder(path);
    this.#lines = new LineSplitter(path, (line, place) => this.#builder.line(line, place));
  }

  push(chunk: Uint8Array): void {
    for (const piece of this.#gunzipper.push(chunk, false)) this.#lines.push(piece);
  }

  finish(): ProxyLog {
    for (const piece of this.#gunzipper.push(new Uint8Array(), true)) this.#lines.push(piece);
    this.#lines.finish();
    if (this.#gunzipper.incomplete) this.#builder.lose({ file: this.#path, line: 1, offset: 0 });
    return this.#builder.finish();
  }
}

/** Sorted by host. */
export function tallyHosts(connections: readonly Connection[]): HostTally[] {
  const tallies = new Map<string, Record<ConnectionOutcome, number> & { host: string }>();
  for (const { host, outcome, count } of connections) {
    const tally = tallies.get(host) ?? { host, allowed: 0, blocked: 0, failed: 0, unknown: 0 };
    tally[outcome] += count;
    tallies.set(host, tally);
  }
  return [...tallies.values()].sort((a, b) => (a.host < b.host ? -1 : 1));
}
