import { LIMITS } from '../../schema/limits.ts';
import type { Place } from '../../schema/text.ts';
import { detach } from '../../secrets/memo.ts';
import { readLogLine } from './line.ts';
import type { Connection, LogRecord } from './record.ts';
import { type Session, SessionBuilder } from './session.ts';

interface Unread {
  readonly count: number;
  readonly first: Place;
  /** One of them may describe a connection. */
  readonly traffic: boolean;
}

export interface ProxyLog {
  readonly path: string;
  /** Of every session. */
  readonly connections: readonly Connection[];
  readonly sessions: readonly Session[];
  /**
   * The lines that were not understood, and the connections past `LIMITS.logConnections` that could not be counted in
   * any group.
   */
  readonly unread: Unread | undefined;
}

const TRAFFIC = /\b(?:establish|CONNECT\s+\S+:\d|request \(|TCP_|proxying)/i;

/** Turns a log's lines into sessions and connections, in bounded memory. */
export class LogBuilder {
  readonly #path: string;
  readonly #sessions: SessionBuilder[] = [];
  readonly #open = new Map<string, SessionBuilder>();
  /** Past the limit, one connection for each session, endpoint and outcome. */
  readonly #folded = new Map<string, { count: number }>();
  readonly #hosts = new Map<string, string>();
  #kept = 0;
  #unread: Unread | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Takes one trimmed line. */
  line(text: string, place: Place): void {
    const record = readLogLine(text);
    if (record) this.record(record, place);
    else this.unread(text, place);
  }

  record(record: LogRecord, place: Place): void {
    const key = `${record.format} ${record.lifetime}`;
    let session = this.#open.get(key);
    const restarts = record.event.kind === 'start' && session?.begun && this.#sessions.length < LIMITS.lifetimes;
    if (!session || restarts) {
      session = new SessionBuilder(record, place, (connection) => this.#admit(connection, place.offset));
      this.#open.set(key, session);
      this.#sessions.push(session);
    }
    session.add(record, place);
  }

  unread(text: string, place: Place): void {
    this.#miss(place, TRAFFIC.test(text));
  }

  /** The rest of the log cannot be read, and may describe any connection. */
  lose(place: Place): void {
    this.#miss(place, true);
  }

  finish(): ProxyLog {
    const sessions = this.#sessions.map((session) => session.finish());
    const connections = sessions.flatMap((session) => session.connections);
    return { path: this.#path, connections, sessions, unread: this.#unread };
  }

  #miss(place: Place, traffic: boolean): void {
    const { count = 0, first = place, traffic: before = false } = this.#unread ?? {};
    this.#unread = { count: count + 1, first, traffic: before || traffic };
  }

  /** `session` tells the connection's session from the others. */
  #admit(connection: Connection, session: number): Connection | undefined {
    const full = this.#kept >= LIMITS.logConnections;
    const keyOf = (host: string) => `${session} ${host} ${connection.port} ${connection.outcome}`;
    const like = full ? this.#folded.get(keyOf(connection.host)) : undefined;
    if (like) {
      like.count++;
      return undefined;
    }
    if (this.#folded.size >= LIMITS.logConnections) {
      this.#miss(connection.place, true);
      return undefined;
    }
    const host = this.#hosts.get(connection.host) ?? detach(connection.host);
    const kept = { ...connection, host };
    this.#hosts.set(host, host);
    if (full) this.#folded.set(keyOf(host), kept);
    this.#kept++;
    return kept;
  }
}
