import { append } from '../groups.ts';
import type { Connection } from '../proxy/record.ts';
import { SECOND } from '../timeline/time.ts';

export interface TimedConnection extends Connection {
  /** Epoch milliseconds, with the log's missing year and zone inferred from the run's window. */
  readonly at: number | undefined;
  readonly decidedAt: number | undefined;
  /** The names of the lifetimes in which it may have been made: one, unless the evidence leaves that open. */
  readonly lifetimes: readonly string[];
}

/** How much two log sources of one connection must have in common: its time, its second, or only what happened. */
export type MatchLevel = 'time' | 'second' | 'event';

const LOOSENESS: readonly MatchLevel[] = ['time', 'second', 'event'];

/** The closest likeness comes first, so that a loose match never takes what an exact one needs. */
const KEYS: readonly (readonly [MatchLevel, (connection: TimedConnection) => string])[] = [
  ['time', ({ port, outcome, at }) => `${port} ${outcome} ${at}`],
  ['time', ({ outcome, decidedAt }) => `${outcome} ${decidedAt}`],
  ['time', ({ at }) => `${at}`],
  ['time', ({ decidedAt }) => `${decidedAt}`],
  ['second', ({ port, outcome, at }) => `${port} ${outcome} ${Math.floor((at ?? 0) / SECOND)}`],
  ['event', ({ port, outcome }) => `${port} ${outcome}`],
  ['event', ({ outcome }) => outcome],
];

interface Index {
  readonly likeness: MatchLevel;
  readonly keyOf: (connection: TimedConnection) => string;
  readonly byKey: Map<string, TimedConnection[]>;
  /** How many of the pool's connections it holds so far. */
  size: number;
}

/** The connections of one period, each once, however many logs and quotes describe it. */
export class Pool {
  readonly connections: TimedConnection[] = [];
  /** Each is built on first use: most runs need only the first. */
  readonly #indexes = KEYS.map(([likeness, keyOf]): Index => ({ likeness, keyOf, byKey: new Map(), size: 0 }));

  /** Matches as many of one log source's connections as it can with the same connections in another source. */
  match(connections: readonly TimedConnection[], loosest: MatchLevel): Map<TimedConnection, TimedConnection> {
    const matches = new Map<TimedConnection, TimedConnection>();
    if (this.connections.length === 0) return matches;
    const used = new Map<TimedConnection, number>();
    for (const index of this.#indexes) {
      const { likeness, keyOf, byKey } = index;
      if (matches.size === connections.length || LOOSENESS.indexOf(likeness) > LOOSENESS.indexOf(loosest)) break;
      this.#update(index);
      const cursors = new Map<string, number>();
      for (const connection of connections) {
        if (matches.has(connection) || (likeness !== 'event' && connection.at === undefined)) continue;
        const key = `${connection.host} ${keyOf(connection)}`;
        const alike = byKey.get(key) ?? [];
        let cursor = cursors.get(key) ?? 0;
        let other = alike[cursor];
        while (other && (used.get(other) ?? 0) >= other.count) other = alike[++cursor];
        cursors.set(key, cursor);
        if (!other) continue;
        used.set(other, (used.get(other) ?? 0) + connection.count);
        matches.set(connection, other);
      }
    }
    return matches;
  }

  #update(index: Index): void {
    for (const connection of this.connections.slice(index.size)) {
      append(index.byKey, `${connection.host} ${index.keyOf(connection)}`, connection);
    }
    index.size = this.connections.length;
  }
}
