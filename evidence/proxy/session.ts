import type { Place } from '../../schema/text.ts';
import { RequestPairer } from './pairing.ts';
import type { Connection, LogFormat, LogRecord } from './record.ts';
import { isBefore, type Stamp } from './stamp.ts';

export interface Mark {
  readonly stamp: Stamp;
  readonly place: Place;
}

/** The part of a log from one start of the proxy to its stop. */
export interface Session {
  readonly format: LogFormat;
  /** The sandbox lifetime that its lines name. */
  readonly lifetime: string | undefined;
  /** Of its first line. */
  readonly place: Place;
  readonly connections: readonly Connection[];
  /** Not always the first and the last line: tinyproxy's threads write out of turn. */
  readonly earliest: Mark | undefined;
  readonly latest: Mark | undefined;
  /** False of tinyproxy at level Notice, which logs refusals and nothing of what it lets through. */
  readonly showsAllowed: boolean;
}

/** Gives the connection to keep, or nothing if it has been counted in another way. */
type Admit = (connection: Connection) => Connection | undefined;

export class SessionBuilder {
  readonly #first: LogRecord;
  readonly #place: Place;
  readonly #connections: Connection[] = [];
  readonly #keep: (connection: Connection) => void;
  readonly #pairing: RequestPairer;
  readonly #kinds = new Set<LogRecord['event']['kind']>();
  #earliest: Mark | undefined;
  #latest: Mark | undefined;

  constructor(first: LogRecord, place: Place, admit: Admit) {
    this.#first = first;
    this.#place = place;
    this.#keep = (connection) => {
      const kept = admit(connection);
      if (kept) this.#connections.push(kept);
    };
    this.#pairing = new RequestPairer(this.#keep);
  }

  /** Whether a `start` would now begin another session. */
  get begun(): boolean {
    return this.#earliest !== undefined;
  }

  add({ event, stamp }: LogRecord, place: Place): void {
    this.#kinds.add(event.kind);
    if (stamp && (!this.#earliest || isBefore(stamp, this.#earliest.stamp))) this.#earliest = { stamp, place };
    if (stamp && (!this.#latest || isBefore(this.#latest.stamp, stamp))) this.#latest = { stamp, place };
    if (event.kind === 'request') this.#pairing.request({ event, stamp, place });
    if (event.kind === 'outcome') this.#pairing.outcome({ event, stamp, place });
    if (event.kind !== 'connection') return;
    const { host, port, outcome } = event;
    this.#keep({ host, port, outcome, place, stamp, decided: stamp, portInDoubt: false, count: 1 });
  }

  finish(): Session {
    this.#pairing.finish();
    const connections = this.#connections.sort((a, b) => a.place.offset - b.place.offset);
    const idle = connections.length === 0 && this.#kinds.has('chatter');
    const allowed = connections.some(({ outcome }) => outcome === 'allowed');
    return {
      format: this.#first.format,
      lifetime: this.#first.lifetime,
      place: this.#place,
      connections,
      earliest: this.#earliest,
      latest: this.#latest,
      showsAllowed: idle || allowed || this.#kinds.has('request') || this.#kinds.has('connection'),
    };
  }
}
