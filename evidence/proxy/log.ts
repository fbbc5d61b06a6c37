import type { Place } from '../../schema/text.ts';

export type ConnectionOutcome = 'allowed' | 'blocked' | 'failed' | 'unknown';

export interface Connection {
  /** In lower case, with no final dot. */
  readonly host: string;
  readonly port: number | undefined;
  readonly outcome: ConnectionOutcome;
  readonly place: Place;
}

export interface HostTally extends Readonly<Record<ConnectionOutcome, number>> {
  readonly host: string;
}

export interface ProxyLog {
  readonly path: string;
  readonly connections: readonly Connection[];
}

/** Judges by the first few kilobytes of `head`, which may be any file of a run, so it must be quick. */
export const looksLikeProxyLog = (_head: Uint8Array): boolean => false;

/** Reads a stored log as a stream. */
export class ProxyLogReader {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  push(_chunk: Uint8Array): void {}

  finish(): ProxyLog {
    return { path: this.#path, connections: [] };
  }
}
